//! Whether a twin is faster than its loop, and how much it adds to a build.
//!
//! Times are in cycles for [`LANES`] threads, roughly.

use super::Source;
use super::access::Sum;
use super::shapes::{Shape, Shapes};
use super::structure::Level;
use crate::ir::*;

/// How many rounds an inner loop is taken to run.
const ROUNDS: u64 = 8;
const ONE_BY_ONE: u64 = LANES as u64;

#[derive(Default)]
pub struct Cost {
    scalar: u64,
    vector: u64,
    /// In ordinary instructions.
    pub size: usize,
}

impl Cost {
    /// The driver may make more of a scalar loop than this counts on, so a small gain is none.
    pub fn gains(&self) -> bool {
        4 * self.vector < 3 * self.scalar
    }
}

pub fn of(source: &Source<'_>, shapes: &Shapes<'_>, level: &Level) -> Cost {
    let mut total = Cost::default();
    let mut add = |part: Cost, times: u64| {
        total.scalar = total.scalar.saturating_add(part.scalar.saturating_mul(times)).min(1 << 56);
        total.vector = total.vector.saturating_add(part.vector.saturating_mul(times)).min(1 << 56);
        total.size += part.size;
    };
    for node in &level.nodes {
        if let Some(inner) = &node.inner {
            add(of(source, shapes, inner), ROUNDS);
            continue;
        }
        let block = &source.m.blocks[node.head];
        block.insts.iter().for_each(|inst| add(of_inst(source, shapes, inst, node.head), 1));
        if block.term.args.iter().any(|&arg| shapes.at(arg, node.head) != Shape::UNIFORM) {
            add(Cost { scalar: ONE_BY_ONE, vector: 4, size: 8 }, 1);
        }
    }
    total
}

fn of_inst(source: &Source<'_>, shapes: &Shapes<'_>, inst: &Inst, block: BlockId) -> Cost {
    let is_uniform = |&value: &Value| shapes.at(value, block) == Shape::UNIFORM;
    let is_linear = inst.results.first().is_some_and(|&it| shapes.of(it) != Shape::Varying);
    let (scalar, vector, size) = match inst.op {
        Op::Copy | Op::Cast(Cast::Bits) | Op::Fence(_) => (0, 0, 0),
        _ if is_linear => (0, 0, 1),
        _ if source.only_counts(inst) && is_uniform(&inst.args[0]) => (1, 4, 4),
        _ if source.runs_by_lane(inst) => (8, 11 * ONE_BY_ONE, 16),
        Op::Load(_) | Op::Store(_) => {
            let data = inst.results.first().unwrap_or_else(|| &inst.args[1]);
            let bytes = source.m.ty(*data).bytes().into();
            match Sum::of(source, shapes, inst.args[0], block) {
                _ if source.is_own_vector(shapes, inst.args[0], block, bytes) => (1, 2, 2),
                sum if !sum.is_known() => (1, 20, 24),
                sum if sum.stride == bytes || sum.stride == 0 => (1, 2, 12),
                _ => (1, 24, 40),
            }
        }
        // These mostly fold into an access.
        Op::Offset { .. } | Op::Cast(Cast::SignExtend) => (0, 0, 1),
        Op::Builtin(_) => (2, 4, 4),
        Op::Int(IntOp::UDiv | IntOp::SDiv | IntOp::URem | IntOp::SRem) => (4, 16, 8),
        _ => (1, 2, 1),
    };
    Cost { scalar: scalar * ONE_BY_ONE, vector, size }
}
