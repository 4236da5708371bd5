//! Which local variables each thread needs a copy of, and which can stay where they are.

use rustc_hash::{FxHashMap, FxHashSet};

use super::regions::Regions;
use crate::analysis::{Cfg, Defs};
use crate::ir::*;

/// The pointers through which an instruction may touch private memory.
pub fn private_operands(m: &Module, inst: &Inst) -> impl Iterator<Item = Value> {
    let pointers = match inst.op {
        Op::Call(_) => &inst.args[..],
        _ if inst.op.is_access() => &inst.args[..1],
        _ => &[],
    };
    pointers.iter().copied().filter(|&pointer| m.ty(pointer) == Ty::Ptr(Space::Private))
}

/// The kernel's local variables, and those whose contents may have to outlast one run of a region.
pub fn of_kernel(m: &Module, cfg: &Cfg, regions: &Regions) -> (Vec<ObjectId>, Vec<ObjectId>) {
    let whole = Cfg::whole(m);
    let defs = Defs::new(m, &whole);
    let local = |inst: &Inst| match inst.op {
        Op::Address(object) if m.objects[object].kind == ObjectKind::Private => Some(object),
        _ => None,
    };
    let mut in_cycle = vec![false; regions.list.len()];
    for (from, region) in regions.list.iter().enumerate() {
        region
            .successors
            .iter()
            .filter(|&&to| to <= from)
            .for_each(|&to| in_cycle[to..=from].fill(true));
    }
    let mut users = m.objects.with(0);
    for (region, in_cycle) in regions.list.iter().zip(in_cycle) {
        let insts = region.blocks.iter().flat_map(|&block| &m.blocks[block].insts);
        let private = insts.flat_map(|inst| private_operands(m, inst));
        for object in defs.origins(private).into_iter().filter_map(local).collect::<FxHashSet<_>>()
        {
            users[object] += if in_cycle { 2 } else { 1 };
        }
    }
    let mut all: Vec<_> =
        cfg.order.iter().flat_map(|&block| &m.blocks[block].insts).filter_map(local).collect();
    all.sort_unstable();
    all.dedup();
    let lasting = all.iter().copied().filter(|&object| users[object] > 1).collect();
    (all, lasting)
}

/// The pointers that called functions make straight from their own variables, with the variable.
pub fn own_pointers(m: &Module) -> FxHashMap<Value, ObjectId> {
    let mut found = FxHashMap::default();
    for inst in m.functions.ids().skip(1).flat_map(|function| m.body_insts(function)) {
        let variable = match inst.op {
            Op::Address(object) => Some(object),
            Op::Offset { .. } => found.get(&inst.args[0]).copied(),
            _ => None,
        };
        found.extend(variable.map(|variable| (inst.results[0], variable)));
    }
    found
}

/// The variables of called functions whose pointers are used for more than their own accesses.
pub fn passed_on(m: &Module) -> FxHashSet<ObjectId> {
    let own = own_pointers(m);
    let mut passed = Vec::<Value>::new();
    for block in m.blocks.iter() {
        for inst in &block.insts {
            let is_plain = inst.op.is_access() || matches!(inst.op, Op::Offset { .. });
            passed.extend(&inst.args[usize::from(is_plain)..]);
        }
        passed.extend(block.term.operands());
    }
    passed.iter().filter_map(|value| own.get(value)).copied().collect()
}
