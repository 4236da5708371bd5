//! Turns a declaration and its artifact into Rust items.

mod describe;
mod function;
mod launch;
mod module;

use gpukernel_build::declaration::{Declaration, Item};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::compile::compile;

/// Even after an error this yields the item, so that the editor keeps completing and the user sees
/// no errors that merely follow from the first.
pub fn expand(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let mut side_items = TokenStream::new();
    let expanded = Declaration::parse(arguments, item.clone()).and_then(|declaration| {
        let compiled = compile(&declaration, &mut side_items)?;
        let attribute = &declaration.attribute;
        match &declaration.item {
            Item::Function(function) => function::expand(function, attribute, &compiled),
            Item::Module(module) => module::expand(module, attribute, &compiled),
        }
    });
    let items = expanded.unwrap_or_else(|error| {
        let error = error.into_compile_error();
        match Item::parse(item) {
            Ok(Item::Function(function)) => function::stand_in(&function, &error),
            Ok(Item::Module(module)) => module::stand_in(&module, &error),
            Err(_) => error,
        }
    });
    quote!(#side_items #items)
}

/// The path of `gpukernel-rt`.
pub struct Runtime;

/// The path of what `gpukernel-rt` exports for generated code.
pub struct Private;

impl ToTokens for Runtime {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(quote!(::gpukernel_rt));
    }
}

impl ToTokens for Private {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(quote!(#Runtime::__private));
    }
}

/// Rustdoc that shows C++ text.
fn cxx_doc(text: &str) -> TokenStream {
    let block = format!("\n```cpp\n{text}\n```");
    quote!(#[doc = #block])
}
