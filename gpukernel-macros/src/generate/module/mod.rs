//! The `mod` form: a Rust item for every kernel, type and variable of a source.

mod forms;
mod kernels;
mod layout;
mod memory;
mod naming;
mod scopes;
mod types;
mod value;

use gpukernel_abi::Variable;
use gpukernel_build::declaration::Attribute;
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::ItemMod;

pub use scopes::identifier;

use super::{cxx_doc, launch};
use crate::compile::Compiled;
use crate::paths::{Private, Runtime};
use kernels::Kernels;
use scopes::{Namespace, Scopes};
use types::RustTypes;

pub fn expand(
    module: &ItemMod,
    attribute: &Attribute,
    compiled: &Compiled,
) -> syn::Result<TokenStream> {
    let artifact = &compiled.artifact;
    // Names go to the user's items first, then to kernels, variables and types.
    let mut scopes = Scopes::around(module);
    let kernels = Kernels::new(attribute, compiled, &mut scopes)?;
    let variables: Vec<_> = (artifact.variables.iter())
        .filter_map(|Variable { declared, .. }| declared.as_ref())
        .map(|(name, ty)| (scopes.claim_qualified(name, Namespace::Values), name, *ty))
        .collect();
    let types = RustTypes::new(artifact, &mut scopes);

    kernels.generate(&types, &mut scopes);
    types.generate(&mut scopes);
    for (path, name, ty) in variables {
        let (ident, root) = (&path.ident, scopes::root(path.scope.len()));
        let doc = cxx_doc(&format!("{name}: {}", artifact.types[ty].name));
        let ty = types.in_memory(types.innermost(ty), path.scope.len());
        let accessor = quote! {
            /// A `__device__` or `__constant__` variable.
            #doc
            ///
            /// # Errors
            ///
            /// As for `Module::variable`.
            #[allow(dead_code, non_snake_case)]
            pub fn #ident() -> #Runtime::Result<#Runtime::Variable<#ty>> {
                #root::__GPUKERNEL_MODULE.module().generated_variable(#name)
            }
        };
        scopes.add(&path.scope, accessor);
    }

    let (bytes, unit) = (Literal::byte_string(&artifact.to_bytes()), &compiled.unit);
    let accessor =
        launch::module_function(&quote!(pub), None, &quote!(__GPUKERNEL_MODULE.module()));
    let items = scopes.into_items();
    let items = quote! {
        static __GPUKERNEL_MODULE: #Private::EmbeddedModule =
            #Private::EmbeddedModule::new(#bytes, #unit);
        #accessor
        #items
    };
    Ok(extended(module, &kernels.overview(), items))
}

pub fn stand_in(module: &ItemMod, error: &TokenStream) -> TokenStream {
    let accessor = launch::module_function(&quote!(pub), None, &quote!(::core::unreachable!()));
    extended(module, "", quote!(#error #accessor))
}

/// The user's module, with more documentation and more items.
fn extended(module: &ItemMod, doc: &str, items: TokenStream) -> TokenStream {
    let mut module = module.clone();
    module.attrs.push(syn::parse_quote!(#[doc = #doc]));
    if let Some((_, content)) = &mut module.content {
        content.push(syn::Item::Verbatim(items));
    }
    quote!(#module)
}
