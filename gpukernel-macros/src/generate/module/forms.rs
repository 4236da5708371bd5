//! Decides which Rust types a C++ type gets.
//!
//! In device memory a type needs its C++ layout and must accept any bits, so it is `DeviceCopy`. An
//! argument is written field by field, so it can have views, `bool`s and plain integers for
//! bit-fields, and needs no padding. One Rust type serves both uses whenever it can.

use gpukernel_abi::{Artifact, TypeId, TypeKind, Types};

use super::layout::{Layout, Part};

#[derive(Clone, Copy, Default)]
pub struct Form {
    /// It is an element of a buffer, a variable or a part of one, or has no other use.
    pub in_memory: bool,
    /// It is a parameter or a part of one.
    pub by_value: bool,
    /// As an argument it is the `DeviceCopy` type.
    pub copied: bool,
    pub has_pointers: bool,
    pub has_mutable_pointers: bool,
    pub has_union: bool,
    /// It holds textures or surfaces, and has a twin of the same name that holds integers.
    pub has_handles: bool,
}

impl Form {
    /// Whether its argument type has a lifetime.
    pub fn borrows(self) -> bool {
        self.has_pointers || self.has_handles
    }

    pub fn needs_memory_type(self) -> bool {
        self.in_memory || self.copied
    }

    pub fn needs_value_type(self) -> bool {
        self.by_value && !self.copied
    }
}

/// The types that a value is made of.
fn parts(types: &Types, id: TypeId) -> Vec<TypeId> {
    match &types[id].kind {
        TypeKind::Array { element, .. } => vec![*element],
        TypeKind::Struct { fields } | TypeKind::Union { fields } => {
            fields.iter().map(|field| field.ty).collect()
        }
        _ => Vec::new(),
    }
}

/// The struct that differs from this one only by having integers for its handles.
pub fn twin(types: &Types, id: TypeId) -> Option<TypeId> {
    fn has_handles(types: &Types, id: TypeId) -> bool {
        matches!(types[id].kind, TypeKind::Handle(_))
            || parts(types, id).iter().any(|&part| has_handles(types, part))
    }
    let outline = |id: TypeId| match &types[id].kind {
        TypeKind::Struct { fields } => Some(fields.iter().map(|it| (&it.name, it.offset))),
        _ => None,
    };
    let own = outline(id)?;
    types
        .0
        .iter()
        .find(|ty| matches!(ty.kind, TypeKind::Handle(_)))
        .filter(|_| has_handles(types, id))?;
    (0..id.0).map(TypeId).find(|&other| {
        types[other].name == types[id].name && outline(other).is_some_and(|it| it.eq(own.clone()))
    })
}

/// The form of every type, by index.
pub fn forms(artifact: &Artifact, layouts: &[Layout]) -> Vec<Form> {
    let types = &artifact.types;
    let ids = (0..types.0.len() as u32).map(TypeId);
    let at = |id: TypeId| id.0 as usize;
    let mut forms = vec![Form::default(); types.0.len()];

    let translated = artifact.kernels.iter().map(|kernel| &kernel.signature);
    let refused = artifact.refused.iter().map(|refusal| &refusal.signature);
    for param in translated.chain(refused).flat_map(|kernel| &kernel.params) {
        forms[at(param.ty)].by_value = true;
    }
    let declared = artifact.variables.iter().flat_map(|one| &one.declared);
    let pointees = types.0.iter().filter_map(|ty| match ty.kind {
        TypeKind::Pointer { pointee, .. } | TypeKind::LocalPointer { pointee } => Some(pointee),
        _ => None,
    });
    for id in declared.map(|(_, ty)| *ty).chain(pointees) {
        forms[at(id)].in_memory = true;
    }

    // A type's parts come before it, so uses spread downwards and contents upwards in one pass each.
    for id in ids.clone().rev() {
        let union = matches!(types[id].kind, TypeKind::Union { .. });
        if let Some(twin) = twin(types, id).filter(|_| forms[at(id)].by_value) {
            forms[at(twin)].by_value = true;
        }
        forms[at(id)].in_memory |= !forms[at(id)].by_value;
        let whole = forms[at(id)];
        for part in parts(types, id) {
            forms[at(part)].in_memory |= whole.in_memory || union;
            forms[at(part)].by_value |= whole.by_value && !union;
        }
    }
    for id in ids {
        let inner: Vec<_> = parts(types, id).iter().map(|&id| forms[at(id)]).collect();
        let layout = &layouts[at(id)];
        let natural = layout.parts.iter().all(|part| match part {
            Part::Member(member) => forms[at(member.ty)].copied,
            Part::Bytes { .. } | Part::Padding { .. } => false,
        });
        let form = &mut forms[at(id)];
        form.has_pointers = inner.iter().any(|part| part.has_pointers);
        form.has_mutable_pointers = inner.iter().any(|part| part.has_mutable_pointers);
        form.has_union = inner.iter().any(|part| part.has_union);
        form.has_handles = inner.iter().any(|part| part.has_handles);
        match types[id].kind {
            TypeKind::Handle(_) => form.has_handles = true,
            TypeKind::Pointer { mutable, .. } => {
                (form.has_pointers, form.has_mutable_pointers) = (true, mutable);
            }
            TypeKind::Union { .. } => {
                (form.has_pointers, form.has_mutable_pointers) = (false, false);
                (form.copied, form.has_union) = (true, true);
            }
            TypeKind::Struct { .. } => {
                let empty = layout.members.is_empty();
                form.copied = natural && !empty || form.in_memory && !form.has_pointers;
            }
            TypeKind::Array { .. } => form.copied = inner[0].copied,
            TypeKind::Bool | TypeKind::LocalPointer { .. } => {}
            _ => form.copied = true,
        }
    }
    forms
}
