//! Reads the kernel's parameters from the argument block and the pointer slots.
//!
//! A parameter that is only loaded from is read in place. Any other gets a private copy, rebuilt
//! by a prologue, because a write to a by-value argument is seen by other work-items on PoCL.
//!
//! Needs simplified IR. Guarantees that no `Parameter` object is left.

use gpukernel_abi::Layout;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::*;

/// Where a pointer into a parameter points, as offsets into the argument block.
#[derive(Clone, Copy)]
struct Place {
    object: ObjectId,
    start: u64,
    /// How much further a run-time index may take it.
    reach: Option<u64>,
    /// What the run-time part of the offset is a multiple of.
    step: u64,
}

/// With `checked`, a run-time index also needs the copy, whose bounds are then guarded.
pub fn run(m: &mut Module, layout: &Layout, checked: bool) {
    let (places, escaped) = trace(m);
    let mut copied = escaped.clone();
    let mut shifts = FxHashMap::<Value, Value>::default();
    m.rewrite(|b, inst| {
        let first = inst.args.first().and_then(|arg| places.get(arg));
        let Some(place) = first.filter(|place| !escaped.contains(&place.object)) else {
            return b.push(inst);
        };
        let shift = shifts.get(&inst.args[0]).copied();
        if let Op::Offset { scale, .. } = inst.op {
            let mut shift = shift.unwrap_or_else(|| b.i64(0));
            if b.m.constant_of(inst.args[1]).is_none() {
                let bytes = b.int_by(IntOp::MulNsw, inst.args[1], scale);
                shift = b.int(IntOp::AddNsw, shift, bytes);
            }
            shifts.insert(inst.results[0], shift);
            return b.push(inst);
        }
        let ty = b.ty(inst.results[0]);
        let lane = |lane| {
            let start = place.start.wrapping_add(lane * u64::from(ty.bytes()));
            read(b, layout, Place { start, ..*place }, shift, ty)
        };
        match (0..inst.results.len() as u64)
            .map(lane)
            .collect::<Option<Values>>()
            .filter(|_| !checked || place.step == 0)
        {
            Some(values) => b.define_all(&inst.results, &values),
            None => {
                copied.insert(place.object);
                b.push(inst);
            }
        }
    });
    for object in m.objects.ids() {
        if let ObjectKind::Parameter(offset) = m.objects[object].kind {
            if copied.contains(&object) {
                m.prepend(Module::ENTRY, |b| fill(b, layout, object, offset));
            }
            m.objects[object].kind = ObjectKind::Private;
        }
    }
}

/// The pointers into parameters, and the parameters that are used for more than loads.
fn trace(m: &Module) -> (FxHashMap<Value, Place>, FxHashSet<ObjectId>) {
    let mut places = FxHashMap::<Value, Place>::default();
    let mut escaped = FxHashSet::default();
    for block in m.blocks.iter() {
        for inst in &block.insts {
            let base = inst.args.first().and_then(|arg| places.get(arg)).copied();
            match (&inst.op, base) {
                (&Op::Address(object), _) => {
                    if let ObjectKind::Parameter(start) = m.objects[object].kind {
                        places.insert(
                            inst.results[0],
                            Place { object, start: start.into(), reach: Some(0), step: 0 },
                        );
                    }
                }
                (&Op::Offset { scale, len }, Some(mut place)) => {
                    if let Some(index) = m.constant_of(inst.args[1]) {
                        place.start = place.start.wrapping_add(index.wrapping_mul(scale));
                    } else {
                        let further = len
                            .and_then(|len| len.checked_sub(1))
                            .map(|last| u64::from(last) * scale);
                        place.reach =
                            place.reach.zip(further).map(|(reach, further)| reach + further);
                        place.step |= scale;
                    }
                    places.insert(inst.results[0], place);
                }
                (Op::Load(_), _) => {}
                _ => {
                    escaped.extend(inst.args.iter().filter_map(|arg| Some(places.get(arg)?.object)))
                }
            }
        }
        escaped.extend(block.term.operands().filter_map(|arg| Some(places.get(&arg)?.object)));
    }
    (places, escaped)
}

/// `None` if the bytes cannot be read in place.
fn read(
    b: &mut Builder<'_>,
    layout: &Layout,
    place: Place,
    shift: Option<Value>,
    ty: Ty,
) -> Option<Value> {
    let bytes = u64::from(ty.bytes());
    let Object { kind: ObjectKind::Parameter(base), size, .. } = b.m.objects[place.object] else {
        return None;
    };
    let whole = u64::from(base)..u64::from(base) + size;
    if !whole.contains(&place.start) || !(place.start | place.step).is_multiple_of(bytes) {
        return None;
    }
    let touched = place.reach.map_or(whole, |reach| place.start..place.start + reach + bytes);
    let slot = (0..).zip(&layout.pointers).find(|(_, slot)| {
        u64::from(slot.offset) < touched.end && touched.start < u64::from(slot.offset) + 8
    });
    let Some((index, slot)) = slot else {
        let shift = shift.filter(|_| place.step != 0);
        let held = if ty == Ty::PTR { Ty::I64 } else { ty };
        let value = b.value(Op::Argument(place.start as u32), shift.as_slice(), held);
        return Some(b.reinterpret(value, ty));
    };
    let within = place
        .start
        .checked_sub(slot.offset.into())
        .filter(|within| within + bytes <= 8 && place.step == 0)?;
    let pointer = b.value(Op::PointerArgument(index), &[], Ty::Ptr(Space::Global));
    if bytes == 8 {
        return Some(b.reinterpret(pointer, ty));
    }
    let address = b.reinterpret(pointer, Ty::I64);
    let piece = b.int_by(IntOp::LShr, address, 8 * within);
    let piece = b.resize(piece, Ty::int(ty.bits()));
    Some(b.reinterpret(piece, ty))
}

fn fill(b: &mut Builder<'_>, layout: &Layout, object: ObjectId, base: u32) {
    let Object { size, align, .. } = b.m.objects[object];
    let copy = b.address(object);
    let mut at = base;
    let end = base + size as u32;
    while at < end {
        let next = layout.pointers.iter().position(|slot| slot.offset >= at);
        let limit = next.map_or(end, |index| layout.pointers[index].offset.min(end));
        let value = match next {
            Some(index) if limit == at => {
                b.value(Op::PointerArgument(index as u32), &[], Ty::Ptr(Space::Global))
            }
            _ => {
                let bytes = 1 << (limit - at).min(4).ilog2().min(at.trailing_zeros());
                b.value(Op::Argument(at), &[], Ty::int(8 * bytes))
            }
        };
        let offset = u64::from(at - base);
        let field = b.offset(copy, offset);
        b.emit(Op::Store(Mem::aligned(align).at(offset)), &[field, value], &[]);
        at += b.ty(value).bytes();
    }
}
