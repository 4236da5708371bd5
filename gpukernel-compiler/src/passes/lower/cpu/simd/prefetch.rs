//! Asks for memory ahead of the accesses whose pattern a CPU does not foresee.
//!
//! A round of a grid-stride loop touches a short run of memory, and the next round one far away. A
//! block touches a short run in each of its rows, which the next blocks continue after a pause.

use rustc_hash::FxHashMap;

use super::Twin;
use super::compute::wrapping;
use crate::ir::*;
use crate::passes::lower::cpu::placement::counter_step;

/// How far ahead, in rounds or in blocks.
const AHEAD: u64 = 3;
/// No more of the values behind an address are looked at.
const MOST_VALUES: usize = 96;

/// What moves an address on.
#[derive(Clone, Copy)]
enum Motion {
    /// The counters of the loop with this header.
    Rounds(BlockId),
    Blocks(u64),
}

impl Twin<'_> {
    /// For an access to neighbours. A wrong guess only wastes time.
    pub(super) fn prefetch(&mut self, pointer: Value) {
        let (source, row) = (self.source, self.row);
        if source.m.ty(pointer) != Ty::Ptr(Space::Global) {
            return;
        }
        let around =
            source.cfg.loops.iter().rev().filter(|each| source.cfg.contains(each, row.header));
        let headers: Vec<_> = match source.cfg.loop_of(self.block).filter(|&it| it != row.header) {
            None => around.skip(row.index.len()).map(|each| each.header).collect(),
            // A window that slides in an inner loop has mostly been read by the threads before.
            Some(_) if self.is_full() => Vec::new(),
            // Where threads have parted, as at the edge of a grid, every loop is an inner one.
            Some(inner) => vec![inner],
        };
        let mut rounds = headers.into_iter().map(Motion::Rounds);
        let in_rounds =
            rounds.find_map(|motion| self.moved(pointer, motion, &mut FxHashMap::default()));
        // A block with a loop touches more, and takes longer.
        let blocks = Motion::Blocks(if in_rounds.is_some() { 1 } else { AHEAD });
        for later in
            in_rounds.into_iter().chain(self.moved(pointer, blocks, &mut FxHashMap::default()))
        {
            let address = self.number(later);
            self.b.emit(Op::Simd(Simd::Prefetch), &[address], &[]);
        }
    }

    fn arithmetic(&self, value: Value) -> Option<&Inst> {
        let inst = self.source.defs.inst(value)?;
        let is_plain = matches!(
            inst.op,
            Op::Copy | Op::Offset { .. } | Op::Int(_) | Op::Cast(Cast::Resize | Cast::SignExtend)
        );
        (is_plain && !self.shapes.is_outlived(value, self.block)).then_some(inst)
    }

    /// The first lane of `value` some rounds or blocks later, unless that is the same.
    fn moved(
        &mut self,
        value: Value,
        motion: Motion,
        seen: &mut FxHashMap<Value, Option<Value>>,
    ) -> Option<Value> {
        if let Some(&known) = seen.get(&value) {
            return known;
        }
        if seen.len() == MOST_VALUES {
            return None;
        }
        seen.insert(value, None);
        let defs = &self.source.defs;
        let later = match (motion, defs.inst(value)) {
            (Motion::Blocks(ahead), Some(Inst { op: Op::Special(Special::BlockX), .. })) => {
                Some(self.b.int_by(IntOp::Add, value, ahead))
            }
            (Motion::Rounds(header), None) if defs.block(value) == Some(header) => {
                // A step from later in the round may not be known yet.
                let is_ready = |&step: &Value| {
                    defs.block(step).is_none_or(|it| self.source.cfg.dominates(it, self.row.before))
                };
                counter_step(defs, value).filter(is_ready).map(|step| {
                    let step = self.first(step);
                    let distance = self.b.int_by(IntOp::Mul, step, AHEAD);
                    let counter = self.first(value);
                    self.b.int(IntOp::Add, counter, distance)
                })
            }
            _ => self.arithmetic(value).cloned().and_then(|inst| {
                let moved: Vec<_> =
                    inst.args.iter().map(|&arg| self.moved(arg, motion, seen)).collect();
                moved.iter().any(Option::is_some).then(|| {
                    let args = inst.args.iter().zip(moved);
                    let args: Values =
                        args.map(|(&arg, it)| it.unwrap_or_else(|| self.first(arg))).collect();
                    self.b.value(wrapping(&inst.op), &args, self.source.m.ty(value))
                })
            }),
        };
        seen.insert(value, later);
        later
    }
}
