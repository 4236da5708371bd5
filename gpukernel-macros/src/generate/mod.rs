//! Turns a declaration and its artifact into Rust items.

mod describe;
mod function;
mod launch;
mod module;

use gpukernel_build::declaration::{Declaration, Item};
use proc_macro2::TokenStream;
use quote::quote;

use crate::compile::compile;

/// Even after an error this yields the item, so that the editor keeps completing and the user sees
/// no errors that merely follow from the first.
pub fn expand(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let mut side_items = TokenStream::new();
    let declaration = Declaration::parse(arguments, item.clone());
    let expanded = declaration.map_err(syn::Error::into_compile_error).and_then(|declaration| {
        let compiled = compile(&declaration, &mut side_items)?;
        match &declaration.item {
            Item::Function(function) => function::expand(function, &declaration, &compiled),
            Item::Module(module) => module::expand(module, &declaration.attribute, &compiled[0]),
        }
        .map_err(syn::Error::into_compile_error)
    });
    let items = expanded.unwrap_or_else(|error| match Item::parse(item) {
        Ok(Item::Function(function)) => function::stand_in(&function, &error),
        Ok(Item::Module(module)) => module::stand_in(&module, &error),
        Err(_) => error,
    });
    quote!(#side_items #items)
}

/// Rustdoc that shows C++ text.
fn cxx_doc(text: &str) -> TokenStream {
    let block = format!("\n```cpp\n{text}\n```");
    quote!(#[doc = #block])
}
