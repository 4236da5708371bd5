//! The `fn` form. It becomes a type without values, and not a module, so that the declared types
//! mean what they mean beside the declaration, even inside a function's body.

use gpukernel_abi::{Access, Diagnostic, Kernel, Signature};
use gpukernel_build::declaration::{Attribute, Errors, Function, Parameter};
use gpukernel_build::{Source, prune};
use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::describe;
use super::launch::{self, Argument, Callee};
use crate::compile::Compiled;
use crate::derive;
use crate::messages;
use crate::parse::{Declared, with_static_lifetimes};
use crate::paths::{Private, Runtime};

/// A kernel with the declared name.
struct Overload<'a> {
    signature: &'a Signature,
    outcome: Result<&'a Kernel, &'a Diagnostic>,
}

pub fn expand(
    function: &Function,
    attribute: &Attribute,
    compiled: &Compiled,
) -> syn::Result<TokenStream> {
    let name_span = (attribute.name.as_ref()).map_or(function.ident.span(), syn::LitStr::span);
    let overloads = overloads(function, compiled, name_span)?;
    let types = describe::table(&compiled.artifact.types, has_const(compiled));
    let described = overloads.iter().map(|one| describe_overload(one, compiled));
    let declared = function.params.iter().enumerate().map(declared_shape);
    let checks = function.params.iter().enumerate().map(check);
    let kernel_check = quote_spanned!(name_span=> __GPUKERNEL_BINDING.require_kernel());

    let arguments = arguments(function);
    let specialized = (0..).zip(&function.params);
    let specialized = specialized.filter_map(|(index, param)| param.specialize.and(Some(index)));
    let callee = Callee {
        module: quote!(__GPUKERNEL_MODULE),
        index: 0,
        plan: quote!(__GPUKERNEL_PLAN),
        specialize: specialized.collect(),
    };
    let unit = &compiled.unit;
    let support = quote! {
        const __GPUKERNEL_BINDING: #Private::Binding = #Private::Binding {
            types: #types,
            overloads: &[#(#described),*],
            declared: &[#(#declared),*],
        };
        const _: () = #kernel_check;
        #(const _: () = #checks;)*
        const __GPUKERNEL_PLAN: [#Private::Step; __GPUKERNEL_BINDING.steps()] =
            __GPUKERNEL_BINDING.plan();
        static __GPUKERNEL_MODULE: #Private::EmbeddedModule =
            #Private::EmbeddedModule::new(__GPUKERNEL_BINDING.artifact(), #unit);
    };
    let docs = (overloads.iter()).map(|overload| launch::signature_doc(overload.signature));
    Ok(items(
        function,
        &quote!(#(#docs)*),
        &support,
        &launch::body(&callee, &arguments),
        &quote!(__GPUKERNEL_MODULE.module()),
    ))
}

pub fn stand_in(function: &Function, error: &TokenStream) -> TokenStream {
    let body = quote!(::core::unreachable!());
    items(function, &TokenStream::new(), error, &body, &body)
}

fn items(
    function: &Function,
    signatures: &TokenStream,
    support: &TokenStream,
    launch: &TokenStream,
    module: &TokenStream,
) -> TokenStream {
    let Function { vis, ident, .. } = function;
    let attrs = function.attrs.iter();
    let (docs, others): (Vec<_>, Vec<_>) = attrs.partition(|attr| attr.path().is_ident("doc"));
    let summary = docs.is_empty().then(|| quote!(#[doc = "A kernel."]));
    let head = launch::head(vis, &function.generics, &arguments(function));
    let module = launch::module_function(vis, module);
    quote! {
        #(#docs)* #summary #signatures
        #[allow(dead_code, non_camel_case_types, clippy::upper_case_acronyms)]
        #[derive(::core::fmt::Debug)]
        #vis enum #ident {}

        #[allow(unused_imports)]
        const _: () = {
            #support
            impl #ident {
                #(#others)*
                #head { #launch }
                #module
            }
        };
    }
}

/// The kernels that take as many parameters as were declared.
fn overloads<'a>(
    function: &Function,
    compiled: &'a Compiled,
    name_span: Span,
) -> syn::Result<Vec<Overload<'a>>> {
    let artifact = &compiled.artifact;
    let translated = artifact
        .kernels
        .iter()
        .map(|kernel| Overload { signature: &kernel.signature, outcome: Ok(kernel) });
    let refused = artifact
        .refused
        .iter()
        .map(|refusal| Overload { signature: &refusal.signature, outcome: Err(&refusal.reason) });
    let (fitting, others): (Vec<_>, Vec<_>) = translated
        .chain(refused)
        .partition(|overload| overload.signature.params.len() == function.params.len());
    let mut errors = Errors::default();
    match &fitting[..] {
        [] => errors.push(wrong_count(function, &others, compiled)),
        [only] => {
            if let Err(reason) = only.outcome {
                let reason = messages::describe(&compiled.request, reason);
                errors.push(syn::Error::new(name_span, reason));
            }
        }
        _ => {}
    }
    for (index, param) in function.params.iter().enumerate() {
        let Some(span) = param.specialize else {
            continue;
        };
        let verdicts = fitting.iter().map(|overload| {
            launch::require_scalar(&artifact.types, &overload.signature.params[index], span)
        });
        errors.keep(verdicts.reduce(Result::or).unwrap_or(Ok(())));
    }
    errors.finish().map(|()| fitting)
}

fn wrong_count(function: &Function, overloads: &[Overload], compiled: &Compiled) -> syn::Error {
    let declared = function.params.len();
    let plural = if declared == 1 { "" } else { "s" };
    let counts = overloads.iter().map(|one| one.signature.params.len());
    let mut counts: Vec<_> = counts.collect();
    counts.sort_unstable();
    counts.dedup();
    let listed: Vec<_> = counts.iter().map(ToString::to_string).collect();
    let mut message = format!(
        "the declaration has {declared} parameter{plural}, but the kernel takes {}",
        listed.join(" or ")
    );
    for Overload { signature, .. } in overloads {
        let hints = signature.params.iter();
        let hints = hints.map(|param| describe::parameter_hint(&compiled.artifact.types, param));
        message += &format!(
            "\n  note: the C++ kernel is `{signature}`\n  help: declare `fn {}({});`",
            function.ident,
            hints.collect::<Vec<_>>().join(", ")
        );
    }
    match counts.last().and_then(|&most| function.params.get(most)) {
        Some(Parameter { ident, ty, .. }) => syn::Error::new_spanned(quote!(#ident #ty), message),
        None => syn::Error::new(function.params_span, message),
    }
}

/// LLVM IR has no `const`.
fn has_const(compiled: &Compiled) -> bool {
    !matches!(&compiled.request.source, Source::File(file)
        if file.extension().is_some_and(|extension| extension == "ll" || extension == "bc"))
}

fn describe_overload(overload: &Overload, compiled: &Compiled) -> TokenStream {
    let params = overload.signature.params.iter().enumerate();
    let params = params.map(|(index, param)| {
        let kernel = overload.outcome.ok();
        let (offset, slot) = kernel.map_or((0, 0), |kernel| launch::position(kernel, index));
        let slots = kernel.iter().flat_map(|kernel| &kernel.layout.pointers[slot..]);
        let slots = slots.take(compiled.artifact.types.pointers(param.ty).len());
        let written = slots.map(|slot| slot.access == Access::Write);
        let (text, ty, offset) = (param.to_string(), param.ty.0 as usize, offset as usize);
        quote!(#Private::cxx::Param {
            text: #text, ty: #ty, offset: #offset, slot: #slot, written: &[#(#written),*],
        })
    });
    let artifact = match overload.outcome {
        Ok(kernel) => {
            let bytes = prune::to_kernel(&compiled.artifact, kernel).to_bytes();
            let bytes = Literal::byte_string(&bytes);
            quote!(Ok(#bytes))
        }
        Err(reason) => {
            let reason = messages::describe(&compiled.request, reason);
            quote!(Err(#reason))
        }
    };
    let signature = overload.signature.to_string();
    quote!(#Private::cxx::Overload {
        signature: #signature,
        params: &[#(#params),*],
        artifact: ::core::result::Result::#artifact,
    })
}

fn name((index, param): (usize, &Parameter)) -> syn::Ident {
    let unnamed = || format_ident!("arg{index}", span = Span::mixed_site());
    param.ident.clone().unwrap_or_else(unnamed)
}

fn arguments(function: &Function) -> Vec<Argument> {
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

fn declared_shape((index, param): (usize, &Parameter)) -> TokenStream {
    let ty = with_static_lifetimes(&param.ty);
    let shape = match Declared::of(&ty) {
        Declared::Value(ty) => derive::argument_shape(ty),
        Declared::Slice(slice) => {
            let (spelling, grant) = match slice.mutable {
                true => ("&mut [{}]", quote!(Write)),
                false => ("&[{}]", quote!(Read)),
            };
            let spelling = match slice.nullable {
                true => format!("Option<{spelling}>"),
                false => spelling.to_owned(),
            };
            let element = slice.element;
            let element =
                quote_spanned!(element.span()=> <#element as #Runtime::DeviceCopy>::SHAPE);
            quote!(&#Private::Shape::view(#spelling, #element, #Private::Grant::#grant))
        }
    };
    let name = name((index, param)).unraw().to_string();
    quote!((#name, #shape))
}

/// A call that spans the parameter, from its name to the end of its type.
fn check((index, param): (usize, &Parameter)) -> TokenStream {
    let start = (param.ident.as_ref()).map_or_else(|| param.ty.span(), syn::Ident::span);
    let last = param.ty.to_token_stream().into_iter().last();
    let end = last.map_or(start, |token| token.span());
    let callee = quote_spanned!(start=> __GPUKERNEL_BINDING.require_parameter);
    quote_spanned!(end=> #callee(#index))
}
