//! Asks the driver to unroll the short loops over a thread's own arrays, as nvcc does unasked.
//!
//! PoCL leaves them rolled, and so the arrays in memory. A loop along one row of such an array is
//! vectorised instead, which versions 5 and 6 do only when asked.

use rustc_hash::FxHashMap;

use super::placement::{counter_step, is_thread_local, step_of};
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
    let mut hints = Vec::new();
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
            let is_row = matches!(rounds, 4 | 8 | 16) && walks_a_row(m, &cfg, &defs, each);
            hints.push((each.header, if is_row { LoopHint::Row } else { LoopHint::Unroll }));
        }
    }
    hints.into_iter().for_each(|(header, hint)| m.blocks[header].hint = hint);
}

/// Whether it is straight code that carries only its counter, whose stores go from one element to the
/// next, and whose loads do that or stay in place.
fn walks_a_row(m: &Module, cfg: &Cfg, defs: &Defs<'_>, each: &Loop) -> bool {
    let (&[counter], &[_, _]) = (&m.blocks[each.header].params[..], cfg.body(each)) else {
        return false;
    };
    let first = counter_step(defs, counter).and_then(|step| m.constant_of(step));
    let mut steps = FxHashMap::from_iter([(counter, first)]);
    cfg.body(each).iter().flat_map(|&block| &m.blocks[block].insts).all(|inst| {
        let args: Vec<_> =
            inst.args.iter().map(|arg| *steps.get(arg).unwrap_or(&Some(0))).collect();
        steps.extend(inst.results.iter().map(|&result| (result, step_of(m, inst, &args))));
        let size = |data: Value| Some(m.ty(data).bytes().into());
        match inst.op {
            Op::Load(_) => args[0] == Some(0) || args[0] == size(inst.results[0]),
            Op::Store(_) => args[0] == size(inst.args[1]),
            Op::Builtin(ref name) => name == "GK_CONTRACTED" || name == "GK_FMA",
            _ => inst.op.is_pure(),
        }
    })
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
