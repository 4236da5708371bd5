//! Builds PTX's named barriers from words of shared memory, as `prelude/named_barriers.cl` says.
//!
//! One that waits for the whole block is an ordinary barrier, unless others may only arrive at it.
//! So are all, if a kernel's groups keep in step or never meet again.
//!
//! Needs them in the kernel alone. Guarantees that no `Gate` but the grid's is left.

use super::lower::{isolate_syncs, join_exits};
use crate::analysis::{Cfg, Defs, Group, Uniformity, invariants};
use crate::ir::*;
use crate::prelude::NAMED_BARRIER_BYTES;

/// What is known of a barrier before the kernel runs.
#[derive(Clone, Copy)]
struct Use {
    gate: Gate,
    number: Option<u64>,
    is_whole: bool,
}

impl Use {
    fn of(m: &Module, inst: &Inst) -> Option<Self> {
        match inst.op {
            Op::Gate(Gate::Grid) => None,
            Op::Gate(gate) => {
                let is_whole = m.constant_of(inst.args[1]) == Some(0);
                Some(Self { gate, number: m.constant_of(inst.args[0]), is_whole })
            }
            Op::Sync(sync) if sync.is_barrier() => {
                let gate = if sync == Sync::Count { Gate::Count } else { Gate::Wait };
                Some(Self { gate, number: Some(0), is_whole: true })
            }
            _ => None,
        }
    }

    fn may_meet(self, other: Self) -> bool {
        self.number.zip(other.number).is_none_or(|(a, b)| a == b)
    }
}

fn is_named(inst: &Inst) -> bool {
    matches!(inst.op, Op::Gate(gate) if gate != Gate::Grid)
}

pub fn run(m: &mut Module) {
    if !m.insts().any(is_named) {
        return;
    }
    let may_widen = may_widen(m);
    let uses: Vec<_> = m.insts().filter_map(|inst| Use::of(m, inst)).collect();
    // `__syncthreads` must go on ignoring threads that have exited, so it is taken for the partner
    // of an arrival only if that has no other.
    let is_awaited = |arrival: Use| {
        uses.iter().any(|it| it.gate != Gate::Arrive && !it.is_whole && it.may_meet(arrival))
    };
    let mut state = None;
    m.rewrite(|b, inst| {
        let Some(this) = Use::of(b.m, &inst) else {
            return b.push(inst);
        };
        let mut arrivals = uses.iter().filter(|it| it.gate == Gate::Arrive && it.may_meet(this));
        let is_plain = may_widen
            || this.is_whole && arrivals.all(|&it| this.number == Some(0) && is_awaited(it));
        let zero = b.i32(0);
        let [number, threads, vote] = match inst.args[..] {
            [number, threads, vote] => [number, threads, vote],
            _ => [zero, zero, inst.args.first().copied().unwrap_or(zero)],
        };
        let result = match this.gate {
            Gate::Wait if is_plain => b.sync(Sync::Barrier, &[]),
            Gate::Count if is_plain => b.sync(Sync::Count, &[vote]),
            gate => {
                let new = || b.m.new_object(ObjectKind::Shared, NAMED_BARRIER_BYTES.into(), 4);
                let state = *state.get_or_insert_with(new);
                emulate(b, gate, state, [number, threads, vote])
            }
        };
        b.define(inst.results[0], result);
    });
    if let Some(state) = state {
        m.prepend(Module::ENTRY, |b| {
            let args = [b.address(state), b.special(Special::Thread)];
            b.effect("gk_open_named_barriers", &args, &[]);
            b.sync(Sync::Barrier, &[]);
        });
    }
    super::simplify::run(m);
}

/// Whether each may wait for the whole block, which spares the kernel the scheduler. A thread's
/// partners must then be at their barrier of the same count, and nobody may be waiting for it.
fn may_widen(m: &Module) -> bool {
    let is_obstacle = |inst: &Inst| {
        matches!(inst.op, Op::Gate(Gate::Arrive | Gate::Count) | Op::Sync(Sync::Yield))
    };
    if m.insts().any(is_obstacle) {
        return false;
    }
    let mut m = m.clone();
    join_exits(&mut m);
    m.split_before(|op| matches!(op, Op::Gate(_)));
    isolate_syncs(&mut m);
    let cfg = Cfg::new(&m);
    let uniformity = Uniformity::new(&m, &cfg, Group::Block, &[]);
    let mut sites = Vec::new();
    for &block in &cfg.order {
        let Some(first) = m.blocks[block].insts.first() else {
            continue;
        };
        if Use::of(&m, first).is_some_and(|it| !it.is_whole) {
            sites.push(block);
        } else if is_barrier(first) && !uniformity.is_converged(block) {
            return false;
        }
    }
    sites.iter().all(|&site| uniformity.is_converged(site)) || groups_stay_apart(&m, &cfg, &sites)
}

fn is_barrier(inst: &Inst) -> bool {
    matches!(inst.op, Op::Gate(_) | Op::Sync(Sync::Barrier | Sync::Count))
}

/// Whether a thread, once it has reached one, waits at no barrier with another number.
fn groups_stay_apart(m: &Module, cfg: &Cfg, sites: &[BlockId]) -> bool {
    let defs = Defs::new(m, cfg);
    let numbers = sites.iter().map(|&site| m.blocks[site].insts[0].args[0]);
    let known = invariants(m, cfg, &defs, Module::ENTRY, numbers);
    let is_fixed = |number: Value, later: &[BlockId]| {
        defs.block(number).is_none_or(|home| !later.contains(&home))
            || known.iter().any(|inst| inst.results[0] == number)
    };
    sites.iter().all(|&site| {
        let (number, later) = (m.blocks[site].insts[0].args[0], m.reachable(site, |_| false));
        let insts = later.iter().flat_map(|&block| &m.blocks[block].insts);
        let is_own = |inst: &Inst| is_named(inst) && inst.args[0] == number;
        is_fixed(number, &later) && insts.filter(|inst| is_barrier(inst)).all(is_own)
    })
}

/// The first of a warp's lanes that have not exited arrives and waits for them all.
fn emulate(b: &mut Builder<'_>, gate: Gate, state: ObjectId, operands: [Value; 3]) -> Value {
    let [number, threads, vote] = operands;
    let (state, thread) = (b.address(state), b.special(Special::Thread));
    let (all, yes, no) = (b.i32(u32::MAX), b.i32(1), b.i32(0));
    if gate == Gate::Count {
        let votes = b.sync(Sync::Ballot, &[all, vote]);
        b.effect("gk_post_named_votes", &[state, thread, votes], &[]);
    }
    let (present, lane) = (b.sync(Sync::Ballot, &[all, yes]), b.special(Special::Lane));
    let own = b.int(IntOp::Shl, yes, lane);
    let before = b.int(IntOp::Sub, own, yes);
    let earlier = b.int(IntOp::And, present, before);
    let is_first = b.compare_to(Cond::Eq, earlier, 0);
    b.when(is_first, |b| {
        let (block, counts) =
            (b.thread_count(), b.constant(Ty::Bool, (gate == Gate::Count).into()));
        b.effect("gk_reach_named_barrier", &[state, thread, number, threads, block, counts], &[]);
        if gate == Gate::Arrive {
            return;
        }
        let (look, pause, after) =
            (b.m.new_block(&[Ty::I32]), b.m.new_block(&[]), b.m.new_block(&[]));
        let again = b.jump(look, &[no])[0];
        let waits = b.effect("gk_waits_at_named_barrier", &[state, thread, number], &[Ty::Bool])[0];
        b.end(Terminator::branch(waits, pause, after), pause);
        b.sync(Sync::Yield, &[again]);
        b.end(Terminator::jump(Edge::new(look, &[yes])), after);
    });
    b.sync(Sync::Warp, &[all]);
    match gate {
        Gate::Count => b.effect("gk_named_votes", &[state, thread], &[Ty::I32])[0],
        _ => no,
    }
}
