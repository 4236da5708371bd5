//! Makes many calls of a function with sync points into one call in a loop, so that inlining it
//! adds one copy. A lowering spends dozens of lines on each sync point, and the driver far more.
//!
//! ```text
//! a = f(x); b = f(a + 1); ...   =>   for (step = 0;; result = f(arg))
//!                                        switch (step) {
//!                                        case 0: arg = x; step = 1; break;
//!                                        case 1: a = result; arg = a + 1; step = 2; break;
//!                                        ...
//! ```
//!
//! Where all threads made each call together, they go round this loop together too. Elsewhere they
//! may meet in it from different calls. Barriers and masked operations do not care where threads
//! stand, but `__activemask` and volatile accesses do. So a module with those shares only calls
//! that a thread makes all or none of.
//!
//! Needs simplified and summarised IR without recursion, before `waits` and `spaces`.

use rustc_hash::FxHashSet;

use super::repair::{Lives, restore_dominance};
use super::steps::{Rolled, Run, roll};
use super::weight;
use crate::analysis::{Calls, Cfg};
use crate::ir::*;

/// What a function must be inlined for, where a lowering emulates warps.
pub const IN_KERNEL: Effects = Effects::SYNCS.union(Effects::VOLATILE);
/// The least weight that a loop must save.
const WORTHWHILE: usize = 1500;
/// A driver's time grows faster than the number of a loop's steps.
const MOST_STEPS: usize = 160;

pub fn run(m: &mut Module) {
    let asks_who = m.insts().any(|inst| inst.op == Op::Sync(Sync::ActiveMask));
    let keeps_order = asks_who || m.insts().any(|inst| inst.op.is_volatile());
    // What inlining each function adds, if it must be inlined.
    let mut weights = m.functions.with(0);
    for function in Calls::new(m).bottom_up() {
        // Each call starts a block, so that blocks can stand for calls.
        for block in m.body(function) {
            for index in (0..m.blocks[block].insts.len()).rev() {
                if m.blocks[block].insts[index].op.callee().is_some_and(|it| weights[it] > 0) {
                    m.split_block(block, index);
                }
            }
        }
        let mut done = FxHashSet::default();
        loop {
            let cfg = Cfg::of(m, [function]);
            let runs = runs(m, &cfg, &weights, keeps_order, &done);
            let Some(run) =
                runs.into_iter().find(|run| saving(m, &run.calls, &weights) >= WORTHWHILE)
            else {
                break;
            };
            if run.is_chain && wrap_barriers(m, &cfg, &run, &mut weights) {
                continue;
            }
            let lives = Lives::new(m, &cfg, &run.calls);
            let Rolled { preheader, callers } = roll(m, &cfg, &run, asks_who);
            done.extend(callers);
            restore_dominance(m, function, preheader, &lives);
        }
        if m.functions[function].effects.intersects(IN_KERNEL) {
            let weight =
                |inst: &Inst| weight(&inst.op) + inst.op.callee().map_or(0, |it| weights[it]);
            let loops = SYNC_WEIGHT * Cfg::of(m, [function]).loops.len();
            weights[function] =
                m.body_insts(function).map(weight).fold(loops, usize::saturating_add);
        }
    }
}

/// Makes each barrier between the calls of a chain a call too, so that it becomes a step of the
/// loop and the steps have no sync points of their own. Returns whether there was any.
fn wrap_barriers(
    m: &mut Module,
    cfg: &Cfg,
    chain: &Run,
    weights: &mut Table<FunctionId, usize>,
) -> bool {
    let (first, last) = (chain.calls[0], chain.calls[chain.calls.len() - 1]);
    let post_dominators = cfg.post_dominators(m);
    let later = std::iter::successors(Some(first), |&block| post_dominators[block]);
    let between = later.take_while(|&block| block != last);
    let mut wrapper = None;
    for block in between.filter(|&block| cfg.loop_of(block) == cfg.loop_of(first)) {
        for index in (0..m.blocks[block].insts.len()).rev() {
            if m.blocks[block].insts[index].op != Op::Sync(Sync::Barrier) {
                continue;
            }
            let wrapper = *wrapper.get_or_insert_with(|| {
                let (entry, loc) = (m.new_block(&[]), m.blocks[block].insts[index].loc);
                let mut b = Builder { m, block: entry, loc };
                b.sync(Sync::Barrier, &[]);
                b.terminate(Terminator::returning(&[]));
                weights.push(SYNC_WEIGHT);
                m.functions.push(Function {
                    effects: Effects::SYNCS,
                    ..Function::new(entry, String::new())
                })
            });
            // Nothing uses the result of a barrier.
            m.blocks[block].insts[index].results.clear();
            m.blocks[block].insts[index].op = Op::Call(wrapper);
            m.split_block(block, index);
        }
    }
    wrapper.is_some()
}

fn callee(m: &Module, block: BlockId) -> Option<FunctionId> {
    m.blocks[block].insts.first()?.op.callee()
}

/// The calls that may share a loop.
fn runs(
    m: &Module,
    cfg: &Cfg,
    weights: &Table<FunctionId, usize>,
    keeps_order: bool,
    done: &FxHashSet<BlockId>,
) -> Vec<Run> {
    let is_wanted = |block: &BlockId| {
        !done.contains(block) && callee(m, *block).is_some_and(|callee| weights[callee] > 0)
    };
    let calls: Vec<_> = cfg.order.iter().copied().filter(is_wanted).collect();
    if calls.is_empty() || !cfg.is_reducible(m) {
        return Vec::new();
    }
    let post_dominators = cfg.post_dominators(m);
    let always_together = |first: BlockId, second: BlockId| {
        let mut later = std::iter::successors(Some(first), |&block| post_dominators[block]);
        cfg.dominates(first, second) && later.any(|block| block == second)
    };
    let mut runs = Vec::<Run>::new();
    for call in calls {
        let last = |run: &Run| run.calls[run.calls.len() - 1];
        let fits = |run: &&mut Run| {
            run.calls.len() < MOST_STEPS
                && cfg.loop_of(last(run)) == cfg.loop_of(call)
                && (!keeps_order || always_together(last(run), call))
        };
        match runs.iter_mut().rev().find(fits) {
            Some(run) => {
                run.is_chain &= always_together(last(run), call);
                run.calls.push(call);
            }
            None => runs.push(Run { calls: vec![call], is_chain: true }),
        }
    }
    runs
}

fn saving(m: &Module, run: &[BlockId], weights: &Table<FunctionId, usize>) -> usize {
    let mut seen = FxHashSet::default();
    let repeated = run.iter().filter_map(|&block| callee(m, block)).filter(|&it| !seen.insert(it));
    // Each step of the loop costs as much as a sync point.
    repeated.map(|it| weights[it].saturating_sub(SYNC_WEIGHT)).fold(0, usize::saturating_add)
}
