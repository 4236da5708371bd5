//! Reads operations and the kinds of object.

use gpukernel_abi::Frames;

use super::scan::{Line, Scanned, alignment, id};
use crate::ir::*;

pub fn operation(line: &mut Line<'_>) -> Scanned<Op> {
    let mut op =
        line.word_as("an operation", |word| dotted(&word.split('.').collect::<Vec<_>>()))?;
    if let Op::Asm(asm) = &mut op {
        line.expect("(")?;
        asm.text = line.string()?;
        line.expect(",")?;
        asm.constraints = line.string()?.split_terminator(',').map(str::to_owned).collect();
        line.expect(")")?;
    }
    Ok(op)
}

fn dotted(parts: &[&str]) -> Option<Op> {
    Some(match *parts {
        ["copy"] => Op::Copy,
        ["fneg"] => Op::Negate,
        ["select"] => Op::Select,
        ["is_ptx"] => Op::IsPtx,
        ["has_ptx_addresses"] => Op::HasPtxAddresses,
        ["has_whole_products"] => Op::HasWholeProducts,
        ["lookup", kind] => Op::Texture(Named::from_name(kind)?),
        ["builtin", name] => Op::Builtin(name.to_owned().into()),
        ["effect", name] => Op::Effect(name.to_owned().into()),
        ["argument", offset] => Op::Argument(offset.parse().ok()?),
        ["pointer", slot] => Op::PointerArgument(slot.parse().ok()?),
        ["address", object] => Op::Address(id(object, 'o')?),
        ["offset", scale] => Op::Offset { scale: scale.parse().ok()?, len: None },
        ["offset", scale, len] => {
            Op::Offset { scale: scale.parse().ok()?, len: Some(len.parse().ok()?) }
        }
        ["in_space", space] => Op::InSpace(Space::from_name(space)?),
        ["load", ..] => Op::Load(mem(&parts[1..])?),
        ["store", ..] => Op::Store(mem(&parts[1..])?),
        ["atomic", op] => Op::Atomic(AtomicOp::from_name(op)?),
        ["fence", scope] => Op::Fence(Scope::from_name(scope)?),
        ["sync", sync] => Op::Sync(Sync::from_name(sync)?),
        ["await_writes"] => Op::Matrix(Matrix::AwaitWrites),
        ["rearrange", from, to] => {
            Op::Matrix(Matrix::Rearrange(Named::from_name(from)?, Named::from_name(to)?))
        }
        ["product", a, b] => {
            Op::Matrix(Matrix::Product(Named::from_name(a)?, Named::from_name(b)?))
        }
        ["quads", a, b, wide] => Op::Matrix(Matrix::Quads {
            a_by_rows: a.parse().ok()?,
            b_by_rows: b.parse().ok()?,
            wide: wide.parse().ok()?,
        }),
        ["simd", simd] => Op::Simd(Simd::from_name(simd)?),
        ["gate", gate] => Op::Gate(Gate::from_name(gate)?),
        ["call", callee] => Op::Call(id(callee, 'f')?),
        ["asm"] | ["asm", "volatile" | "memory"] | ["asm", "volatile", "memory"] => {
            Op::Asm(Box::new(Asm {
                text: String::new(),
                constraints: Vec::new(),
                volatile: parts.contains(&"volatile"),
                clobbers_memory: parts.contains(&"memory"),
            }))
        }
        [op, "fusable"] => Op::Float { op: FloatOp::from_name(op)?, fusable: true },
        [name] => IntOp::from_name(name)
            .map(Op::Int)
            .or(FloatOp::from_name(name).map(|op| Op::Float { op, fusable: false }))
            .or(Cond::from_name(name).map(Op::Compare))
            .or(FloatCond::from_name(name).map(Op::FloatCompare))
            .or(Cast::from_name(name).map(Op::Cast))
            .or(Special::from_name(name).map(Op::Special))?,
        _ => return None,
    })
}

fn mem(parts: &[&str]) -> Option<Mem> {
    match *parts {
        [align] => Some(Mem::aligned(alignment(align)?)),
        [align, "volatile"] => {
            Some(Mem { align: alignment(align)?, volatile: true, atomic: false })
        }
        [align, "atomic"] => Some(Mem { align: alignment(align)?, volatile: true, atomic: true }),
        _ => None,
    }
}

pub fn object_kind(word: &str) -> Option<ObjectKind> {
    Some(match word.split('.').collect::<Vec<_>>()[..] {
        ["private"] => ObjectKind::Private,
        ["parameter", offset] => ObjectKind::Parameter(offset.parse().ok()?),
        ["stack"] => ObjectKind::Stack,
        ["per_thread"] => ObjectKind::PerThread,
        ["shared"] => ObjectKind::Shared,
        ["dynamic_shared"] => ObjectKind::DynamicShared,
        ["exchange"] => ObjectKind::Exchange,
        ["staging"] => ObjectKind::Staging,
        ["variable", index] => ObjectKind::Variable(index.parse().ok()?),
        ["status"] => ObjectKind::Status,
        ["scratch"] => ObjectKind::Scratch,
        ["frames", per_block, per_thread, most_phases] => ObjectKind::Frames(Frames {
            per_block: per_block.parse().ok()?,
            per_thread: per_thread.parse().ok()?,
            most_phases: Some(most_phases.parse().ok()?).filter(|&most| most != 0),
        }),
        ["shadow", static_bytes, has_dynamic, granule, cell_bytes, per_thread] => {
            ObjectKind::Shadow(Shadow {
                static_bytes: static_bytes.parse().ok()?,
                has_dynamic: has_dynamic.parse().ok()?,
                granule: alignment(granule)?,
                cell_bytes: cell_bytes.parse().ok()?,
                per_thread: per_thread.parse().ok()?,
            })
        }
        ["heap"] => ObjectKind::Heap { allocates: true },
        ["heap_if_any"] => ObjectKind::Heap { allocates: false },
        _ => return None,
    })
}
