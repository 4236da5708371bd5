//! Which values of `threadIdx.x` a loop over threads has to visit.
//!
//! A region often works only under `if (threadIdx.x == 0)`, `if (threadIdx.x < n)` or
//! `if (threadIdx.x % 32 == 0)`. Its loop then skips the other threads. The test itself stays, so
//! visiting too many does no harm, and each loop may run at least once.

use super::regions::Region;
use super::{Lowering, sync_at};
use crate::ir::*;

#[derive(Clone, Copy)]
pub struct Range {
    pub start: Value,
    pub end: Value,
    pub step: u64,
}

impl Range {
    pub fn below(b: &mut Builder<'_>, end: Value) -> Self {
        Self { start: b.i32(0), end, step: 1 }
    }
}

impl Lowering<'_> {
    /// `None` if the region gives threads nothing to do. `warps` is a mask of those with any due.
    pub(super) fn columns(&mut self, region: &Region, warps: Option<Value>) -> Option<Range> {
        if let Some(warps) = warps {
            let args = [warps, self.dims[0], self.threads];
            let start = self.b.builtin("gk_first_column", &args, Ty::I32);
            return Some(Range {
                start,
                end: self.b.builtin("gk_end_column", &args, Ty::I32),
                step: 1,
            });
        }
        let all = Range::below(&mut self.b, self.dims[0]);
        if region.successors.iter().any(|&next| self.takes_from_threads(&self.regions.list[next])) {
            return Some(all);
        }
        let working: Vec<_> =
            region.blocks.iter().copied().filter(|&block| self.works(region, block)).collect();
        let first = *working.first()?;
        let source = self.source;
        let guards = region
            .blocks
            .iter()
            .map(|&block| &source.blocks[block].term)
            .filter(|term| term.flow == Flow::Branch);
        for term in guards {
            let arm = |edge: &Edge| {
                self.cfg.predecessors[edge.target].len() == 1
                    && edge.target != region.head
                    && self.cfg.dominates(edge.target, first)
                    && working.iter().all(|&block| self.cfg.dominates(edge.target, block))
            };
            if let Some(range) = term
                .edges
                .iter()
                .position(arm)
                .and_then(|side| self.satisfying(term.args[0], side == 0, all))
            {
                return Some(range);
            }
        }
        Some(all)
    }

    fn takes_from_threads(&self, next: &Region) -> bool {
        !next.converged
            || sync_at(self.source, next.head).is_some_and(|(_, inst)| !inst.args.is_empty())
            || self.source.blocks[next.head]
                .params
                .iter()
                .any(|param| self.storage.values.contains_key(param))
    }

    fn works(&self, region: &Region, id: BlockId) -> bool {
        let block = &self.source.blocks[id];
        let fetched = if id == region.head { block.params.len() } else { 0 };
        block.insts.iter().any(|inst| inst.op.has_effect() && inst.op.sync().is_none())
            || block.defined().skip(fetched).any(|value| self.storage.values.contains_key(&value))
    }

    /// A part of `all` that holds every column for which `condition` is `holds`.
    fn satisfying(&mut self, condition: Value, holds: bool, all: Range) -> Option<Range> {
        let Inst { op: Op::Compare(cond), args, .. } = self.defs.inst(condition)? else {
            return None;
        };
        let (cond, x, y) = match (*cond, holds) {
            (cond, true) => (cond, args[0], args[1]),
            (Cond::Ne, false) => (Cond::Eq, args[0], args[1]),
            (Cond::ULe, false) => (Cond::ULt, args[1], args[0]),
            (Cond::SLe, false) => (Cond::SLt, args[1], args[0]),
            _ => return None,
        };
        let is_column = |value| {
            self.defs.inst(value).is_some_and(|inst| inst.op == Op::Special(Special::ThreadX))
        };
        let inst = self.defs.inst(x).filter(|_| self.uniformity.is_uniform(y))?;
        let b = &mut self.b;
        if is_column(x) && matches!(cond, Cond::Eq | Cond::ULt | Cond::SLt) {
            let inside = b.compare(Cond::ULt, y, all.end);
            if cond != Cond::Eq {
                return Some(Range { end: b.select(inside, y, all.end), ..all });
            }
            let start = b.select(inside, y, all.start);
            return Some(Range { start, end: start, step: 1 });
        }
        let by = b.m.constant_of(*inst.args.get(1)?)?;
        let step = match inst.op {
            Op::Int(IntOp::URem | IntOp::SRem) => by,
            Op::Int(IntOp::And) if (by + 1).is_power_of_two() => by + 1,
            _ => return None,
        };
        let is_multiple =
            cond == Cond::Eq && is_column(inst.args[0]) && b.m.constant_of(y) == Some(0);
        (is_multiple && (1..=1024).contains(&step)).then_some(Range { step, ..all })
    }
}
