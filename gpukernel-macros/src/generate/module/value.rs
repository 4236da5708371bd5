//! The `KernelArg` structs, which are written member by member.

use gpukernel_abi::{TypeId, TypeKind};
use proc_macro2::TokenStream;
use quote::quote;

use super::memory::member_doc;
use super::scopes::ItemPath;
use super::types::RustTypes;
use crate::generate::cxx_doc;
use crate::paths::{Private, Runtime};

pub fn item(types: &RustTypes, id: TypeId, path: &ItemPath) -> TokenStream {
    let (form, members, ident) = (types.form(id), &types.layout(id).members, &path.ident);
    let fields = members.iter().map(|member| {
        let (doc, name) = (member_doc(types, member), &member.ident);
        let ty = types.by_value(member.ty, path.scope.len(), &quote!('a));
        quote!(#doc pub #name: #ty)
    });
    let body = match members.is_empty() {
        true => quote!(;),
        false => quote!({ #(#fields),* }),
    };
    let defaults = members.iter().map(|member| {
        let (name, value) = (&member.ident, default(types, member.ty));
        quote!(#name: #value)
    });
    let lifetime = form.borrows().then(|| quote!(<'a>));
    let copy =
        (!form.has_mutable_pointers).then(|| quote!(::core::clone::Clone, ::core::marker::Copy,));
    let equality = (!form.has_pointers && !form.has_union).then(|| quote!(::core::cmp::PartialEq));
    let doc = cxx_doc(&types.cxx[id].name);
    quote! {
        /// A C++ type, as a kernel's argument. By default, numbers are zero and pointers are null.
        #doc
        #[allow(dead_code, nonstandard_style, clippy::upper_case_acronyms)]
        #[allow(clippy::pub_underscore_fields, clippy::derive_partial_eq_without_eq)]
        #[derive(::core::fmt::Debug, #Runtime::KernelArg, #copy #equality)]
        pub struct #ident #lifetime #body

        impl #lifetime ::core::default::Default for #ident #lifetime {
            fn default() -> Self {
                Self { #(#defaults),* }
            }
        }
    }
}

/// Arrays implement `Default` only up to a length of 32.
fn default(types: &RustTypes, id: TypeId) -> TokenStream {
    match types.cxx[id].kind {
        TypeKind::Array { element, .. } => {
            let element = default(types, element);
            quote!(::core::array::from_fn(|_| #element))
        }
        _ => quote!(::core::default::Default::default()),
    }
}

/// Lists the `Step`s that write an argument of a generated type.
pub struct Plan<'a> {
    pub types: &'a RustTypes<'a>,
    pub steps: Vec<TokenStream>,
    /// The next pointer slot. Slots and members are both in the order of their offsets.
    pub slot: u32,
}

impl Plan<'_> {
    pub fn add(&mut self, id: TypeId, offset: u64) {
        let (ty, at) = (&self.types.cxx[id], offset as u32);
        match ty.kind {
            _ if self.types.form(id).copied => self.step(&quote!(Copy(#at))),
            TypeKind::Bool => self.step(&quote!(Bits(#at, 0, 8))),
            TypeKind::Pointer { pointee, .. } => {
                let (slot, align) = (self.slot, self.types.cxx[pointee].align);
                self.slot += 1;
                self.step(&quote!(Pointer(#slot, #align)));
            }
            TypeKind::Array { element, len } => {
                for index in 0..len {
                    self.add(element, offset + index * self.types.cxx[element].size);
                }
            }
            TypeKind::Struct { .. } => {
                for member in &self.types.layout(id).members {
                    let at = at + member.offset as u32;
                    match member.bits {
                        Some((shift, width)) => self.step(&quote!(Bits(#at, #shift, #width))),
                        None => self.add(member.ty, at.into()),
                    }
                }
            }
            _ => self.step(&quote!(Copy(#at))),
        }
    }

    fn step(&mut self, step: &TokenStream) {
        self.steps.push(quote!(#Private::Step::#step));
    }
}
