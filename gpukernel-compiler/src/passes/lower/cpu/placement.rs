//! Which control flow stays inside a loop over threads, though all threads take it alike.
//!
//! A loop around the threads walks memory in the order that a GPU does, and its rounds overlap. One
//! inside them keeps its values in registers.

use rustc_hash::FxHashMap;

use super::{sync_at, variables};
use crate::analysis::{Cfg, Defs, Group, Loop, Uniformity};
use crate::ir::*;

/// With more arms than this, a loop for each costs the driver more than it gains.
const LONG_SWITCH: usize = 32;
/// An address that moves no more bytes than this in a round stays in lines that are cached.
const SHORT_STEP: u64 = 16;

/// The uniformity that the lowering acts on.
pub fn analyse(m: &Module, cfg: &Cfg) -> Uniformity {
    let exits = |each: &Loop| {
        let leaves = |block: &&BlockId| {
            m.blocks[**block].term.successors().any(|next| !cfg.contains(each, next))
        };
        cfg.body(each).iter().filter(leaves).copied().collect::<Vec<_>>()
    };
    let local = cfg.loops.iter().filter(|each| is_thread_local(m, cfg.body(each)));
    let mut apart: Vec<_> = local.flat_map(exits).chain(long_switches(m, cfg)).collect();
    let uniformity = Uniformity::new(m, cfg, Group::Block, &apart);

    let (defs, before) = (Defs::new(m, cfg), apart.len());
    let slides = |each: &&Loop| {
        uniformity.is_converged(each.header) && slides(m, cfg, &defs, &uniformity, each)
    };
    apart.extend(cfg.loops.iter().filter(slides).flat_map(exits));
    if apart.len() == before { uniformity } else { Uniformity::new(m, cfg, Group::Block, &apart) }
}

/// Whether a loop works on a thread's own arrays. Inside the loop over threads, those can be shared
/// by all threads in turn, or held in registers.
pub fn is_thread_local(m: &Module, blocks: &[BlockId]) -> bool {
    let insts = || blocks.iter().flat_map(|&block| &m.blocks[block].insts);
    insts().all(|inst| inst.op.sync().is_none())
        && insts().any(|inst| variables::private_operands(m, inst).next().is_some())
}

/// Whether each thread reads memory of its own choice, and only what is near: shared memory, or a
/// window that slides along global memory.
fn slides(m: &Module, cfg: &Cfg, defs: &Defs<'_>, uniformity: &Uniformity, each: &Loop) -> bool {
    let insts = || cfg.body(each).iter().flat_map(|&block| &m.blocks[block].insts);
    let own = || insts().filter(|inst| inst.op.is_access() && !uniformity.is_uniform(inst.args[0]));
    if own().next().is_none() || insts().any(|inst| inst.op.sync().is_some()) {
        return false;
    }
    // The most that each value of the loop moves in one round, where that is known.
    let mut steps = FxHashMap::<Value, Option<u64>>::default();
    for &id in cfg.body(each) {
        for &param in &m.blocks[id].params {
            let step = counter_step(defs, param).and_then(|it| m.signed_constant_of(it));
            steps.insert(param, step.map(i64::unsigned_abs));
        }
        for inst in &m.blocks[id].insts {
            let args = inst.args.iter().map(|arg| steps.get(arg).copied().unwrap_or(Some(0)));
            let step = step_of(m, inst, &args.collect::<Vec<_>>());
            steps.extend(inst.results.iter().map(|&result| (result, step)));
        }
    }
    own().all(|inst| {
        let step = steps.get(&inst.args[0]).copied().unwrap_or(Some(0));
        m.ty(inst.args[0]) == Ty::Ptr(Space::Shared) || step.is_some_and(|it| it <= SHORT_STEP)
    })
}

/// The most that a result moves in one round, from how far the operands do.
pub fn step_of(m: &Module, inst: &Inst, args: &[Option<u64>]) -> Option<u64> {
    use IntOp::*;
    match inst.op {
        _ if args.iter().all(|&step| step == Some(0)) => Some(0),
        Op::Copy | Op::Cast(Cast::Resize | Cast::SignExtend) => args[0],
        Op::Select => Some(args[1]?.max(args[2]?)),
        Op::Int(Add | AddNsw | Sub | SubNsw) => args[0]?.checked_add(args[1]?),
        Op::Int(Mul | MulNsw) => args[0]?.checked_mul(m.constant_of(inst.args[1])?),
        Op::Offset { scale, .. } => args[1]?.checked_mul(scale)?.checked_add(args[0]?),
        _ => None,
    }
}

/// What each round adds to a loop's parameter, if it is a counter of integers.
pub fn counter_step(defs: &Defs<'_>, param: Value) -> Option<Value> {
    let step = |next: Value| match defs.inst(next)? {
        Inst { op: Op::Int(IntOp::Add | IntOp::AddNsw), args, .. } => match args[..] {
            [x, step] | [step, x] if x == param => Some(step),
            _ => None,
        },
        _ => None,
    };
    defs.incoming(param).into_iter().find_map(step)
}

/// The switches whose arms share one loop over threads.
fn long_switches(m: &Module, cfg: &Cfg) -> Vec<BlockId> {
    let is_long = |&block: &BlockId| {
        m.blocks[block].hint == LoopHint::Compact && m.blocks[block].term.edges.len() > LONG_SWITCH
    };
    let mut found: Vec<_> = cfg.order.iter().copied().filter(is_long).collect();
    if !found.is_empty() {
        let joins = cfg.post_dominators(m);
        found.retain(|&block| {
            let arms = m.reachable(block, |next| Some(next) == joins[block]);
            arms.iter().all(|&arm| sync_at(m, arm).is_none())
        });
    }
    found
}
