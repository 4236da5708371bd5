//! The `DeviceCopy` types, which have the layout of the C++ ones.

use gpukernel_abi::{TypeId, TypeKind};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;
use syn::ext::IdentExt;

use super::layout::{Member, Part};
use super::scopes::{ItemPath, Names};
use super::types::{self, RustTypes};
use crate::generate::{cxx_doc, describe};
use crate::paths::{Private, Runtime};

pub fn item(types: &RustTypes, id: TypeId, path: &ItemPath) -> TokenStream {
    let (ty, ident) = (&types.cxx[id], &path.ident);
    let (definition, extras) = match &ty.kind {
        TypeKind::Enum { values, .. } => enumeration(ident, &types::scalar(ty), values),
        _ => record(types, id, path),
    };
    let (doc, size) = (cxx_doc(&ty.name), ty.size as usize);
    quote! {
        /// A C++ type, as it lies in device memory.
        #doc
        #[allow(dead_code, nonstandard_style, clippy::upper_case_acronyms)]
        #[allow(clippy::pub_underscore_fields, clippy::derive_partial_eq_without_eq)]
        #[derive(::core::clone::Clone, ::core::marker::Copy, #Runtime::DeviceCopy)]
        #definition

        const _: () = ::core::assert!(::core::mem::size_of::<#ident>() == #size);

        impl ::core::default::Default for #ident {
            fn default() -> Self {
                #Private::zeroed()
            }
        }
        #extras
    }
}

/// A C++ enum may hold any value of its integer, so it is a struct with constants.
fn enumeration(
    ident: &Ident,
    integer: &TokenStream,
    values: &[(String, i128)],
) -> (TokenStream, TokenStream) {
    let mut names = Names::default();
    let constants = values.iter().map(|(name, value)| {
        let (doc, name) = (format!("`{name} = {value}`"), names.claim(name));
        quote!(#[doc = #doc] pub const #name: Self = Self(#value as #integer);)
    });
    let definition = quote! {
        #[derive(::core::fmt::Debug, ::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash)]
        #[repr(transparent)]
        pub struct #ident(pub #integer);
    };
    let extras = quote! {
        #[allow(dead_code, non_upper_case_globals)]
        impl #ident { #(#constants)* }
    };
    (definition, extras)
}

pub fn member_doc(types: &RustTypes, member: &Member) -> TokenStream {
    let width = member.bits.map(|(_, width)| format!(" : {width}"));
    let (ty, name) = (&types.cxx[member.ty].name, &member.name);
    let doc = format!("`{ty} {name}{}`", width.unwrap_or_default());
    quote!(#[doc = #doc])
}

fn record(types: &RustTypes, id: TypeId, path: &ItemPath) -> (TokenStream, TokenStream) {
    let (layout, ident, depth) = (types.layout(id), &path.ident, path.scope.len());
    let mut names = Names::default();
    for member in &layout.members {
        names.claim(&member.ident.unraw().to_string());
    }
    let mut extras = conversions(types, id, path);
    let mut fields = Vec::new();
    for part in &layout.parts {
        fields.push(match *part {
            Part::Member(ref member) => {
                let (name, offset) = (&member.ident, member.offset as usize);
                extras.extend(quote! {
                    const _: () = ::core::assert!(::core::mem::offset_of!(#ident, #name) == #offset);
                });
                let (doc, ty) = (member_doc(types, member), types.in_memory(member.ty, depth));
                quote!(#doc pub #name: #ty)
            }
            Part::Bytes { offset, len } => {
                let name = names.claim("_bytes");
                if !matches!(types.cxx[id].kind, TypeKind::Union { .. }) {
                    let held = layout.members.iter();
                    let held = held.filter(|member| (offset..offset + len).contains(&member.offset));
                    let methods = held.map(|member| {
                        bit_field(types, member, (&name, offset), &mut names, depth)
                    });
                    extras.extend(quote! {
                        #[allow(dead_code, non_snake_case)]
                        impl #ident { #(#methods)* }
                    });
                }
                let ty = types::array(&types::primitive("u8"), len);
                quote!(#[doc = "The bytes of members that have no field."] pub #name: #ty)
            }
            Part::Padding { len } => {
                let (name, len) = (names.claim("_padding"), len as usize);
                quote!(#[doc = "Unused bytes."] pub #name: #Private::Padding<#len>)
            }
        });
    }
    let repr = match layout.raised.map(Literal::u64_unsuffixed) {
        Some(align) => quote!(#[repr(C, align(#align))]),
        None if layout.packed => quote!(#[repr(C, packed)]),
        None => quote!(#[repr(C)]),
    };
    if let TypeKind::Union { .. } = types.cxx[id].kind {
        let name = ident.unraw().to_string();
        extras.extend(quote! {
            impl ::core::fmt::Debug for #ident {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    f.debug_struct(#name).finish_non_exhaustive()
                }
            }
        });
        return (quote!(#repr pub union #ident { #(#fields),* }), extras);
    }
    let equality = (!types.form(id).has_union).then(|| quote!(::core::cmp::PartialEq));
    let definition = quote! {
        #[derive(::core::fmt::Debug, #equality)]
        #repr
        pub struct #ident { #(#fields),* }
    };
    (definition, extras)
}

/// The getter and the setter of a bit-field in the field `bytes`, which starts at `start`.
fn bit_field(
    types: &RustTypes,
    member: &Member,
    (bytes, start): (&Ident, u64),
    names: &mut Names,
    depth: usize,
) -> Option<TokenStream> {
    let (shift, width) = member.bits?;
    let (first, width) = ((member.offset - start) as usize * 8 + shift as usize, width as usize);
    let cxx = &types.cxx[member.ty];
    let (ty, integer) = (types.by_value(member.ty, depth, &quote!()), types::scalar(cxx));
    let signed = describe::scalar(cxx)?.starts_with('i');
    let bits = quote!(#Private::read_bits(&self.#bytes, #first, #width, #signed));
    let (read, value) = match &cxx.kind {
        TypeKind::Bool => (quote!(#bits != 0), quote!(__value)),
        TypeKind::Enum { values, .. } if !values.is_empty() => {
            (quote!(#ty(#bits as #integer)), quote!(__value.0))
        }
        _ => (quote!(#bits as #integer), quote!(__value)),
    };
    let (getter, setter) = (&member.ident, names.claim(&format!("set_{}", member.name)));
    let doc = member_doc(types, member);
    Some(quote! {
        #doc
        pub fn #getter(&self) -> #ty {
            #read
        }

        /// Keeps the bits of the value that fit.
        pub fn #setter(&mut self, __value: #ty) {
            let __bits = #value as ::core::primitive::i128;
            #Private::write_bits(&mut self.#bytes, #first, #width, __bits);
        }
    })
}

/// Lets an array stand for a vector type, in a buffer and through `From`, and its element in a buffer.
fn conversions(types: &RustTypes, id: TypeId, path: &ItemPath) -> TokenStream {
    let Some((element, len)) = describe::vector(types.cxx, &types.cxx[id]) else {
        return TokenStream::new();
    };
    let element = types.in_memory(element, path.scope.len());
    let array = types::array(&element, len);
    let fields = types.layout(id).members.iter().map(|member| &member.ident);
    let (ident, fields, indices) = (&path.ident, fields.collect::<Vec<_>>(), 0..len as usize);
    quote! {
        impl #Private::StandsFor<#ident> for #array {}
        impl #Private::StandsFor<#ident> for #element {}

        impl ::core::convert::From<#array> for #ident {
            fn from(__array: #array) -> Self {
                Self { #(#fields: __array[#indices]),* }
            }
        }

        impl ::core::convert::From<#ident> for #array {
            fn from(__vector: #ident) -> Self {
                [#(__vector.#fields),*]
            }
        }
    }
}
