//! Asks the driver to unroll the short loops over a thread's own arrays, as nvcc does unasked.
//!
//! PoCL leaves them rolled, and so the arrays in memory.

use rustc_hash::FxHashMap;

use super::placement::{counter_step, is_thread_local};
use crate::analysis::{Cfg, Defs, Loop};
use crate::ir::*;

/// The most instructions that one loop may have once it is unrolled, and that all may gain.
const LARGEST: u64 = 1200;
const GROWTH: u64 = 4000;

pub fn run(m: &mut Module) {
    let cfg = Cfg::new(m);
    let defs = Defs::new(m, &cfg);
    // What unrolling has added to the loop with each header.
    let mut added = FxHashMap::<BlockId, u64>::default();
    let mut budget = GROWTH;
    for each in cfg.loops.iter().rev() {
        let body = cfg.body(each);
        let size = |block: &BlockId| {
            m.blocks[*block].insts.len() as u64 + added.get(block).copied().unwrap_or(0)
        };
        let size: u64 = body.iter().map(size).sum();
        if m.blocks[each.header].hint == LoopHint::None
            && let Some(rounds) = rounds(m, &defs, each)
            && size.saturating_mul(rounds) <= LARGEST.min(budget)
            && is_thread_local(m, body)
        {
            budget -= size * rounds;
            added.insert(each.header, size * (rounds - 1));
        }
    }
    added.into_keys().for_each(|header| m.blocks[header].hint = LoopHint::Unroll);
}

/// At most how often a loop runs whose counter goes up from one constant to another.
fn rounds(m: &Module, defs: &Defs<'_>, each: &Loop) -> Option<u64> {
    let header = &m.blocks[each.header];
    let Inst { op: Op::Compare(_), args, .. } = defs.inst(*header.term.args.first()?)? else {
        return None;
    };
    let counter = Some(args[0]).filter(|it| header.params.contains(it))?;
    let start = defs.incoming(counter).into_iter().find_map(|it| m.signed_constant_of(it))?;
    let step = m.signed_constant_of(counter_step(defs, counter)?)?;
    let span = m.signed_constant_of(args[1])?.checked_sub(start)?;
    (span > 0 && step > 0).then(|| span.unsigned_abs().div_ceil(step.unsigned_abs()))
}
