//! An artifact's types in the form that the checker reads, which the macro spells out as constants.

use gpukernel_abi::{Field, FieldKind, Type, TypeId, TypeKind, Types};

use crate::typed::cxx::{self, Constness, Kind, Member};
use crate::typed::generated::Scalar;

/// What one type's description borrows.
#[derive(Default)]
struct Parts<'a> {
    slots: usize,
    is_empty: bool,
    members: Vec<Member<'a>>,
    values: Vec<(&'a str, i128)>,
}

pub(super) fn with_types<R>(types: &Types, body: impl FnOnce(&[cxx::Type<'_>]) -> R) -> R {
    let mut all = Vec::new();
    for ty in &types.0 {
        all.push(parts(ty, &all));
    }
    let described = types.0.iter().zip(&all).map(|(ty, parts)| cxx::Type {
        name: &ty.name,
        rust: "",
        size: ty.size as usize,
        align: ty.align,
        slots: parts.slots,
        kind: kind(ty, parts),
    });
    body(&described.collect::<Vec<_>>())
}

/// `earlier` has every type that this one holds.
fn parts<'a>(ty: &'a Type, earlier: &[Parts<'a>]) -> Parts<'a> {
    let of = |id: TypeId| &earlier[id.0 as usize];
    let mut parts = Parts::default();
    match &ty.kind {
        TypeKind::Pointer { .. } => parts.slots = 1,
        &TypeKind::Array { element, len } => {
            parts.slots = of(element).slots.saturating_mul(len as usize);
            parts.is_empty = of(element).is_empty;
        }
        TypeKind::Struct { fields } => {
            let slots_before = |offset: u64| {
                let before = fields.iter().filter(|field| field.offset < offset);
                before.map(|field| of(field.ty).slots).fold(0, usize::saturating_add)
            };
            let member = |field: &'a Field| Member {
                name: &field.name,
                ty: field.ty.0 as usize,
                offset: field.offset as usize,
                slot: slots_before(field.offset),
                bits: match field.kind {
                    FieldKind::Bits { shift, width } => Some((shift, width)),
                    FieldKind::Member | FieldKind::Base => None,
                },
            };
            parts.slots = slots_before(u64::MAX);
            parts.is_empty = fields.iter().all(|field| of(field.ty).is_empty);
            parts.members = fields.iter().map(member).collect();
        }
        TypeKind::Enum { values, .. } => {
            parts.values = values.iter().map(|(name, value)| (&**name, *value)).collect();
        }
        _ => {}
    }
    parts
}

fn kind<'a>(ty: &Type, parts: &'a Parts<'a>) -> Kind<'a> {
    let is_integer = matches!(ty.size, 1 | 2 | 4 | 8 | 16);
    match ty.kind {
        TypeKind::Opaque => Kind::Opaque,
        TypeKind::Pointer { pointee, mutable } => {
            let constness = if mutable { Constness::Mutable } else { Constness::Const };
            Kind::Pointer(pointee.0 as usize, constness)
        }
        TypeKind::LocalPointer { pointee } => Kind::Local(pointee.0 as usize),
        TypeKind::Handle(kind) => Kind::Handle(kind),
        _ if parts.is_empty => Kind::Empty,
        TypeKind::Array { element, len } => Kind::Array(element.0 as usize, len as usize),
        TypeKind::Struct { .. } => Kind::Struct(&parts.members),
        TypeKind::Half => Kind::Scalar(Scalar::Half),
        TypeKind::BFloat16 => Kind::Scalar(Scalar::BFloat16),
        TypeKind::Float if matches!(ty.size, 4 | 8) => Kind::Scalar(Scalar::Float),
        // A scalar that Rust lacks takes any bytes of its size, as a union does.
        TypeKind::Union { .. } | TypeKind::Float => Kind::Union,
        _ if !is_integer => Kind::Union,
        TypeKind::Enum { .. } => Kind::Enum(&parts.values),
        TypeKind::Bool => Kind::Scalar(Scalar::Bool),
        TypeKind::Int { signed: true } => Kind::Scalar(Scalar::Signed),
        TypeKind::Int { signed: false } => Kind::Scalar(Scalar::Unsigned),
        TypeKind::Char => Kind::Scalar(Scalar::AnySign),
        TypeKind::Signless => Kind::Scalar(Scalar::Signless),
    }
}
