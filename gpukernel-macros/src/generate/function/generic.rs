//! A generic `fn`. Its type has the generic parameters, and implements `Instance` for the arguments
//! that are listed. Each instance is checked as a plain declaration is.

use gpukernel_build::declaration::{Declaration, Function, Instance};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{GenericParam, Generics, WherePredicate};

use super::binding::{self, Binding};
use super::scope::Scope;
use super::shell::{self, Shell};
use crate::compile::Compiled;
use crate::derive;
use crate::generate::launch::{self, Callee};
use crate::parse::Declared;
use crate::paths::{Private, Runtime};

/// A constant checks a parameter in this many instances, and stops at its first error. So a mistake
/// that they share is not reported for each, and no constant takes longer than rustc allows.
const CHECKED_TOGETHER: usize = 16;

pub fn expand(
    function: &Function,
    declaration: &Declaration,
    compiled: &[Compiled],
) -> syn::Result<TokenStream> {
    let name_span = binding::name_span(function, &declaration.attribute);
    let scope = Scope::new(function);
    let (mut support, mut names, mut signatures) = (scope.items(), Vec::new(), Vec::new());
    for (index, (instance, compiled)) in declaration.instances.iter().zip(compiled).enumerate() {
        let binding = Binding::new(function, compiled, name_span)?;
        let name = format_ident!("__GPUKERNEL_BINDING_{index}");
        let value = binding.value(&scope.around(instance, &binding::declared(scope.parameters())));
        support.extend(quote!(const #name: #Private::Binding = #value;));
        support.extend(listing(function, &scope, instance, &name, compiled));
        signatures.extend(binding.signatures());
        names.push(name);
    }
    for names in names.chunks(CHECKED_TOGETHER) {
        support.extend(binding::checks(function, names, name_span));
    }

    let (bounded, _, conditions) = scope.generics().split_for_impl();
    support.extend(quote! {
        #[allow(dead_code, clippy::extra_unused_type_parameters)]
        const fn __gpukernel_bounds #bounded() #conditions {}
    });

    let compiled = quote!(<Self as #Runtime::Instance>::compiled());
    let mut arguments = shell::arguments(function);
    for (index, (argument, param)) in arguments.iter_mut().zip(&function.params).enumerate() {
        if let Declared::Value(_) = Declared::of(&param.ty) {
            let name = &argument.name;
            let address = quote!(::core::ptr::from_ref(&#name).cast());
            argument.write = quote!(unsafe { (#compiled.write)(#index, #address, __writer) });
        }
    }
    let callee = Callee {
        module: quote!(#compiled.module),
        index: 0,
        plan: quote!(#compiled.plan),
        specialize: shell::specialized(function),
    };
    let table = declaration.attribute.instances.as_ref().expect("it has instances");
    let lists: Vec<_> = table.lists.iter().map(ToString::to_string).collect();
    let doc = format!("\nIts instances are `{}`.", lists.join(", "));
    let signatures = launch::signatures_doc(&signatures);
    let shell = Shell {
        docs: quote!(#[doc = #doc] #signatures),
        support,
        launch: launch::body(&callee, &arguments),
        module: quote!(#compiled.module.module()),
    };
    // rustc shows the bound that is not met, and this one spans the lists.
    let runtime = Runtime.into_token_stream().into_iter().map(|mut token| {
        token.set_span(Span::call_site().located_at(table.span));
        token
    });
    let instance = Ident::new("Instance", Span::call_site().located_at(table.end));
    Ok(items(function, &shell, &syn::parse_quote!(Self: #(#runtime)*::#instance)))
}

/// Takes any arguments, so that neither a launch nor a bound is a further error.
pub fn stand_in(function: &Function, error: &TokenStream) -> TokenStream {
    let (own, bare) = (own_type(function), bare_generics(function));
    let (parameters, ..) = bare.split_for_impl();
    let support = quote! {
        #error
        unsafe impl #parameters #Runtime::Instance for #own {
            fn compiled() -> #Private::CompiledInstance {
                ::core::unreachable!()
            }
        }
    };
    items(function, &Shell::stand_in(support), &syn::parse_quote!(Self: #Runtime::Instance))
}

fn items(function: &Function, shell: &Shell, bound: &WherePredicate) -> TokenStream {
    let Function { vis, ident, .. } = function;
    let bare = bare_generics(function);
    let types = bare.type_params().map(|it| &it.ident);
    let definition = quote! {
        #vis struct #ident #bare {
            __arguments: ::core::marker::PhantomData<fn() -> (#(*const #types,)*)>,
        }
    };
    let scope = Scope::new(function);
    let (parameters, ..) = scope.generics().split_for_impl();
    let (own, conditions) = (own_type(function), &scope.generics().where_clause);
    shell.items(function, &definition, &quote!(#parameters #own #conditions), Some(bound))
}

/// Makes one instance known, with the binding of this name.
fn listing(
    function: &Function,
    scope: &Scope,
    instance: &Instance,
    binding: &Ident,
    compiled: &Compiled,
) -> TokenStream {
    let writes = scope.parameters().iter().enumerate().filter_map(|(index, param)| {
        let Declared::Value(ty) = Declared::of(&param.ty) else { return None };
        let write = derive::write_value(ty, &quote!(unsafe { &*__value.cast::<#ty>() }));
        Some(quote!(if __index == #index { #write }))
    });
    let write = scope.around(instance, &quote!(#(#writes)*));
    let (ident, arguments, unit) = (&function.ident, &instance.arguments, &compiled.unit);
    let span = arguments[0].span();
    let bounds = quote_spanned!(span=> __gpukernel_bounds::<#(#arguments),*>());
    quote! {
        const _: () = #bounds;
        unsafe impl #Runtime::Instance for #ident<#(#arguments),*> {
            #[inline]
            fn compiled() -> #Private::CompiledInstance {
                const __GPUKERNEL_PLAN: [#Private::Step; #binding.steps()] = #binding.plan();
                static __GPUKERNEL_MODULE: #Private::EmbeddedModule =
                    #Private::EmbeddedModule::new(#binding.artifact(), #unit);
                #[inline]
                unsafe fn __gpukernel_write(
                    __index: ::core::primitive::usize,
                    __value: *const (),
                    __writer: &mut #Private::Writer<'_>,
                ) #write
                #Private::CompiledInstance {
                    module: &__GPUKERNEL_MODULE,
                    plan: &__GPUKERNEL_PLAN,
                    write: __gpukernel_write,
                }
            }
        }
    }
}

/// As in `axpy<T, STEP>`.
fn own_type(function: &Function) -> TokenStream {
    let (ident, names) = (&function.ident, function.generic_parameters().map(|(name, _)| name));
    quote!(#ident<#(#names),*>)
}

/// The parameters without bounds, so that naming the type needs none.
fn bare_generics(function: &Function) -> Generics {
    let parameters = function.generic_parameters().map(|(name, parameter)| match parameter {
        GenericParam::Type(parameter) => {
            let default = parameter.default.iter();
            quote!(#name #(= #default)*)
        }
        _ => parameter.to_token_stream(),
    });
    syn::parse_quote!(<#(#parameters),*>)
}
