//! How a `#[repr(C)]` type reproduces the bytes of a C++ struct or union.

use gpukernel_abi::{Field, FieldKind, TypeId, TypeKind, Types};
use proc_macro2::Ident;

use super::scopes::Names;
use crate::generate::describe;

/// A member that has data, with those of base classes and anonymous structs taken in.
#[derive(Clone)]
pub struct Member {
    pub ident: Ident,
    pub name: String,
    pub ty: TypeId,
    pub offset: u64,
    /// The shift and the width of a bit-field.
    pub bits: Option<(u8, u8)>,
}

pub enum Part {
    Member(Member),
    /// Bit-fields, or members that a Rust type cannot hold where C++ has them.
    Bytes {
        offset: u64,
        len: u64,
    },
    Padding {
        len: u64,
    },
}

#[derive(Default)]
pub struct Layout {
    pub members: Vec<Member>,
    pub parts: Vec<Part>,
    pub packed: bool,
    /// What `repr(align)` must say, if the fields do not align the type enough.
    pub raised: Option<u64>,
    align: u64,
    /// It is or contains a `repr(align)` type, which Rust does not allow in a packed one.
    rigid: bool,
}

/// The layout of every type, by index.
pub fn layouts(types: &Types) -> Vec<Layout> {
    let mut done: Vec<Layout> = Vec::new();
    for ty in &types.0 {
        let (size, align) = (ty.size, u64::from(ty.align));
        done.push(match &ty.kind {
            TypeKind::Struct { fields } => record(types, &done, fields, (size, align), false),
            TypeKind::Union { fields } => record(types, &done, fields, (size, align), true),
            TypeKind::Array { element, .. } => Layout {
                align: done[element.0 as usize].align,
                rigid: done[element.0 as usize].rigid,
                ..Layout::default()
            },
            kind => Layout {
                align: match describe::scalar(ty).is_some() {
                    true => size,
                    false if matches!(kind, TypeKind::Pointer { .. } | TypeKind::Handle(_)) => size,
                    false => 1,
                },
                ..Layout::default()
            },
        });
    }
    done
}

fn record(
    types: &Types,
    done: &[Layout],
    fields: &[Field],
    (size, align): (u64, u64),
    union: bool,
) -> Layout {
    let members = members(types, fields, union);
    let of = |member: &Member| &done[member.ty.0 as usize];
    let whole = || members.iter().filter(|member| member.bits.is_none());
    let packed = whole().any(|member| (member.offset | size) % of(member).align != 0);

    let mut layout = Layout { packed, align: 1, ..Layout::default() };
    let mut end = 0;
    for (index, member) in members.iter().enumerate() {
        let next = members.get(index + 1).filter(|_| !union);
        let room = next.map_or(size, |next| next.offset) - member.offset;
        let own_size = types[member.ty].size;
        if member.bits.is_none() && own_size <= room && !(packed && of(member).rigid) {
            let align = if packed { 1 } else { of(member).align };
            if !union && u64::next_multiple_of(end, align) < member.offset {
                let len = member.offset - end;
                layout.parts.push(Part::Padding { len });
            }
            layout.parts.push(Part::Member(member.clone()));
            layout.align = layout.align.max(align);
            layout.rigid |= of(member).rigid;
            end = end.max(member.offset + own_size);
        } else if !union {
            let bits = member.bits.map(|(shift, width)| u64::from(shift + width));
            let last = member.offset + bits.map_or(own_size.min(room), |bits| bits.div_ceil(8));
            match layout.parts.last_mut() {
                Some(Part::Bytes { offset, len }) => *len = last - *offset,
                _ => layout.parts.push(Part::Bytes { offset: end, len: last - end }),
            }
            end = last;
        }
    }
    if !packed && align > layout.align && size % align == 0 {
        (layout.raised, layout.align, layout.rigid) = (Some(align), align, true);
    }
    if union {
        layout.parts.push(Part::Bytes { offset: 0, len: size });
    } else if end.next_multiple_of(layout.align) < size {
        layout.parts.push(Part::Padding { len: size - end });
    }
    Layout { members, ..layout }
}

/// By ascending offset. A member keeps its name, and those that it hides are numbered.
fn members(types: &Types, fields: &[Field], union: bool) -> Vec<Member> {
    let mut pending: std::collections::VecDeque<_> = fields.iter().map(|f| (f, 0)).collect();
    let (mut members, mut names) = (Vec::new(), Names::default());
    while let Some((field, base)) = pending.pop_front() {
        let offset = base + field.offset;
        let bits = match field.kind {
            FieldKind::Bits { shift, width } => Some((shift, width)),
            _ => None,
        };
        match &types[field.ty].kind {
            _ if describe::is_empty(types, field.ty) || types[field.ty].size == 0 => {}
            TypeKind::Struct { fields } if field.name.is_empty() && !union => {
                pending.extend(fields.iter().map(|field| (field, offset)));
            }
            _ => {
                let name = match field.name.as_str() {
                    "" => "anonymous",
                    name => name,
                };
                members.push(Member {
                    ident: names.claim(name),
                    name: name.to_owned(),
                    ty: field.ty,
                    offset,
                    bits,
                });
            }
        }
    }
    members.sort_by_key(|member| (member.offset, member.bits));
    members
}
