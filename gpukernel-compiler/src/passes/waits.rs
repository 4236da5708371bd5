//! Makes two kinds of waiting explicit, which CUDA code leaves to NVIDIA's hardware.
//!
//! - Older code exchanges data within a warp through volatile memory alone. A `Converge` before
//!   each such access keeps the lanes in step.
//! - A loop whose exit depends on an atomic or volatile read may be waiting for a thread that has
//!   not run yet. It gets a `Yield` on its back edge.
//!
//! Needs simplified IR before `spaces`, with no sync point or volatile access in a called function.
//! It may leave a `Yield` in one.

use rustc_hash::FxHashSet;

use crate::analysis::{Cfg, Defs, Loop, SpaceSet, Spaces};
use crate::ir::*;

#[derive(Clone, Copy, PartialEq)]
enum Latch {
    Converge,
    Yield,
    /// The loop changes nothing and waits on shared memory, so only its own block can end it.
    IdleYield,
}

struct Survey<'a> {
    m: &'a Module,
    cfg: &'a Cfg,
    defs: Defs<'a>,
    spaces: Spaces,
}

/// Whether it may see what another thread writes meanwhile.
fn observes(m: &Module, inst: &Inst) -> bool {
    m.effects(&inst.op).contains(Effects::OBSERVES)
}

/// Whether any loop may be waiting for another thread. Needs summarised IR.
pub fn has_spin(m: &Module) -> bool {
    let cfg = Cfg::whole(m);
    let survey = Survey::new(m, &cfg);
    cfg.loops.iter().any(|each| survey.spin(each).is_some())
}

pub fn run(m: &mut Module) {
    if !m.insts().any(|inst| observes(m, inst) || inst.op.is_volatile()) {
        return;
    }
    let cfg = Cfg::whole(m);
    let survey = Survey::new(m, &cfg);
    let mut latches: Vec<_> = cfg.loops.iter().map(|each| survey.spin(each)).collect();
    let mut exchanges = survey.exchanges();
    for (each, _) in
        cfg.loops.iter().zip(&latches).filter(|(_, latch)| **latch == Some(Latch::IdleYield))
    {
        exchanges.retain(|&(block, _)| !cfg.contains(each, block));
    }
    // Lanes that skip an access must not run ahead into the next iteration.
    for (each, latch) in cfg.loops.iter().zip(&mut latches) {
        let exchanges = exchanges.iter().any(|&(block, _)| cfg.contains(each, block));
        *latch = latch.or(exchanges.then_some(Latch::Converge));
    }
    let mut reads = m.functions.with(false);
    for function in m.functions.ids() {
        reads[function] = m.body_insts(function).any(|inst| observes(m, inst));
    }

    for &(block, index) in exchanges.iter().rev() {
        let (results, loc) = ([m.new_value(Ty::I32)][..].into(), m.blocks[block].insts[index].loc);
        m.blocks[block].insts.insert(
            index,
            Inst { op: Op::Sync(Sync::Converge), args: Values::new(), results, loc },
        );
    }
    for &block in cfg.order.iter().filter(|&&block| cfg.owner[block].is_some_and(|it| reads[it])) {
        for index in 0..m.blocks[block].term.edges.len() {
            if cfg.is_irreducible(block, m.blocks[block].term.edges[index].target) {
                yield_on_edge(m, block, index);
            }
        }
    }
    for (each, latch) in cfg.loops.iter().zip(latches) {
        if let Some(latch) = latch {
            insert_latch(m, &cfg, each, latch);
        }
    }
}

/// Lets the other threads run whenever one takes edge `index` of `block`.
pub fn yield_on_edge(m: &mut Module, block: BlockId, index: usize) {
    let middle = m.split_edge(block, index);
    let mut b = Builder::new(m, middle);
    let busy = b.i32(0);
    b.sync(Sync::Yield, &[busy]);
}

fn insert_latch(m: &mut Module, cfg: &Cfg, each: &Loop, kind: Latch) {
    let mut insts = cfg.body(each).iter().flat_map(|&block| &m.blocks[block].insts);
    let loc = insts
        .find(|inst| observes(m, inst) || inst.op.is_volatile())
        .map(|inst| inst.loc)
        .unwrap_or_default();
    let latch = m.gather_edges(&each.latches, each.header);
    let mut again = m.constant(Ty::I32, 0);
    if kind == Latch::IdleYield {
        again = m.new_value(Ty::I32);
        m.blocks[each.header].params.push(again);
        for block in m.blocks.ids() {
            let passed = m.constant(Ty::I32, (block == latch).into());
            let edges = m.blocks[block].term.edges.iter_mut();
            edges.filter(|edge| edge.target == each.header).for_each(|edge| edge.args.push(passed));
        }
    }
    let mut b = Builder { m, block: latch, loc };
    match kind {
        Latch::Converge => b.sync(Sync::Converge, &[]),
        _ => b.sync(Sync::Yield, &[again]),
    };
}

impl<'a> Survey<'a> {
    fn new(m: &'a Module, cfg: &'a Cfg) -> Self {
        let defs = Defs::new(m, cfg);
        Self { m, cfg, spaces: Spaces::new(m, cfg, &defs), defs }
    }

    fn reaches(&self, access: &Inst, space: Space) -> bool {
        self.spaces.0[access.args[0]].contains(space)
    }

    fn insts(&self, each: &'a Loop) -> impl Iterator<Item = &'a Inst> + use<'a> {
        let m = self.m;
        self.cfg.body(each).iter().flat_map(|&block| &m.blocks[block].insts)
    }

    /// The volatile accesses that need a `Converge`. A run of loads needs only one.
    fn exchanges(&self) -> Vec<(BlockId, usize)> {
        // With fences, volatile global memory carries a protocol that does not rest on warps.
        let global = |writes: bool| {
            let mut volatile = self.m.insts().filter(|inst| inst.op.is_volatile());
            volatile.any(|inst| self.reaches(inst, Space::Global) && inst.op.is_write() == writes)
        };
        let in_global = global(true)
            && global(false)
            && !self.m.insts().any(|inst| matches!(inst.op, Op::Fence(_)));
        let mut found = Vec::new();
        for &block in &self.cfg.order {
            let mut in_step = false;
            for (index, inst) in self.m.blocks[block].insts.iter().enumerate() {
                let counts = inst.op.is_volatile()
                    && (self.reaches(inst, Space::Shared)
                        || (in_global && self.reaches(inst, Space::Global)));
                if counts && (inst.op.is_write() || !in_step) {
                    found.push((block, index));
                }
                in_step = !inst.op.is_write() && (in_step || counts);
            }
        }
        found
    }

    fn spin(&self, each: &'a Loop) -> Option<Latch> {
        let body = self.cfg.body(each).iter().copied();
        let mut always = body
            .filter(|&block| each.latches.iter().all(|&latch| self.cfg.dominates(block, latch)));
        let has_barrier = |block: BlockId| {
            let waits_for_all =
                |op: &Op| *op == Op::Gate(Gate::Grid) || op.sync().is_some_and(Sync::is_barrier);
            self.m.blocks[block].insts.iter().any(|inst| waits_for_all(&inst.op))
        };
        if !self.insts(each).any(|inst| observes(self.m, inst))
            || always.any(|block| has_barrier(block) || self.retries_swap(each, block))
            || !self.exit_is_observed(each)
        {
            return None;
        }
        let is_idle = |inst: &Inst| {
            let shared = || self.spaces.0[inst.args[0]] == SpaceSet::of(Space::Shared);
            match inst.op {
                Op::Load(_) | Op::Atomic(AtomicOp::CompareSwap) => shared(),
                Op::Atomic(AtomicOp::Add | AtomicOp::Or) => {
                    shared() && self.m.constant_of(inst.args[1]) == Some(0)
                }
                Op::Atomic(AtomicOp::Exchange) => {
                    shared() && self.m.constant_of(inst.args[1]).is_some()
                }
                Op::Fence(_) => true,
                _ => inst.op.is_pure() || inst.op.only_watches(),
            }
        };
        let idle = self.m.blocks[each.header].params.is_empty() && self.insts(each).all(is_idle);
        Some(if idle { Latch::IdleYield } else { Latch::Yield })
    }

    /// Whether leaving the loop may depend on what it reads from other threads.
    fn exit_is_observed(&self, each: &'a Loop) -> bool {
        let body = self.cfg.body(each);
        let conditions = |block: &BlockId| self.m.blocks[*block].term.args.clone();
        let leaves = |block: &&BlockId| {
            self.m.blocks[**block].term.successors().any(|next| !self.cfg.contains(each, next))
        };
        let calls = |effect: Effects| {
            let mut callees = self.insts(each).filter_map(|inst| inst.op.callee());
            callees.any(|callee| self.m.functions[callee].effects.contains(effect))
        };
        // Such a call is a way out of the loop whose condition cannot be seen from here.
        if calls(Effects::EXITS) {
            return true;
        }
        let fenced = calls(Effects::OBSERVES)
            || self.insts(each).any(|inst| matches!(inst.op, Op::Fence(_)));
        let is_conditional =
            |block: &BlockId| !each.latches.iter().all(|&latch| self.cfg.dominates(*block, latch));
        let mut work: Vec<_> = body.iter().filter(leaves).flat_map(conditions).collect();
        let mut follows_branches =
            each.latches.len() > 1 || body.iter().filter(leaves).any(is_conditional);
        let mut seen = FxHashSet::default();
        let mut followed = false;
        loop {
            if follows_branches && !std::mem::replace(&mut followed, true) {
                work.extend(body.iter().flat_map(conditions));
            }
            let Some(value) = work.pop() else {
                return false;
            };
            let home = self.defs.block(value).filter(|&home| self.cfg.contains(each, home));
            if home.is_none() || !seen.insert(value) {
                continue;
            }
            match self.defs.inst(value) {
                Some(inst) if observes(self.m, inst) => return true,
                Some(Inst { op: op @ Op::Call(_), .. }) if !self.m.effects(op).is_pure() => {
                    return true;
                }
                Some(inst)
                    if matches!(inst.op, Op::Load(_))
                        && (fenced || self.reaches(inst, Space::Private)) =>
                {
                    return true;
                }
                Some(inst) => work.extend(&inst.args),
                None => {
                    follows_branches |= home != Some(each.header);
                    work.extend(self.defs.incoming(value));
                }
            }
        }
    }

    /// Whether `block` stays in the loop only if a compare-and-swap failed that expected the cell's
    /// latest value. Such a loop ends by itself when no other thread runs.
    fn retries_swap(&self, each: &Loop, block: BlockId) -> bool {
        let term = &self.m.blocks[block].term;
        let stays: Vec<_> = term.successors().map(|next| self.cfg.contains(each, next)).collect();
        term.flow == Flow::Branch
            && stays[0] != stays[1]
            && self.implies_failure(each, term.args[0], stays[0])
    }

    fn implies_failure(&self, each: &Loop, condition: Value, holds: bool) -> bool {
        let Some(Inst { op, args, .. }) = self.defs.inst(condition) else {
            return false;
        };
        let constant = |index: usize| self.m.constant_of(args[index]);
        let either = |x: usize, y: usize| {
            [x, y].iter().any(|&index| self.implies_failure(each, args[index], holds))
        };
        match (op, holds) {
            (Op::Int(IntOp::Xor), _) if constant(1) == Some(1) => {
                self.implies_failure(each, args[0], !holds)
            }
            (Op::Int(IntOp::And), true) | (Op::Int(IntOp::Or), false) => either(0, 1),
            (Op::Select, true) if constant(2) == Some(0) => either(0, 1),
            (Op::Select, false) if constant(1) == Some(1) => either(0, 2),
            (Op::Compare(Cond::Ne), true)
            | (Op::Compare(Cond::Eq) | Op::FloatCompare(FloatCond::Eq), false) => {
                let (x, y) = (self.uncast(args[0]), self.uncast(args[1]));
                self.is_fresh_swap(each, x, y) || self.is_fresh_swap(each, y, x)
            }
            _ => false,
        }
    }

    fn is_fresh_swap(&self, each: &Loop, old: Value, expected: Value) -> bool {
        let Some(swap) =
            self.defs.inst(old).filter(|inst| inst.op == Op::Atomic(AtomicOp::CompareSwap))
        else {
            return false;
        };
        let reloaded = self
            .defs
            .inst(expected)
            .is_some_and(|inst| matches!(inst.op, Op::Load(_)) && inst.args[0] == swap.args[0]);
        let carried =
            self.defs.incoming(expected).into_iter().any(|passed| self.uncast(passed) == old);
        let inside = self.defs.block(expected).is_some_and(|home| self.cfg.contains(each, home));
        self.uncast(swap.args[1]) == expected && inside && (reloaded || carried)
    }

    fn uncast(&self, mut value: Value) -> Value {
        while let Some(Inst {
            op: Op::Cast(Cast::Bits | Cast::Resize | Cast::SignExtend),
            args,
            ..
        }) = self.defs.inst(value)
        {
            value = args[0];
        }
        value
    }
}
