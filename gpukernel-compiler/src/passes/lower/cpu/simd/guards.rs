//! Tests of bounds in inner loops, which nearly always let all lanes through.
//!
//! Such a test compares numbers that rise evenly, so the first and the last lane can answer for all, in
//! scalars. What it guards then runs with no mask of its own.

use super::Twin;
use super::compute::Form;
use super::structure::Level;
use crate::ir::*;

/// An arm is emitted twice, and the masks of a longer one cost little beside its work.
const LONGEST_ARM: usize = 24;
/// How many levels of `&&` and `||` are looked through.
const DEPTH: usize = 6;

pub struct Guard {
    /// The node that is guarded, and the number of the edge that leads to it.
    pub arm: usize,
    pub edge: usize,
    /// A scalar. If it is true, every lane takes that edge.
    pub is_open: Value,
}

impl Twin<'_> {
    /// The guard that ends this node's block, whose instructions have been emitted.
    pub(super) fn guard(&mut self, level: &Level, index: usize) -> Option<Guard> {
        let (m, cfg, head) = (self.source.m, self.source.cfg, level.nodes[index].head);
        let term = &m.blocks[head].term;
        let depth = cfg.loops.iter().filter(|each| cfg.contains(each, head)).count();
        if !matches!(term.flow, Flow::Branch) || depth <= self.row.index.len() {
            return None;
        }
        let is_short_access = |&arm: &usize| {
            let node = &level.nodes[arm];
            let insts = &m.blocks[node.head].insts;
            node.inner.is_none()
                && node.entries == 1
                && self.shapes.is_partial(node.head)
                && level.children(arm).next().is_none()
                && matches!(node.next[..], [next] if next < level.nodes.len())
                && insts.len() <= LONGEST_ARM
                && insts.iter().any(|inst| inst.op.is_access())
        };
        let arm = level.children(index).find(is_short_access)?;
        let edge = term.successors().position(|target| target == level.nodes[arm].head)?;
        let is_open = self.surely(term.args[0], edge == 0, DEPTH)?;
        Some(Guard { arm, edge, is_open })
    }

    /// A scalar that is true only if `condition` is `wanted` in every lane.
    fn surely(&mut self, condition: Value, wanted: bool, depth: usize) -> Option<Value> {
        if let Form::Uniform(scalar) = self.form(condition) {
            return Some(if wanted { scalar } else { self.b.not(scalar) });
        }
        let (m, defs, depth) = (self.source.m, &self.source.defs, depth.checked_sub(1)?);
        let inst = defs.inst(condition).filter(|_| defs.block(condition) == Some(self.block))?;
        let constant = |index: usize| m.constant_of(inst.args[index]);
        let (is_and, other) = match inst.op {
            Op::Compare(cond) => return self.at_both_ends(cond, &inst.args, wanted),
            Op::Int(IntOp::Xor) if constant(1) == Some(1) => {
                return self.surely(inst.args[0], !wanted, depth);
            }
            Op::Int(IntOp::And) => (true, 1),
            Op::Int(IntOp::Or) => (false, 1),
            Op::Select if constant(2) == Some(0) => (true, 1),
            Op::Select if constant(1) == Some(1) => (false, 2),
            _ => return None,
        };
        let a = self.surely(inst.args[0], wanted, depth)?;
        let b = self.surely(inst.args[other], wanted, depth)?;
        Some(self.b.int(if is_and == wanted { IntOp::And } else { IntOp::Or }, a, b))
    }

    /// Whether neither side wraps, and the comparison is `wanted` in the first lane and in the last.
    fn at_both_ends(&mut self, cond: Cond, sides: &[Value], wanted: bool) -> Option<Value> {
        let in_order = match cond {
            Cond::SLt | Cond::SLe => Cond::SLe,
            Cond::ULt | Cond::ULe => Cond::ULe,
            Cond::Eq | Cond::Ne => return None,
        };
        let mut holds = self.b.constant(Ty::Bool, 1);
        let mut ends = Vec::new();
        for &side in sides {
            let stride = self.shapes.at(side, self.block).stride()?;
            let first = self.first(side);
            let first = self.number(first);
            let last = self.b.int_by(IntOp::Add, first, (stride * i64::from(LANES - 1)) as u64);
            if stride != 0 {
                let (low, high) = if stride > 0 { (first, last) } else { (last, first) };
                let is_unwrapped = self.b.compare(in_order, low, high);
                holds = self.b.int(IntOp::And, holds, is_unwrapped);
            }
            ends.push([first, last]);
        }
        for (&a, &b) in ends[0].iter().zip(&ends[1]) {
            let answer = self.b.compare(cond, a, b);
            let answer = if wanted { answer } else { self.b.not(answer) };
            holds = self.b.int(IntOp::And, holds, answer);
        }
        Some(holds)
    }
}
