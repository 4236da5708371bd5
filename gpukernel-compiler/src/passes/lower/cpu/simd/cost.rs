//! Whether a twin is faster than its loop, and how much it adds to a build.
//!
//! Times are in cycles for [`LANES`] threads, roughly.

use rustc_hash::FxHashSet;

use super::Source;
use super::access::{Sum, is_close};
use super::shapes::{Shape, Shapes};
use super::structure::Level;
use crate::ir::*;

/// How many rounds an inner loop is taken to run, and one that waits for its slowest lane.
const ROUNDS: u64 = 8;
const RAGGED_ROUNDS: u64 = 12;
/// The least that a round takes one thread if it must wait for the last round's sum.
const SUM_LATENCY: u64 = 12;
const ONE_BY_ONE: u64 = LANES as u64;

#[derive(Default)]
pub struct Cost {
    scalar: u64,
    vector: u64,
    /// In ordinary instructions.
    pub size: usize,
}

impl Cost {
    pub fn of(source: &Source<'_>, shapes: &Shapes<'_>) -> Self {
        let mut model = Model { source, shapes, scattered: FxHashSet::default() };
        while model.find_scattered() {}
        model.level(shapes.body)
    }

    /// The driver may make more of a scalar loop than this counts on, so a small gain is none.
    pub fn gains(&self) -> bool {
        4 * self.vector < 3 * self.scalar
    }

    fn add(&mut self, part: Self, scalar_times: u64, vector_times: u64) {
        const MOST: u64 = 1 << 56;
        self.scalar = (self.scalar + part.scalar * scalar_times).min(MOST);
        self.vector = (self.vector + part.vector * vector_times).min(MOST);
        self.size += part.size;
    }
}

struct Model<'a> {
    source: &'a Source<'a>,
    shapes: &'a Shapes<'a>,
    /// The varying values whose lanes are likely to be far apart. Others, such as an index that is
    /// clamped or divided by a width, mostly turn out to be neighbours or equal.
    scattered: FxHashSet<Value>,
}

impl Model<'_> {
    /// Returns whether it found any more.
    fn find_scattered(&mut self) -> bool {
        let (m, shapes, before) = (self.source.m, self.shapes, self.scattered.len());
        for block in shapes.body.blocks.iter().map(|&block| &m.blocks[block]) {
            for inst in &block.insts {
                let varies = |value: Value| shapes.of(value) == Shape::Varying;
                let is_source = match inst.op {
                    Op::Load(_) => m.ty(inst.args[0]) != Ty::Ptr(Space::Private),
                    // A row for each lane, or a lane's share of one.
                    Op::Int(IntOp::Mul | IntOp::MulNsw) => {
                        !inst.args.iter().any(|&arg| varies(arg))
                    }
                    Op::Int(op) => {
                        m.constant_of(inst.args[1]).is_some_and(|by| splits_vector(op, by))
                    }
                    _ => inst.op.has_effect(),
                };
                if is_source || inst.args.iter().any(|arg| self.scattered.contains(arg)) {
                    self.scattered.extend(inst.results.iter().filter(|&&result| varies(result)));
                }
            }
            for edge in &block.term.edges {
                let passed = edge.args.iter().zip(&m.blocks[edge.target].params);
                let params: Vec<_> =
                    passed.filter(|(arg, _)| self.scattered.contains(arg)).collect();
                self.scattered.extend(params.into_iter().map(|(_, &param)| param));
            }
        }
        self.scattered.len() > before
    }

    fn level(&self, level: &Level) -> Cost {
        let mut total = Cost::default();
        for node in &level.nodes {
            if let Some(inner) = &node.inner {
                let rounds = if self.shapes.is_ragged(node.head) { RAGGED_ROUNDS } else { ROUNDS };
                let (m, mut round) = (self.source.m, self.level(inner));
                if m.blocks[node.head].params.iter().any(|&carried| m.ty(carried).is_float()) {
                    round.scalar = round.scalar.max(SUM_LATENCY * ONE_BY_ONE);
                }
                total.add(round, ROUNDS, rounds);
                continue;
            }
            let block = &self.source.m.blocks[node.head];
            block.insts.iter().for_each(|inst| total.add(self.inst(inst, node.head), 1, 1));
            if block.term.args.iter().any(|&arg| self.shapes.at(arg, node.head) != Shape::UNIFORM) {
                total.add(Cost { scalar: ONE_BY_ONE, vector: 4, size: 8 }, 1, 1);
            }
        }
        total
    }

    fn inst(&self, inst: &Inst, block: BlockId) -> Cost {
        let Self { source, shapes, .. } = self;
        let is_uniform = |&value: &Value| shapes.at(value, block) == Shape::UNIFORM;
        let is_linear = inst.results.first().is_some_and(|&it| shapes.of(it) != Shape::Varying);
        // The first is for one thread.
        let (scalar, vector, size) = match inst.op {
            Op::Copy | Op::Cast(Cast::Bits) | Op::Fence(_) => (0, 0, 0),
            _ if is_linear => (0, 0, 1),
            _ if source.only_counts(inst) && is_uniform(&inst.args[0]) => (1, 4, 4),
            Op::Atomic(_) => (3, 4 * ONE_BY_ONE, 16),
            // A scalar loop keeps such a function's work in registers, and overlaps its calls.
            _ if source.runs_by_lane(inst) => (8, 16 * ONE_BY_ONE, 16),
            Op::Load(_) | Op::Store(_) => self.access(inst, block),
            // These mostly fold into an access.
            Op::Offset { .. } | Op::Cast(Cast::SignExtend) => (0, 0, 1),
            Op::Builtin(ref name) if name.starts_with("gk_cpu_") => (16, 32, 32),
            Op::Builtin(_) => (1, 2, 2),
            Op::Int(IntOp::UDiv | IntOp::SDiv | IntOp::URem | IntOp::SRem)
                if source.m.constant_of(inst.args[1]).is_none() =>
            {
                (6, 16, 16)
            }
            _ => (1, 2, 1),
        };
        Cost { scalar: scalar * ONE_BY_ONE, vector, size }
    }

    fn access(&self, inst: &Inst, block: BlockId) -> (u64, u64, usize) {
        let (source, pointer) = (self.source, inst.args[0]);
        let data = inst.results.first().unwrap_or_else(|| &inst.args[1]);
        let bytes = source.m.ty(*data).bytes().into();
        // A twin fetches ahead.
        let scalar = if source.m.ty(pointer) == Ty::Ptr(Space::Global) { 3 } else { 1 };
        match Sum::of(source, self.shapes, pointer, block) {
            _ if source.is_own_vector(self.shapes, pointer, block, bytes) => (1, 2, 2),
            sum if sum.is_known() && (sum.stride == bytes || sum.stride == 0) => (scalar, 2, 12),
            sum if sum.is_known() && is_close(sum.stride, bytes) => {
                let each = if inst.op.is_write() { 8 } else { 4 };
                (1, each * (sum.stride / bytes) as u64, 20)
            }
            sum if sum.is_known() => (1, 24, 40),
            _ if self.scattered.contains(&pointer) => (1, 64, 24),
            _ => (scalar, 16, 24),
        }
    }
}

/// Whether the operation deals out neighbouring numbers in groups that are smaller than a vector.
fn splits_vector(op: IntOp, by: u64) -> bool {
    use IntOp::*;
    match op {
        And => by.trailing_ones() < LANES.ilog2(),
        LShr | AShr => by < LANES.ilog2().into(),
        UDiv | SDiv | URem | SRem => by < LANES.into(),
        _ => false,
    }
}
