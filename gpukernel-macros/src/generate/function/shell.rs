//! The items that a `fn` declaration becomes, less what depends on its kernel.

use gpukernel_build::declaration::{Function, Parameter};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::WherePredicate;

use crate::derive;
use crate::generate::launch::{self, Argument};
use crate::parse::{Declared, only_own_lifetimes};

pub struct Shell {
    /// They follow the declaration's own.
    pub docs: TokenStream,
    /// Items that only the two bodies see.
    pub support: TokenStream,
    pub launch: TokenStream,
    pub module: TokenStream,
}

impl Shell {
    pub fn stand_in(support: TokenStream) -> Self {
        let body = quote!(::core::unreachable!());
        Self { docs: TokenStream::new(), support, launch: body.clone(), module: body }
    }

    /// `definition` is the kernel's type, and `header` follows `impl`. Both functions need `bound`.
    pub fn items(
        &self,
        function: &Function,
        definition: &TokenStream,
        header: &TokenStream,
        bound: Option<&WherePredicate>,
    ) -> TokenStream {
        let Self { docs: more_docs, support, launch, module } = self;
        let attrs = function.attrs.iter();
        let (docs, others): (Vec<_>, Vec<_>) = attrs.partition(|attr| attr.path().is_ident("doc"));
        let summary = docs.is_empty().then(|| quote!(#[doc = "A kernel."]));
        let mut generics = only_own_lifetimes(&function.generics);
        generics.make_where_clause().predicates.extend(bound.cloned());
        let head = launch::head(&function.vis, &generics, &arguments(function));
        let module = launch::module_function(&function.vis, bound, module);
        quote! {
            #(#docs)* #summary #more_docs
            #[allow(dead_code, non_camel_case_types, clippy::upper_case_acronyms)]
            #[derive(::core::fmt::Debug)]
            #definition

            #[allow(unused_imports)]
            const _: () = {
                #support
                impl #header {
                    #(#others)*
                    #head { #launch }
                    #module
                }
            };
        }
    }
}

pub fn name((index, param): (usize, &Parameter)) -> syn::Ident {
    let unnamed = || format_ident!("arg{index}", span = Span::mixed_site());
    param.ident.clone().unwrap_or_else(unnamed)
}

pub fn arguments(function: &Function) -> Vec<Argument> {
    let arguments = function.params.iter().enumerate().map(|(index, param)| {
        let name = name((index, param));
        match Declared::of(&param.ty) {
            Declared::Slice(slice) => Argument::slice(name, slice),
            Declared::Value(ty) => Argument {
                ty: ty.to_token_stream(),
                write: derive::write_value(ty, &quote!(&#name)),
                name,
            },
        }
    });
    arguments.collect()
}

/// The index of each parameter with `#[specialize]`.
pub fn specialized(function: &Function) -> Vec<u32> {
    let params = (0..).zip(&function.params);
    params.filter_map(|(index, param)| param.specialize.and(Some(index))).collect()
}
