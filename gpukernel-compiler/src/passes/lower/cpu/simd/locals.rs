//! Threads use a region's local variables one after another. In a vector, each needs its own.

use rustc_hash::FxHashMap;

use crate::ir::*;

/// The most bytes that a thread's variables may have.
const MOST_BYTES: u64 = 2048;

/// Rewrites the addresses of variables in `blocks`. Returns false, with nothing changed, if a
/// pointer to one could come from elsewhere or outlast them.
///
/// Where it can, it interleaves the lanes' copies, so that one element of all is one vector.
pub fn give_each_lane_its_own(m: &mut Module, blocks: &[BlockId]) -> bool {
    let insts = || blocks.iter().flat_map(|&block| &m.blocks[block].insts);
    if insts().any(|inst| hides_pointer(m, inst)) {
        return false;
    }
    // Each pointer that comes straight from a variable, and the size of each variable's elements.
    let mut roots = FxHashMap::default();
    let mut elements = FxHashMap::<ObjectId, Vec<Option<u64>>>::default();
    for inst in insts() {
        let root = match inst.op {
            Op::Address(object) if m.objects[object].kind == ObjectKind::Private => Some(object),
            Op::Offset { .. } | Op::Copy => roots.get(&inst.args[0]).copied(),
            _ => None,
        };
        if let Some(object) = root {
            roots.insert(inst.results[0], object);
            elements.entry(object).or_default();
            continue;
        }
        for object in inst.args.iter().filter_map(|arg| roots.get(arg)) {
            elements.entry(*object).or_default().push(element_size(m, inst));
        }
    }
    let passed = blocks.iter().flat_map(|&block| m.blocks[block].term.operands());
    for object in passed.filter_map(|value| roots.get(&value)) {
        elements.entry(*object).or_default().push(None);
    }
    if elements.keys().map(|&object| m.objects[object].size).sum::<u64>() > MOST_BYTES {
        return false;
    }

    let mut copies = FxHashMap::default();
    let interleaved = |object: ObjectId| {
        let sizes = &elements[&object];
        sizes.first().copied().flatten().filter(|&size| sizes.iter().all(|it| *it == Some(size)))
    };
    for &block in blocks {
        m.rewrite_block(block, |b, mut inst| {
            let root = inst.results.first().and_then(|result| roots.get(result));
            match (&mut inst.op, root) {
                (Op::Address(_), Some(&object)) => {
                    let Object { size, align, .. } = b.m.objects[object];
                    let size = size.next_multiple_of(align.into());
                    let copy = || {
                        b.m.new_object(ObjectKind::Private, size * u64::from(LANES), align.max(64))
                    };
                    let copy = *copies.entry(object).or_insert_with(copy);
                    let (start, lane) =
                        (b.address(copy), b.value(Op::Simd(Simd::Ramp), &[], Ty::I32));
                    let own = b.index(start, lane, interleaved(object).unwrap_or(size));
                    return b.define(inst.results[0], own);
                }
                (Op::Offset { scale, .. }, Some(&object)) if interleaved(object).is_some() => {
                    *scale *= u64::from(LANES);
                }
                _ => {}
            }
            b.push(inst);
        });
    }
    true
}

/// Whether it stores a private pointer or makes a number of one, or gets one in such a way.
fn hides_pointer(m: &Module, inst: &Inst) -> bool {
    let any = |values: &[Value]| values.iter().any(|&value| m.ty(value) == Ty::Ptr(Space::Private));
    match inst.op {
        Op::Address(object) => m.objects[object].kind == ObjectKind::Stack,
        Op::Offset { .. } | Op::Copy | Op::Select | Op::Compare(_) => false,
        Op::Call(_) => any(&inst.results),
        _ if inst.op.is_access() => any(&inst.args[1..]) || any(&inst.results),
        _ => any(&inst.args) || any(&inst.results),
    }
}

/// That of an access which is aligned to its size.
fn element_size(m: &Module, inst: &Inst) -> Option<u64> {
    let (mem, data) = match inst.op {
        Op::Load(mem) => (mem, inst.results[0]),
        Op::Store(mem) => (mem, inst.args[1]),
        _ => return None,
    };
    let bytes = m.ty(data).bytes();
    (mem.align >= bytes).then_some(bytes.into())
}
