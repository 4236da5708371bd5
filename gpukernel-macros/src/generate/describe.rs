//! Describes C++ types, to the user and to the check that runs in constant evaluation.

use gpukernel_abi::{Field, FieldKind, Param, Type, TypeId, TypeKind, Types, texture};
use proc_macro2::TokenStream;
use quote::quote;

use crate::paths::Private;

/// The Rust type with the bits of a C++ scalar, if there is one. `bool` gives `u8`.
pub fn scalar(ty: &Type) -> Option<String> {
    let bits = ty.size * 8;
    match (&ty.kind, bits) {
        (TypeKind::Half, _) => Some("f16".into()),
        (TypeKind::BFloat16, _) => Some("bf16".into()),
        (TypeKind::Float, 32 | 64) => Some(format!("f{bits}")),
        (kind, 8 | 16 | 32 | 64 | 128) => match kind {
            TypeKind::Bool => Some("u8".into()),
            TypeKind::Char | TypeKind::Signless => Some(format!("i{bits}")),
            TypeKind::Int { signed } | TypeKind::Enum { signed, .. } => {
                Some(format!("{}{bits}", if *signed { 'i' } else { 'u' }))
            }
            _ => None,
        },
        _ => None,
    }
}

/// The element and the length of a type such as `float4` or `__half2`.
pub fn vector(types: &Types, ty: &Type) -> Option<(TypeId, u64)> {
    let TypeKind::Struct { fields } = &ty.kind else {
        return None;
    };
    let (element, len) = (fields.first()?.ty, fields.len() as u64);
    let alike = |field: &Field| field.ty == element && field.kind == FieldKind::Member;
    (ty.name.ends_with(&len.to_string())
        && ty.name.starts_with(|c: char| !c.is_uppercase())
        && fields.iter().all(alike)
        && scalar(&types[element]).is_some()
        && types[element].size * len == ty.size)
        .then_some((element, len))
}

/// Whether a type has no data, although C++ gives it a size.
pub fn is_empty(types: &Types, id: TypeId) -> bool {
    match &types[id].kind {
        TypeKind::Struct { fields } => fields.iter().all(|field| is_empty(types, field.ty)),
        TypeKind::Array { element, .. } => is_empty(types, *element),
        _ => false,
    }
}

/// The Rust type to suggest for a buffer's element.
fn element_hint(types: &Types, id: TypeId) -> String {
    let ty = &types[id];
    let array = |(element, len)| format!("[{}; {len}]", element_hint(types, element));
    let hint = match ty.kind {
        TypeKind::Opaque => Some("u8".into()),
        TypeKind::Array { element, len } => Some(array((element, len))),
        TypeKind::Pointer { pointee, .. } => {
            Some(format!("DevicePtr<{}>", element_hint(types, pointee)))
        }
        TypeKind::LocalPointer { pointee } => {
            Some(format!("Local<{}>", element_hint(types, pointee)))
        }
        TypeKind::Handle(texture::Kind::Texture) => Some("&Texture<T>".into()),
        TypeKind::Handle(texture::Kind::Surface) => Some("&Surface<T>".into()),
        _ => scalar(ty).or_else(|| vector(types, ty).map(array)),
    };
    hint.unwrap_or_else(|| {
        let path = ty.name.split('<').next().unwrap_or_default();
        match path.rsplit("::").next() {
            Some("") | None => format!("[u8; {}]", ty.size),
            Some(name) => name.to_owned(),
        }
    })
}

/// The parameter to suggest for a `fn` declaration.
pub fn parameter_hint(types: &Types, param: &Param) -> String {
    let ty = match types[param.ty].kind {
        TypeKind::Bool => "bool".into(),
        TypeKind::Pointer { pointee, mutable } => {
            let prefix = if mutable { "&mut " } else { "&" };
            format!("{prefix}[{}]", element_hint(types, pointee))
        }
        _ => element_hint(types, param.ty),
    };
    match param.name.as_str() {
        "" => format!("_: {ty}"),
        name => format!("{}: {ty}", super::module::identifier(name)),
    }
}

/// Each type as a `cxx::Type`, in an array.
pub fn table(types: &Types, has_const: bool) -> TokenStream {
    let entries = (0..).map(TypeId).zip(&types.0).map(|(id, ty)| {
        let (name, rust) = (&ty.name, element_hint(types, id));
        let (size, align, slots) = (ty.size as usize, ty.align, types.pointers(id).len());
        let kind = kind(types, id, has_const);
        quote!(cxx::Type {
            name: #name, rust: #rust, size: #size, align: #align, slots: #slots,
            kind: cxx::Kind::#kind,
        })
    });
    quote!({
        use #Private::{Scalar, cxx};
        use ::core::option::Option::{None, Some};
        &[#(#entries),*]
    })
}

fn kind(types: &Types, id: TypeId, has_const: bool) -> TokenStream {
    let index = |id: &TypeId| id.0 as usize;
    match &types[id].kind {
        TypeKind::Opaque => quote!(Opaque),
        TypeKind::Pointer { pointee, mutable } => {
            let constness = match (mutable, has_const) {
                (_, false) => quote!(Unknown),
                (true, true) => quote!(Mutable),
                (false, true) => quote!(Const),
            };
            let pointee = index(pointee);
            quote!(Pointer(#pointee, cxx::Constness::#constness))
        }
        TypeKind::LocalPointer { pointee } => {
            let pointee = index(pointee);
            quote!(Local(#pointee))
        }
        TypeKind::Handle(texture::Kind::Texture) => quote!(Handle(cxx::Object::Texture)),
        TypeKind::Handle(texture::Kind::Surface) => quote!(Handle(cxx::Object::Surface)),
        TypeKind::Struct { .. } | TypeKind::Array { .. } if is_empty(types, id) => quote!(Empty),
        TypeKind::Array { element, len } => {
            let (element, len) = (index(element), *len as usize);
            quote!(Array(#element, #len))
        }
        TypeKind::Struct { fields } => {
            let pointers = types.pointers(id);
            let members = fields.iter().map(|field| {
                let (name, ty, offset) = (&field.name, index(&field.ty), field.offset as usize);
                let slot = pointers.partition_point(|(at, _)| *at < field.offset);
                let bits = match field.kind {
                    FieldKind::Bits { shift, width } => quote!(Some((#shift, #width))),
                    _ => quote!(None),
                };
                quote!(cxx::Member {
                    name: #name, ty: #ty, offset: #offset, slot: #slot, bits: #bits,
                })
            });
            quote!(Struct(&[#(#members),*]))
        }
        // A scalar that Rust lacks takes any bytes of its size, as a union does.
        _ if scalar(&types[id]).is_none() => quote!(Union),
        TypeKind::Union { .. } => quote!(Union),
        TypeKind::Enum { values, .. } => {
            let values = values.iter().map(|(name, value)| quote!((#name, #value)));
            quote!(Enum(&[#(#values),*]))
        }
        TypeKind::Bool => quote!(Scalar(Scalar::Bool)),
        TypeKind::Int { signed: true } => quote!(Scalar(Scalar::Signed)),
        TypeKind::Int { signed: false } => quote!(Scalar(Scalar::Unsigned)),
        TypeKind::Char => quote!(Scalar(Scalar::AnySign)),
        TypeKind::Signless => quote!(Scalar(Scalar::Signless)),
        TypeKind::Float => quote!(Scalar(Scalar::Float)),
        TypeKind::Half => quote!(Scalar(Scalar::Half)),
        TypeKind::BFloat16 => quote!(Scalar(Scalar::BFloat16)),
    }
}
