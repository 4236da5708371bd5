//! A module with a `launch` for each kernel that has a name of its own.

use std::collections::HashMap;

use gpukernel_abi::{Diagnostic, Kernel, Param, Signature, TypeKind};
use gpukernel_build::declaration::{Attribute, Errors};
use proc_macro2::TokenStream;
use quote::quote;
use syn::LitStr;

use super::scopes::{self, ItemPath, Names, Namespace, Scopes};
use super::types::RustTypes;
use super::value::Plan;
use crate::compile::Compiled;
use crate::generate::cxx_doc;
use crate::generate::launch::{self, Argument, Callee};
use crate::messages;
use crate::parse::Slice;
use crate::paths::Runtime;

pub struct Kernels<'a> {
    compiled: &'a Compiled,
    specialize: &'a [LitStr],
    named: Vec<(ItemPath, Entry<'a>)>,
    /// Overloads and template instances.
    unnamed: Vec<Entry<'a>>,
}

struct Entry<'a> {
    signature: &'a Signature,
    /// The kernel and its index, or why it was refused.
    outcome: Result<(usize, &'a Kernel), &'a Diagnostic>,
}

impl<'a> Kernels<'a> {
    pub fn new(
        attribute: &'a Attribute,
        compiled: &'a Compiled,
        scopes: &mut Scopes,
    ) -> syn::Result<Self> {
        let artifact = &compiled.artifact;
        let translated = artifact
            .kernels
            .iter()
            .enumerate()
            .map(|found| Entry { signature: &found.1.signature, outcome: Ok(found) });
        let refused = artifact
            .refused
            .iter()
            .map(|refusal| Entry { signature: &refusal.signature, outcome: Err(&refusal.reason) });
        let entries: Vec<_> = translated.chain(refused).collect();
        check(attribute, compiled, &entries)?;

        let mut counts = HashMap::<_, usize>::new();
        for entry in &entries {
            *counts.entry(&entry.signature.name).or_default() += 1;
        }
        let (mut named, unnamed): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| {
            counts[&entry.signature.name] == 1 && !entry.signature.name.contains('<')
        });
        // `self_` is claimed before `self`, which has to change anyway.
        named.sort_by_key(|entry| !entry.signature.name.ends_with('_'));
        let named = named.into_iter().map(|entry| {
            let path = scopes.claim_qualified(&entry.signature.name, Namespace::Types);
            (path, entry)
        });
        Ok(Self { compiled, specialize: &attribute.specialize, named: named.collect(), unnamed })
    }

    /// The end of the module's documentation.
    pub fn overview(&self) -> String {
        let mut text = String::from("\nGenerated from a kernel source.");
        if !self.unnamed.is_empty() {
            text += " Each of these kernels needs a `fn` declaration with `name`:\n\n```cpp\n";
            for Entry { signature, .. } in &self.unnamed {
                text += &format!("__global__ void {signature};\n");
            }
            text += "```";
        }
        text
    }

    pub fn generate(&self, types: &RustTypes, scopes: &mut Scopes) {
        for (ItemPath { scope, ident }, entry) in &self.named {
            let depth = scope.len() + 1;
            let arguments = arguments(types, entry.signature, depth);
            let items = match entry.outcome {
                Ok((index, kernel)) => {
                    let is_handle =
                        |it: &Param| matches!(types.cxx[it.ty].kind, TypeKind::Handle(_));
                    let generics = match entry.signature.params.iter().any(is_handle) {
                        true => syn::parse_quote!(<'a>),
                        false => syn::Generics::default(),
                    };
                    let head = launch::head(&quote!(pub), &generics, &arguments);
                    let body = launch::body(&self.callee(types, index, kernel, depth), &arguments);
                    quote!(#head { #body })
                }
                Err(reason) => {
                    refused(&messages::describe(&self.compiled.request, reason), &arguments)
                }
            };
            let doc = launch::signatures_doc(&[entry.signature]);
            let module = quote! {
                /// A kernel.
                #doc
                #[allow(non_snake_case, clippy::module_inception)]
                pub mod #ident { #items }
            };
            scopes.add(scope, module);
        }
    }

    fn callee(&self, types: &RustTypes, index: usize, kernel: &Kernel, depth: usize) -> Callee {
        let mut plan = Plan { types, steps: Vec::new(), slot: 0 };
        let mut specialize = Vec::new();
        for (position, param) in kernel.signature.params.iter().enumerate() {
            plan.add(param.ty, kernel.layout.params[position].into());
            if (self.specialize.iter()).any(|key| selects(key, &kernel.signature, param)) {
                specialize.push(position as u32);
            }
        }
        let (root, steps) = (scopes::root(depth), plan.steps);
        Callee {
            module: quote!(#root::__GPUKERNEL_MODULE),
            index,
            plan: quote!(const { &[#(#steps),*] }),
            specialize,
        }
    }
}

/// Whether an entry of `specialize` is `parameter` or `kernel::parameter`.
fn selects(key: &LitStr, kernel: &Signature, param: &Param) -> bool {
    let key = key.value();
    key == param.name || key.rsplit_once("::") == Some((&kernel.name, &param.name))
}

/// Checks the keys that name kernels and parameters.
fn check(attribute: &Attribute, compiled: &Compiled, entries: &[Entry]) -> syn::Result<()> {
    let mut errors = Errors::default();
    for name in attribute.only.iter().flatten() {
        let asked = (entries.iter()).filter(|entry| entry.signature.name == name.value());
        for reason in asked.filter_map(|entry| entry.outcome.err()) {
            let reason = messages::describe(&compiled.request, reason);
            errors.push(syn::Error::new(name.span(), reason));
        }
    }
    for key in &attribute.specialize {
        let mut selected = entries.iter().flat_map(|Entry { signature, .. }| {
            (signature.params.iter()).filter(|param| selects(key, signature, param))
        });
        errors.keep(match selected.clone().next() {
            Some(_) => selected.try_for_each(|param| {
                launch::require_scalar(&compiled.artifact.types, param, key.span())
            }),
            None => Err(syn::Error::new(
                key.span(),
                "no kernel has this parameter\n  help: write `parameter` or `kernel::parameter`",
            )),
        });
    }
    errors.finish()
}

fn arguments(types: &RustTypes, signature: &Signature, depth: usize) -> Vec<Argument> {
    let mut names = Names::default();
    // A parameter cannot shadow the prelude's variants or the generated body's own names.
    for reserved in ["Some", "None", "Ok", "Err", "__write", "__writer", "__packer"] {
        names.claim(reserved);
    }
    let arguments = signature.params.iter().enumerate().map(|(index, param)| {
        let name = match param.name.as_str() {
            "" => names.claim(&format!("arg{index}")),
            name => names.claim(name),
        };
        match types.cxx[param.ty].kind {
            TypeKind::Pointer { pointee, mutable } => {
                let slice =
                    Slice { element: types.pointee(pointee, depth), mutable, nullable: true };
                Argument::slice(name, slice)
            }
            TypeKind::Handle(_) => {
                let ty = types.by_value(param.ty, depth, &quote!('a));
                let value = quote!(&::core::convert::Into::into(#name));
                let write = crate::derive::write_value(&syn::parse_quote!(#ty), &value);
                Argument { name, ty: quote!(impl ::core::convert::Into<#ty>), write }
            }
            _ => {
                let ty = types.by_value(param.ty, depth, &quote!('_));
                let write = crate::derive::write_value(&syn::parse_quote!(#ty), &quote!(&#name));
                Argument { name, ty, write }
            }
        }
    });
    arguments.collect()
}

/// A `launch` that no call satisfies, and whose unmet bound carries the reason.
fn refused(reason: &str, arguments: &[Argument]) -> TokenStream {
    let mut generics: syn::Generics = syn::parse_quote!(<'stream>);
    generics.where_clause = Some(syn::parse_quote!(where &'stream #Runtime::Stream: Translated));
    let head = launch::head(&quote!(pub), &generics, arguments);
    let (doc, message) = (cxx_doc(reason), reason.replace('{', "{{").replace('}', "}}"));
    quote! {
        /// Nothing implements this trait, because the kernel could not be translated.
        #doc
        #[diagnostic::on_unimplemented(message = #message, label = "this kernel was refused")]
        pub trait Translated {}

        #head { ::core::unreachable!() }
    }
}
