//! The handles of textures and surfaces among a kernel's parameters. C++ has them as integers, so
//! only their typedefs tell them.

use gpukernel_abi::texture::Kind;
use gpukernel_abi::{Kernel, TypeId, TypeKind, Types};

use super::{Node, names};
use crate::ir::Handle;

/// More than CUDA's parameters have room for.
const MOST_BYTES: u64 = 1 << 15;

/// Those of a value of type `ty`, by their offsets in it. A union travels as plain bytes.
pub fn find(ty: Option<Node<'_>>, path: &str) -> Vec<Handle> {
    let kind = names::layers(ty).find_map(|layer| match layer.name().as_str() {
        "cudaTextureObject_t" | "CUtexObject" => Some(Kind::Texture),
        "cudaSurfaceObject_t" | "CUsurfObject" => Some(Kind::Surface),
        _ => None,
    });
    let size = |node: Node<'_>| node.bytes("size").unwrap_or(0);
    let Some(node) = names::bare(ty).filter(|&node| (8..MOST_BYTES).contains(&size(node))) else {
        return Vec::new();
    };
    let moved = |handle: Handle, by: u64| Handle { offset: handle.offset + by as u32, ..handle };
    match (kind, node.tag()) {
        (Some(kind), _) if node.class() == "DIBasicType" && size(node) == 8 => {
            vec![Handle { kind, offset: 0, path: path.to_owned() }]
        }
        (_, "array_type") => {
            let (inner, len) =
                (find(node.child("baseType"), ""), names::dimensions(node).iter().product());
            let element = |index: u64| {
                inner.iter().map(move |handle| {
                    let path = format!("{path}[{index}]{}", handle.path);
                    moved(Handle { path, ..*handle }, index * (size(node) / len))
                })
            };
            (0..len).flat_map(element).collect()
        }
        (_, "structure_type" | "class_type") => {
            let is_data = |part: &Node<'_>| {
                matches!(part.tag(), "member" | "inheritance")
                    && !["StaticMember", "Virtual", "BitField"].iter().any(|it| part.has_flag(it))
            };
            let member = |member: Node<'_>| {
                let (name, offset) = (member.name(), member.bytes("offset").unwrap_or(0));
                let dot = if name.is_empty() { "" } else { "." };
                let inner = find(member.child("baseType"), &format!("{path}{dot}{name}"));
                inner.into_iter().map(move |handle| moved(handle, offset))
            };
            node.children("elements").filter(is_data).flat_map(member).collect()
        }
        _ => Vec::new(),
    }
}

/// Gives the parameters of a kernel that uses textures types of their own, which have
/// [`TypeKind::Handle`]s. `declared` has those of each parameter. Other kernels keep the integers.
pub fn retype(types: &mut Types, kernel: &mut Kernel, declared: &[Vec<Handle>]) {
    if !kernel.programs.iter().any(|program| program.needs.textures) {
        return;
    }
    let offsets = kernel.signature.params.iter_mut().zip(&kernel.layout.params);
    for ((param, &offset), declared) in offsets.zip(declared) {
        // A template's argument has lost its typedef, but its use tells.
        let is_integer = types[param.ty].kind == TypeKind::Int { signed: false };
        let used = kernel.layout.textures.iter().find(|slot| slot.handle == offset);
        let used = used.filter(|_| is_integer && types[param.ty].size == 8).map(|slot| slot.kind);
        let at = |offset: u64| {
            let handle = declared.iter().find(|handle| u64::from(handle.offset) == offset);
            used.or(handle.map(|handle| handle.kind))
        };
        if used.is_some() || !declared.is_empty() {
            param.ty = with_handles(types, param.ty, 0, &at);
        }
    }
}

fn with_handles(
    types: &mut Types,
    id: TypeId,
    offset: u64,
    at: &impl Fn(u64) -> Option<Kind>,
) -> TypeId {
    let mut ty = types[id].clone();
    match (&mut ty.kind, at(offset)) {
        (TypeKind::Int { .. }, Some(kind)) => {
            let name =
                if kind == Kind::Texture { "cudaTextureObject_t" } else { "cudaSurfaceObject_t" };
            (ty.name, ty.kind) = (name.to_owned(), TypeKind::Handle(kind));
        }
        (&mut TypeKind::Array { element, len: len @ 1.. }, _) => {
            let changed = with_handles(types, element, offset, at);
            if changed != element {
                ty = super::types::array_of(types, changed, len);
            }
        }
        (TypeKind::Struct { fields }, _) => {
            for field in fields {
                field.ty = with_handles(types, field.ty, offset + field.offset, at);
            }
        }
        _ => {}
    }
    if ty == types[id] {
        return id;
    }
    let known = types.0.iter().position(|known| *known == ty);
    TypeId(known.unwrap_or_else(|| {
        types.0.push(ty);
        types.0.len() - 1
    }) as u32)
}
