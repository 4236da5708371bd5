//! The `fn` form. It becomes a type without values, and not a module, so that the declared types
//! mean what they mean beside the declaration, even inside a function's body.

mod binding;
mod generic;
mod scope;
mod shell;

use gpukernel_build::declaration::{Declaration, Function};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::launch::{self, Callee};
use crate::compile::Compiled;
use crate::paths::Private;
use binding::Binding;
use shell::Shell;

/// `compiled` answers each of the declaration's selections.
pub fn expand(
    function: &Function,
    declaration: &Declaration,
    compiled: &[Compiled],
) -> syn::Result<TokenStream> {
    if !declaration.instances.is_empty() {
        return generic::expand(function, declaration, compiled);
    }
    let name_span = binding::name_span(function, &declaration.attribute);
    let binding = Binding::new(function, &compiled[0], name_span)?;
    let value = binding.value(&binding::declared(&function.params));
    let checks = binding::checks(function, &[format_ident!("__GPUKERNEL_BINDING")], name_span);
    let unit = &compiled[0].unit;
    let support = quote! {
        const __GPUKERNEL_BINDING: #Private::Binding = #value;
        #checks
        const __GPUKERNEL_PLAN: [#Private::Step; __GPUKERNEL_BINDING.steps()] =
            __GPUKERNEL_BINDING.plan();
        static __GPUKERNEL_MODULE: #Private::EmbeddedModule =
            #Private::EmbeddedModule::new(__GPUKERNEL_BINDING.artifact(), #unit);
    };
    let callee = Callee {
        module: quote!(__GPUKERNEL_MODULE),
        index: 0,
        plan: quote!(const { &__GPUKERNEL_PLAN }),
        specialize: shell::specialized(function),
    };
    let shell = Shell {
        docs: launch::signatures_doc(&binding.signatures()),
        support,
        launch: launch::body(&callee, &shell::arguments(function)),
        module: quote!(__GPUKERNEL_MODULE.module()),
    };
    Ok(items(function, &shell))
}

pub fn stand_in(function: &Function, error: &TokenStream) -> TokenStream {
    match function.generic_parameters().next() {
        Some(_) => generic::stand_in(function, error),
        None => items(function, &Shell::stand_in(error.clone())),
    }
}

fn items(function: &Function, shell: &Shell) -> TokenStream {
    let Function { vis, ident, .. } = function;
    shell.items(function, &quote!(#vis enum #ident {}), &ident.to_token_stream(), None)
}
