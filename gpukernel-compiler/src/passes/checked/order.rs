//! What puts two threads' accesses to shared memory in order, and which accesses need no order.
//!
//! Barriers and warp operations are counted exactly. A *handshake* is any other way of waiting: a
//! flag, a lock, a named barrier for some warps, an arrive/wait barrier. What it orders depends on
//! its data, so all is taken to be in order between warps that have had a part in one since the
//! last barrier.

use rustc_hash::{FxHashMap, FxHashSet};

use super::places::Targets;
use crate::analysis::{Cfg, Defs};
use crate::capabilities::PORTABLE;
use crate::ir::*;
use crate::passes::calls::summarise;
use crate::passes::{machine, simplify, waits};
use crate::prelude::shadow::{ACQUIRES, ATOMIC, PLAIN, RELEASES, VOLATILE};

/// A volatile variable of at most this size is a flag, which threads are meant to race for.
const FLAG_BYTES: u64 = 8;
/// How many steps of two addresses' computations are compared.
const DEPTH: u32 = 8;

/// What an instruction does to the order.
pub enum Event {
    Barrier,
    /// Of the lanes in a mask, if that is known.
    Meeting(Option<Value>),
    WholeMeeting,
    /// A named barrier that not all threads wait at, with its number.
    Gate(Value),
    /// PTX that we cannot follow.
    Unknown,
}

pub struct Order {
    /// Whether a thread may wait in a loop for another.
    spins: bool,
    has_fences: bool,
    has_arrivals: bool,
    used: FxHashSet<Value>,
    /// The results of the plain loads that only spare or prepare an atomic on the same place.
    peeks: FxHashSet<Value>,
}

/// `atomicCAS` has fences that the source does not.
fn is_written_fence(inst: &Inst) -> bool {
    matches!(inst.op, Op::Fence(scope) if scope != Scope::Widest)
}

impl Order {
    pub fn new(m: &Module, cfg: &Cfg, defs: &Defs<'_>) -> Self {
        Self {
            spins: has_spin(m.clone()),
            has_fences: m.insts().any(is_written_fence),
            has_arrivals: m.insts().any(|inst| inst.op == Op::Gate(Gate::Arrive)),
            used: m.blocks.iter().flat_map(Block::operands).collect(),
            peeks: peeks(m, cfg, defs),
        }
    }

    /// The kind of an access that may be to shared memory.
    pub fn kind(&self, m: &Module, access: &Inst, targets: &Targets) -> u32 {
        let is_flag = |&id: &ObjectId| {
            m.objects[id].kind == ObjectKind::Shared && m.objects[id].size <= FLAG_BYTES
        };
        let (Op::Load(mem) | Op::Store(mem)) = access.op else {
            return ATOMIC;
        };
        let signals = mem.volatile && (self.spins || targets.shared.iter().all(is_flag));
        if mem.atomic || signals || access.results.iter().any(|it| self.peeks.contains(it)) {
            ATOMIC
        } else if mem.volatile {
            VOLATILE
        } else {
            PLAIN
        }
    }

    pub fn event(&self, m: &Module, inst: &Inst) -> Option<Event> {
        Some(match &inst.op {
            Op::Sync(sync) if sync.is_barrier() => Event::Barrier,
            Op::Sync(sync) => Event::Meeting(sync.takes_mask().then(|| inst.args[0])),
            Op::Matrix(_) => Event::WholeMeeting,
            // The shadow starts anew after it.
            Op::Gate(Gate::Grid) => return None,
            Op::Gate(_) if !self.has_arrivals && m.constant_of(inst.args[1]) == Some(0) => {
                Event::Barrier
            }
            Op::Gate(_) => Event::Gate(inst.args[0]),
            Op::Asm(asm) if ["[", "bar", "fence"].iter().any(|it| asm.text.contains(it)) => {
                Event::Unknown
            }
            Op::Asm(asm) if asm.text.contains(".sync") => Event::Meeting(None),
            _ => return None,
        })
    }

    /// The parts that an instruction may have in a handshake. Without a wait or a fence, atomics
    /// only compute, and a fence alone tells a thread nothing of the others.
    pub fn handshake(&self, inst: &Inst) -> u32 {
        let observes = inst.op.is_volatile() || matches!(inst.op, Op::Atomic(_));
        if is_written_fence(inst) {
            return RELEASES | if self.spins { ACQUIRES } else { 0 };
        } else if !observes {
            return 0;
        }
        let releases = self.spins && inst.op.is_write();
        let acquires =
            (self.spins || self.has_fences) && inst.results.iter().any(|it| self.used.contains(it));
        (if releases { RELEASES } else { 0 }) | if acquires { ACQUIRES } else { 0 }
    }
}

/// A compare-and-swap's retry loop is no wait, but is known for one only in its plainest form.
fn has_spin(mut m: Module) -> bool {
    machine::run(&mut m, PORTABLE.machine);
    let equalities = m.insts().filter(|inst| inst.op == Op::Compare(Cond::Eq));
    let equalities: FxHashMap<_, _> =
        equalities.map(|it| (it.results[0], it.args.clone())).collect();
    // `atomicCAS` gives `old == expected ? expected : old`.
    m.rewrite(|b, inst| match (&inst.op, &inst.args[..]) {
        (Op::Select, &[test, expected, old])
            if equalities.get(&test).is_some_and(|sides| sides[..] == [old, expected]) =>
        {
            b.define(inst.results[0], old);
        }
        _ => b.push(inst),
    });
    simplify::run(&mut m);
    summarise::run(&mut m);
    waits::has_spin(&m)
}

/// Such as the first guess of a compare-and-swap loop, or the test in `if (x > best) atomicMax(&best, x)`.
fn peeks(m: &Module, cfg: &Cfg, defs: &Defs<'_>) -> FxHashSet<Value> {
    use AtomicOp::*;
    let located = || {
        let insts = |&block| m.blocks[block].insts.iter().map(move |inst| (block, inst));
        cfg.order.iter().flat_map(insts).enumerate()
    };
    let can_be_spared = |op: &Op| {
        matches!(op, Op::Atomic(CompareSwap | SMin | SMax | UMin | UMax | FMin | FMax | And | Or))
    };
    let atomics: Vec<_> = located().filter(|(_, (_, inst))| can_be_spared(&inst.op)).collect();
    let loads = located().filter(|(_, (_, inst))| matches!(inst.op, Op::Load(_)));
    let peeks = loads.filter(|&(position, (block, load))| {
        atomics.iter().any(|&(later, (home, atomic))| {
            position < later
                && cfg.owner[block] == cfg.owner[home]
                && cfg.dominates(block, home)
                && is_same(defs, load.args[0], atomic.args[0], DEPTH)
        })
    });
    peeks.map(|(_, (_, load))| load.results[0]).collect()
}

fn is_same(defs: &Defs<'_>, a: Value, b: Value, depth: u32) -> bool {
    let are_alike = |(x, y): (&Inst, &Inst)| {
        (x.op == y.op && x.op.is_pure() && x.results.len() == 1)
            && x.args.iter().zip(&y.args).all(|(&x, &y)| is_same(defs, x, y, depth - 1))
    };
    a == b || (depth > 0 && defs.inst(a).zip(defs.inst(b)).is_some_and(are_alike))
}
