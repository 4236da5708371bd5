//! Places a kernel's parameters in its argument block.

use gpukernel_abi::convention::header;
use gpukernel_abi::{Access, Diagnostic, Layout, PointerSlot, Signature, TypeId, TypeKind, Types};

use crate::ir::Handle;

/// The most bytes of parameters that CUDA allows a kernel.
const PARAMETER_LIMIT: u64 = 32_764;
const MAX_ALIGN: u32 = 16;

/// Every slot is [`Access::Write`], until an analysis of the kernel knows better.
pub fn layout(signature: &Signature, types: &Types, checked: bool) -> Result<Layout, Diagnostic> {
    let start = u64::from(header::SIZE);
    let mut end = start;
    let mut params = Vec::new();
    for param in &signature.params {
        let ty = &types[param.ty];
        let offset = end.next_multiple_of(ty.align.clamp(1, MAX_ALIGN).into());
        end = offset.saturating_add(ty.size);
        if end - start > PARAMETER_LIMIT {
            return Err(too_large(signature, end - start));
        }
        params.push(offset as u32);
    }

    let mut pointers = Vec::new();
    for (index, (param, &offset)) in signature.params.iter().zip(&params).enumerate() {
        let path = match param.name.as_str() {
            "" => format!("arg{index}"),
            name => name.to_owned(),
        };
        collect(types, param.ty, offset, &path, &mut pointers);
    }
    pointers.sort_by_key(|slot| slot.offset);

    let mut size = end.next_multiple_of(8) as u32;
    if checked {
        for slot in &mut pointers {
            (slot.length_offset, slot.before_offset) = (Some(size), Some(size + 8));
            size += 16;
        }
    }
    Ok(Layout { size, params, pointers, ..Layout::default() })
}

/// The handles of each parameter, by their offsets in the argument block.
pub fn handles(layout: &Layout, by_param: &[Vec<Handle>]) -> Vec<Handle> {
    let placed = by_param.iter().zip(&layout.params).flat_map(|(handles, start)| {
        handles.iter().map(move |it| Handle { offset: start + it.offset, ..it.clone() })
    });
    placed.collect()
}

/// Finds the same pointers as [`Types::pointers`], with their paths.
fn collect(types: &Types, ty: TypeId, offset: u32, path: &str, slots: &mut Vec<PointerSlot>) {
    match &types[ty].kind {
        TypeKind::Pointer { .. } => slots.push(PointerSlot {
            offset,
            path: path.to_owned(),
            access: Access::Write,
            length_offset: None,
            before_offset: None,
            only_followed: false,
        }),
        TypeKind::Array { element, len } => {
            let before = slots.len();
            for index in 0..*len {
                let at = offset + (index * types[*element].size) as u32;
                collect(types, *element, at, &format!("{path}[{index}]"), slots);
                if slots.len() == before {
                    break;
                }
            }
        }
        TypeKind::Struct { fields } => {
            for field in fields {
                let dot = if field.name.is_empty() { "" } else { "." };
                let path = format!("{path}{dot}{}", field.name);
                collect(types, field.ty, offset + field.offset as u32, &path, slots);
            }
        }
        _ => {}
    }
}

fn too_large(signature: &Signature, bytes: u64) -> Diagnostic {
    let message = format!(
        "the parameters of `{}` take at least {bytes} bytes, and CUDA allows {PARAMETER_LIMIT}",
        signature.name
    );
    Diagnostic {
        location: signature.location.clone(),
        ..Diagnostic::error(message).with_help("put the data in a buffer and pass a pointer to it")
    }
}
