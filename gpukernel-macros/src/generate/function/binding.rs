//! Pairs a declaration with its C++ kernel, for the check that runs in constant evaluation.

use gpukernel_abi::{Access, Diagnostic, Kernel, Signature};
use gpukernel_build::declaration::{Attribute, Errors, Function, Parameter, blame_instance};
use gpukernel_build::{Source, prune};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::shell::name;
use crate::compile::Compiled;
use crate::derive;
use crate::generate::{describe, launch};
use crate::messages;
use crate::parse::{Declared, with_static_lifetimes};
use crate::paths::{Private, Runtime};

pub struct Binding<'a> {
    compiled: &'a Compiled,
    overloads: Vec<Overload<'a>>,
}

/// A kernel with the declared name.
struct Overload<'a> {
    signature: &'a Signature,
    outcome: Result<&'a Kernel, &'a Diagnostic>,
}

impl<'a> Binding<'a> {
    pub fn new(function: &Function, compiled: &'a Compiled, name_span: Span) -> syn::Result<Self> {
        Ok(Self { compiled, overloads: overloads(function, compiled, name_span)? })
    }

    /// The runtime's `Binding`. `declared` is an expression with the value of [`declared`].
    pub fn value(&self, declared: &TokenStream) -> TokenStream {
        let types = describe::table(&self.compiled.artifact.types, has_const(self.compiled));
        let described = self.overloads.iter().map(|one| describe_overload(one, self.compiled));
        quote!(#Private::Binding { types: #types, overloads: &[#(#described),*], declared: #declared })
    }

    pub fn signatures(&self) -> Vec<&'a Signature> {
        self.overloads.iter().map(|overload| overload.signature).collect()
    }
}

/// Where an error about the kernel as a whole goes.
pub fn name_span(function: &Function, attribute: &Attribute) -> Span {
    attribute.name.as_ref().map_or(function.ident.span(), syn::LitStr::span)
}

/// The name and the shape of each parameter.
pub fn declared(params: &[Parameter]) -> TokenStream {
    let shapes = params.iter().enumerate().map(declared_shape);
    quote!(&[#(#shapes),*])
}

/// Constants that fail the build unless the bindings of these names fit.
pub fn checks(function: &Function, bindings: &[Ident], name_span: Span) -> TokenStream {
    let at = |binding: &Ident, span| Ident::new(&binding.to_string(), span);
    let kernels = bindings.iter().map(|binding| {
        let binding = at(binding, name_span);
        quote_spanned!(name_span=> #binding.require_kernel())
    });
    // Each call spans its parameter, from the name to the end of the type.
    let parameters = function.params.iter().enumerate().map(|(index, param)| {
        let start = (param.ident.as_ref()).map_or_else(|| param.ty.span(), syn::Ident::span);
        let last = param.ty.to_token_stream().into_iter().last();
        let end = last.map_or(start, |token| token.span());
        let calls = bindings.iter().map(|binding| {
            let binding = at(binding, start);
            let callee = quote_spanned!(start=> #binding.require_parameter);
            quote_spanned!(end=> #callee(#index))
        });
        quote!(const _: () = { #(#calls;)* };)
    });
    quote!(const _: () = { #(#kernels;)* }; #(#parameters)*)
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
                let mut reason = reason.clone();
                compiled.instance.iter().for_each(|it| blame_instance(it, &mut reason));
                let reason = messages::describe(&compiled.request, &reason);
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
