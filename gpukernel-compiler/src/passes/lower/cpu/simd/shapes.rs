//! How each value changes from lane to lane, and where lanes part.
//!
//! This is finer than [`Uniformity`](crate::analysis::Uniformity): it speaks only of the lanes that
//! are on, so a counter under a condition on which they differ is still uniform.

use rustc_hash::{FxHashMap, FxHashSet};

use super::structure::Level;
use super::{Row, Source};
use crate::ir::*;

/// A larger stride is not worth knowing, and could overflow.
const LARGEST_STRIDE: u64 = 1 << 24;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Each lane has `stride` more than the one before, in wrapping arithmetic. With `is_exact`, a
    /// signed number does not wrap if all lanes are on.
    Linear {
        stride: i64,
        is_exact: bool,
    },
    Varying,
}

impl Shape {
    pub const UNIFORM: Self = Self::Linear { stride: 0, is_exact: true };

    fn linear(stride: Option<i64>, is_exact: bool) -> Self {
        match stride {
            Some(0) => Self::UNIFORM,
            Some(stride) if stride.unsigned_abs() <= LARGEST_STRIDE => {
                Self::Linear { stride, is_exact }
            }
            _ => Self::Varying,
        }
    }

    pub fn stride(self) -> Option<i64> {
        if let Self::Linear { stride, .. } = self { Some(stride) } else { None }
    }

    pub fn is_exact(self) -> bool {
        matches!(self, Self::Linear { is_exact: true, .. })
    }

    fn or(self, other: Self) -> Self {
        let stride = self.stride().filter(|_| self.stride() == other.stride());
        Self::linear(stride, self.is_exact() && other.is_exact())
    }
}

pub struct Shapes<'a> {
    source: &'a Source<'a>,
    pub body: &'a Level,
    /// A value from outside the loop has none, and is uniform.
    shapes: FxHashMap<Value, Shape>,
    /// The nodes that only some of their dominator's lanes may reach.
    partial: FxHashSet<BlockId>,
    /// The nodes that lanes may reach by different edges, or at different times.
    mixed: FxHashSet<BlockId>,
    /// The loops that lanes may leave at different times.
    pub ragged: Vec<&'a Level>,
    changed: bool,
}

impl<'a> Shapes<'a> {
    pub fn new(source: &'a Source<'a>, level: &'a Level, row: &Row) -> Self {
        let (shapes, partial, mixed, ragged) = Default::default();
        let mut this = Self { source, body: level, shapes, partial, mixed, ragged, changed: false };
        this.merge(row.index[0], Shape::linear(Some(1), true));
        while std::mem::take(&mut this.changed) {
            level.blocks.iter().for_each(|&block| this.visit(block));
            this.part(level);
        }
        this
    }

    /// Where the value is defined.
    pub fn of(&self, value: Value) -> Shape {
        self.shapes.get(&value).copied().unwrap_or(Shape::UNIFORM)
    }

    /// Where it is used. After a ragged loop, each lane has the value of its own last round.
    pub fn at(&self, value: Value, block: BlockId) -> Shape {
        if self.is_outlived(value, block) { Shape::Varying } else { self.of(value) }
    }

    /// Whether the value is from a ragged loop that does not hold `block`.
    pub fn is_outlived(&self, value: Value, block: BlockId) -> bool {
        let home = self.source.defs.block(value);
        (self.ragged.iter())
            .any(|level| home.is_some_and(|it| level.contains(it)) && !level.contains(block))
    }

    pub fn is_partial(&self, head: BlockId) -> bool {
        self.partial.contains(&head)
    }

    pub fn is_mixed(&self, head: BlockId) -> bool {
        self.mixed.contains(&head)
    }

    pub fn is_ragged(&self, header: BlockId) -> bool {
        self.ragged.iter().any(|level| level.blocks[0] == header)
    }

    fn merge(&mut self, value: Value, shape: Shape) {
        let merged = self.shapes.get(&value).map_or(shape, |old| old.or(shape));
        self.changed |= self.shapes.insert(value, merged) != Some(merged);
    }

    fn visit(&mut self, id: BlockId) {
        let m = self.source.m;
        for inst in &m.blocks[id].insts {
            let args: Vec<_> = inst.args.iter().map(|&arg| self.at(arg, id)).collect();
            let shape = self.of_result(inst, &args);
            inst.results.iter().for_each(|&result| self.merge(result, shape));
        }
        for edge in &m.blocks[id].term.edges {
            let is_mixed = self.is_mixed(edge.target);
            for (&param, &arg) in m.blocks[edge.target].params.iter().zip(&edge.args) {
                self.merge(param, if is_mixed { Shape::Varying } else { self.at(arg, id) });
            }
        }
    }

    /// Marks what follows from the branches on which lanes differ. Returns whether they may end a
    /// round of `level` apart.
    fn part(&mut self, level: &'a Level) -> bool {
        let (m, mut ends_apart) = (self.source.m, false);
        let marked = self.partial.len() + self.mixed.len() + self.ragged.len();
        for (index, node) in level.nodes.iter().enumerate() {
            let differs = |&arg: &Value| self.at(arg, node.head) != Shape::UNIFORM;
            match &node.inner {
                None if m.blocks[node.head].term.args.iter().any(differs) => {}
                Some(inner) if self.part(inner) => self.make_ragged(inner),
                _ => continue,
            }
            ends_apart |= node.meeting == level.nodes.len();
            for other in level.apart_from(index) {
                let reached = &level.nodes[other];
                if level.dominates(reached.dominator, index) {
                    self.partial.extend((other != node.meeting).then_some(reached.head));
                    self.mixed.extend((reached.entries > 1).then_some(reached.head));
                }
            }
        }
        self.changed |= marked != self.partial.len() + self.mixed.len() + self.ragged.len();
        ends_apart
    }

    fn make_ragged(&mut self, level: &'a Level) {
        if !self.is_ragged(level.blocks[0]) {
            self.ragged.push(level);
            let blocks = level.blocks.iter().map(|&block| &self.source.m.blocks[block]);
            let targets = blocks.flat_map(|block| block.term.successors());
            self.mixed.extend(targets.filter(|&target| !level.contains(target)));
        }
    }

    fn of_result(&self, inst: &Inst, args: &[Shape]) -> Shape {
        let m = self.source.m;
        if inst.op == Op::Simd(Simd::Ramp) {
            return Shape::linear(Some(1), true);
        }
        if m.effects(&inst.op).must_run() {
            return Shape::Varying;
        }
        if args.iter().all(|&arg| arg == Shape::UNIFORM) {
            return Shape::UNIFORM;
        }
        self.of_linear(inst, args).unwrap_or(Shape::Varying)
    }

    fn of_linear(&self, inst: &Inst, args: &[Shape]) -> Option<Shape> {
        let (m, stride) = (self.source.m, |index: usize| args[index].stride());
        let ty = m.ty(*inst.results.first()?);
        Some(match inst.op {
            Op::Copy => args[0],
            Op::Compare(cond) => {
                let (lanes, limit) = match cond {
                    Cond::ULt | Cond::SLt => (0, 1),
                    Cond::ULe | Cond::SLe => (1, 0),
                    Cond::Eq | Cond::Ne => return None,
                };
                self.is_aligned_to(inst, args, lanes, limit).then_some(Shape::UNIFORM)?
            }
            _ if ty.bits() < 32 || ty.is_float() => return None,
            Op::Select if args[0] == Shape::UNIFORM => args[1].or(args[2]),
            Op::Offset { scale, .. } => {
                let step = stride(1)?.checked_mul(scale.try_into().ok()?)?;
                Shape::linear(step.checked_add(stride(0)?), false)
            }
            Op::Cast(Cast::Resize) if ty == Ty::I32 => Shape::linear(stride(0), false),
            Op::Cast(Cast::Resize | Cast::SignExtend) => {
                self.never_wraps(inst.args[0], args[0]).then(|| Shape::linear(stride(0), true))?
            }
            Op::Int(op) => self.of_arithmetic(op, inst, args)?,
            _ => return None,
        })
    }

    fn of_arithmetic(&self, op: IntOp, inst: &Inst, args: &[Shape]) -> Option<Shape> {
        use IntOp::*;
        let (m, bounds) = (self.source.m, &self.source.bounds);
        let (a, b) = (args[0].stride()?, args[1].stride()?);
        let is_exact =
            matches!(op, AddNsw | SubNsw | MulNsw) && args.iter().all(|it| it.is_exact());
        let constant = |index: usize| m.signed_constant_of(inst.args[index]);
        let window = || self.window(inst.args[0], args[0]);
        let is_unsigned = matches!(op, UDiv | URem) || bounds.is_non_negative(m, inst.args[0]);
        let stride = match op {
            Add | AddNsw => a + b,
            Sub | SubNsw => a - b,
            Mul | MulNsw if b == 0 => a.checked_mul(constant(1)?)?,
            Mul | MulNsw => b.checked_mul(constant(0)?)?,
            Shl => a << constant(1).filter(|by| (0..24).contains(by))?,
            LShr | AShr => (constant(1)? >= window()?.into()).then_some(0)?,
            // The other operand has no bits in common with what differs among the lanes.
            Or | Xor if self.is_aligned_to(inst, args, 1, 0) => b,
            Or | Xor if self.is_aligned_to(inst, args, 0, 1) => a,
            And if self.is_aligned_to(inst, args, 0, 1) => 0,
            And => (constant(1)?.trailing_ones() >= window()?).then_some(a)?,
            UDiv | SDiv | URem | SRem
                if is_unsigned && constant(1)? > 0 && self.is_aligned_to(inst, args, 0, 1) =>
            {
                if matches!(op, UDiv | SDiv) { 0 } else { a }
            }
            _ => return None,
        };
        Some(Shape::linear(Some(stride), is_exact))
    }

    /// A number of low bits, if lanes differ only in those and the first lane has them all zero.
    fn window(&self, value: Value, shape: Shape) -> Option<u32> {
        let span = u64::try_from(shape.stride()?).ok()? * u64::from(LANES - 1);
        let bits = u64::BITS - span.leading_zeros();
        (bits <= self.source.bounds.of(value).zeros).then_some(bits)
    }

    /// Whether operand `other` is uniform, and has zeros wherever the lanes of operand `lanes` differ.
    fn is_aligned_to(&self, inst: &Inst, args: &[Shape], lanes: usize, other: usize) -> bool {
        let zeros = self.source.bounds.of(inst.args[other]).zeros;
        args[other] == Shape::UNIFORM
            && self.window(inst.args[lanes], args[lanes]).is_some_and(|bits| bits <= zeros)
    }

    /// Whether a linear value stays so when it is widened, with or without a sign.
    fn never_wraps(&self, value: Value, shape: Shape) -> bool {
        self.window(value, shape).is_some()
            || self.source.bounds.is_non_negative(self.source.m, value)
    }
}
