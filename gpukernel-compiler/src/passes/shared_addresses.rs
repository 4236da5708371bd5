//! Gives shared memory the 32-bit addresses that PTX has for it.
//!
//! On NVIDIA they are the hardware's. Elsewhere a pointer's low bits do not tell one array from
//! another, so each array whose address is taken gets a *window*: a range of made-up addresses.
//! An access then goes through the array's own pointer, whose bounds checked mode knows.
//!
//! Needs simplified IR. Guarantees that no `ToShared` or `FromShared` is left.

use std::collections::{BTreeMap, BTreeSet};

use gpukernel_abi::SiteKind;
use gpukernel_abi::convention::header;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Cfg, Defs};
use crate::ir::*;

/// Of each window's start. No swizzle of an address needs more.
const WINDOW_ALIGN: u64 = 1024;
/// On each side of a window, how far an address may stray and still belong to it.
const MARGIN: u64 = 1024;

/// What is known of a pointer whose address is taken.
struct Source {
    /// The arrays that it may point into.
    objects: BTreeSet<ObjectId>,
    /// If it is a plain element of one, each index on the way there, with its scale.
    steps: Option<Vec<(Value, u64)>>,
}

/// Where each window starts.
type Windows = BTreeMap<ObjectId, u64>;

pub fn run(m: &mut Module, map: &mut SourceMap) {
    if !m.insts().any(|inst| matches!(inst.op, Op::Cast(Cast::ToShared | Cast::FromShared))) {
        return;
    }
    let sources = sources(m);
    let windows = lay_out(m, sources.values().flat_map(|it| it.objects.clone()).collect());
    let extensions = m.insts().filter(|inst| inst.op == Op::Cast(Cast::Resize));
    let extended: FxHashSet<_> = extensions.map(|inst| inst.results[0]).collect();
    m.rewrite(|b, inst| {
        let Op::Cast(cast @ (Cast::ToShared | Cast::FromShared)) = inst.op else {
            return b.push(inst);
        };
        let (operand, is_ptx) = (inst.args[0], b.value(Op::HasPtxAddresses, &[], Ty::Bool));
        let result = b.either(is_ptx, |b, is_ptx| {
            let value = match (cast, is_ptx) {
                (Cast::ToShared, true) => {
                    let generic = b.cast(Cast::PtrToInt, operand, Ty::I64);
                    let address = b.builtin("gk_generic_to_shared", &[generic], Ty::I64);
                    b.resize(address, Ty::I32)
                }
                (Cast::ToShared, false) => address(b, &windows, &sources[&operand], operand),
                (_, true) => {
                    let address = b.resize(operand, Ty::I64);
                    generic_pointer(b, address)
                }
                _ if b.ty(operand) == Ty::I64 && !extended.contains(&operand) => {
                    any_pointer(b, &windows, operand)
                }
                _ => pointer(b, &windows, operand).unwrap_or_else(|| stray(b, map)),
            };
            [value][..].into()
        });
        b.define_all(&inst.results, &result);
    });
}

fn generic_pointer(b: &mut Builder<'_>, address: Value) -> Value {
    let (text, constraints) = ("cvta.shared.u64 %0, %1;".into(), vec!["=l".into(), "l".into()]);
    let asm = Asm { text, constraints, volatile: false, clobbers_memory: false };
    b.value(Op::Asm(Box::new(asm)), &[address], Ty::PTR)
}

fn sources(m: &Module) -> FxHashMap<Value, Source> {
    let cfg = Cfg::whole(m);
    let defs = Defs::new(m, &cfg);
    let shared = |inst: &Inst| match inst.op {
        Op::Address(object) if m.objects[object].kind.space() == Space::Shared => Some(object),
        _ => None,
    };
    let all = BTreeSet::from_iter(m.shared_objects());
    let source = |pointer: Value| {
        let origins = defs.origins([pointer]);
        let is_named = |inst: &&Inst| matches!(inst.op, Op::Address(_) | Op::PointerArgument(_));
        let objects = match origins.iter().all(is_named) {
            true => origins.into_iter().filter_map(shared).collect(),
            false => all.clone(),
        };
        Source { objects, steps: steps(&defs, pointer) }
    };
    let taken = m.insts().filter(|inst| inst.op == Op::Cast(Cast::ToShared));
    taken.map(|inst| (inst.args[0], source(inst.args[0]))).collect()
}

fn steps(defs: &Defs<'_>, mut pointer: Value) -> Option<Vec<(Value, u64)>> {
    let mut steps = Vec::new();
    loop {
        let inst = defs.inst(pointer)?;
        match inst.op {
            Op::Address(_) => return Some(steps),
            Op::Offset { scale, .. } => steps.push((inst.args[1], scale)),
            _ => return None,
        }
        pointer = inst.args[0];
    }
}

/// Dynamic memory comes last, since it has no known end.
fn lay_out(m: &mut Module, objects: BTreeSet<ObjectId>) -> Windows {
    let mut objects = Vec::from_iter(objects);
    objects.sort_by_key(|&id| m.objects[id].kind == ObjectKind::DynamicShared);
    let mut end = 0;
    let place = |id: ObjectId| {
        let object = &mut m.objects[id];
        // A pointer and its address then agree in their low bits, as far as that needs no padding.
        let align = 1 << (object.size | u64::from(REAL_SHARED_ALIGN)).trailing_zeros();
        object.align = object.align.max(align);
        let start = (end + MARGIN).next_multiple_of(WINDOW_ALIGN.max(object.align.into()));
        end = start + object.size + MARGIN;
        (id, start)
    };
    objects.into_iter().map(place).collect()
}

/// The address of `pointer` in the window of the nearest array.
fn address(b: &mut Builder<'_>, windows: &Windows, source: &Source, pointer: Value) -> Value {
    let (mut best, mut least) = (b.i64(0), b.i64(u64::MAX));
    for &object in &source.objects {
        let offset = offset_into(b, object, source, pointer);
        let address = b.int_by(IntOp::Add, offset, windows[&object]);
        if source.objects.len() == 1 {
            return b.resize(address, Ty::I32);
        }
        let distance = distance(b, object, offset);
        let is_nearer = b.compare(Cond::ULt, distance, least);
        (best, least) = (b.select(is_nearer, address, best), b.select(is_nearer, distance, least));
    }
    b.resize(best, Ty::I32)
}

fn offset_into(b: &mut Builder<'_>, object: ObjectId, source: &Source, pointer: Value) -> Value {
    let Some(steps) = &source.steps else {
        let start = b.address(object);
        let [at, start] = [pointer, start].map(|it| b.cast(Cast::PtrToInt, it, Ty::I64));
        return b.int(IntOp::Sub, at, start);
    };
    steps.iter().fold(b.i64(0), |sum, &(index, scale)| {
        let bytes = b.int_by(IntOp::Mul, index, scale);
        b.int(IntOp::Add, sum, bytes)
    })
}

/// How far `offset` is from the nearest byte of `object`.
fn distance(b: &mut Builder<'_>, object: ObjectId, offset: Value) -> Value {
    let size = if b.m.objects[object].kind == ObjectKind::DynamicShared {
        let bytes = b.value(Op::Argument(header::DYNAMIC_SHARED_BYTES), &[], Ty::I32);
        b.resize(bytes, Ty::I64)
    } else {
        b.i64(b.m.objects[object].size)
    };
    let (zero, last) = (b.i64(0), b.int_by(IntOp::Sub, size, 1));
    let (is_before, is_after) =
        (b.compare(Cond::SLt, offset, zero), b.compare(Cond::SLt, last, offset));
    let (short, excess) = (b.int(IntOp::Sub, zero, offset), b.int(IntOp::Sub, offset, last));
    let excess = b.select(is_after, excess, zero);
    b.select(is_before, short, excess)
}

/// `address` may have 64 bits, and then be a generic one, which NVIDIA's hardware happens to take too.
fn any_pointer(b: &mut Builder<'_>, windows: &Windows, address: Value) -> Value {
    let generic = b.cast(Cast::IntToPtr, address, Ty::PTR);
    let is_narrow = b.compare_to(Cond::ULe, address, u32::MAX.into());
    pointer(b, windows, address).map_or(generic, |inside| b.select(is_narrow, inside, generic))
}

/// `None` if there is no window.
fn pointer(b: &mut Builder<'_>, windows: &Windows, address: Value) -> Option<Value> {
    let mut in_order: Vec<_> = windows.iter().map(|(&object, &start)| (start, object)).collect();
    in_order.sort_unstable();
    let narrow = b.resize(address, Ty::I32);
    let mut found = None;
    for (start, object) in in_order {
        let (array, offset) = (b.address(object), b.int_by(IntOp::Sub, narrow, start));
        let inside = b.index(array, offset, 1);
        let is_earlier = b.compare_to(Cond::SLt, narrow, start - MARGIN);
        found = Some(found.map_or(inside, |earlier| b.select(is_earlier, earlier, inside)));
    }
    found
}

fn stray(b: &mut Builder<'_>, map: &mut SourceMap) -> Value {
    let claim = "a shared address comes from `__cvta_generic_to_shared` or `cvta.to.shared`";
    let site = map.site(SiteKind::Assert(claim.into()), b.loc);
    b.fault("gk_fault", site, &[]);
    b.constant(Ty::PTR, 0)
}
