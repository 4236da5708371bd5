//! Gives a loop over a row of threads a twin that runs [`LANES`] of them at a time, in vectors.
//!
//! No sync point lies inside such a loop, so its threads may run in any order, and also in step. A
//! branch on which lanes differ runs both ways under masks. A block takes the twin if the device has
//! vectors and the rows fill whole ones.
//!
//! Needs the `cpu` lowering's output, with atomics as they were written.

mod access;
mod bounds;
mod compute;
mod control;
mod cost;
mod division;
mod guards;
mod locals;
mod prefetch;
mod shapes;
mod structure;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use self::bounds::Bounds;
use self::compute::Form;
use self::control::Pending;
use self::cost::Cost;
use self::shapes::Shapes;
use self::structure::Level;
use crate::analysis::{Cfg, Defs};
use crate::ir::*;
use crate::passes::simplify;

/// The most that a kernel's twins may cost a driver to compile, in ordinary instructions: in its first
/// build, and in one for a known shape of block.
const FIRST_GROWTH: usize = 500;
const GROWTH: usize = 2500;

/// A loop over `threadIdx.x`, which starts at a multiple of [`LANES`] and steps by one. Running it
/// on to the next multiple does no harm.
pub struct Row {
    /// Jumps to `header`.
    pub before: BlockId,
    pub header: BlockId,
    /// Ends each round, and does nothing but count.
    pub step: BlockId,
    pub end: Value,
    /// The counters of this loop, and of those around it that go over the block's rows.
    pub index: Vec<Value>,
    /// Whether every thread runs its region.
    pub is_converged: bool,
}

/// The kernel that twins are made from.
struct Source<'a> {
    m: &'a Module,
    cfg: &'a Cfg,
    defs: Defs<'a>,
    bounds: Bounds,
    used: Table<Value, bool>,
}

/// Builds one twin.
struct Twin<'a> {
    b: Builder<'a>,
    source: &'a Source<'a>,
    shapes: &'a Shapes<'a>,
    row: &'a Row,
    /// What stands for each value of the loop.
    forms: FxHashMap<Value, Form>,
    /// The block of the source that is being copied.
    block: BlockId,
    /// The lanes that run the current block. At least one does, except in [`control`]'s short arms.
    mask: Value,
    pending: BTreeMap<Pending, Value>,
}

pub fn run(m: &mut Module, rows: &[Row]) {
    let mut source = m.clone();
    let cfg = Cfg::new(&source);
    let mut candidates = Vec::new();
    for row in rows {
        if let Some(level) = Level::of_row(&source, &cfg, row)
            && locals::give_each_lane_its_own(&mut source, &level.blocks)
        {
            candidates.push((row, level));
        }
    }
    let (defs, bounds) = (Defs::new(&source, &cfg), Bounds::new(&source, &cfg, rows));
    let mut used = source.values.with(false);
    source.blocks.iter().flat_map(Block::operands).for_each(|value| used[value] = true);
    let source = Source { m: &source, cfg: &cfg, defs, bounds, used };
    m.objects = source.m.objects.clone();

    // What runs most often gets the budget first.
    let depth = |block| cfg.loops.iter().filter(|each| cfg.contains(each, block)).count();
    candidates.sort_by_cached_key(|(row, level)| {
        let deepest = level.blocks.iter().map(|&block| depth(block)).max();
        Reverse((row.is_converged, deepest, depth(row.header)))
    });
    let mut spent = 0;
    for (row, level) in &candidates {
        let shapes = Shapes::new(&source, level, row);
        let cost = Cost::of(&source, &shapes);
        if cost.gains() && spent + cost.size <= GROWTH {
            spent += cost.size;
            add_twin(m, &source, &shapes, row, spent > FIRST_GROWTH || !row.is_converged);
        }
    }
    simplify::drop_unused(m);
}

fn add_twin(m: &mut Module, source: &Source<'_>, shapes: &Shapes<'_>, row: &Row, is_late: bool) {
    let hint = &mut m.blocks[row.header].hint;
    *hint = match *hint {
        _ if is_late => *hint,
        LoopHint::Independent => LoopHint::IndependentSpare,
        _ => LoopHint::Spare,
    };
    let (fits, hint) =
        if is_late { (Simd::FitsLate, LoopHint::LateSimd) } else { (Simd::Fits, LoopHint::Simd) };
    let mut b = Builder::new(m, row.before);
    let scalar = b.m.blocks[row.before].term.edges[0].clone();
    let (fits, header) = (b.value(Op::Simd(fits), &[], Ty::Bool), b.m.new_block(&[Ty::I32]));
    b.m.blocks[header].hint = hint;
    let x = b.end(Terminator::branch(fits, Edge::new(header, &scalar.args), scalar), header)[0];

    let mask = b.constant(Ty::Bool, 1);
    let (forms, pending) = Default::default();
    let mut twin = Twin { b, source, shapes, row, forms, block: row.header, mask, pending };
    twin.define(row.index[0], x);
    twin.node(shapes.body, 0);

    let mut b = twin.b;
    let next = b.int_by(IntOp::AddNsw, x, LANES.into());
    let more = b.compare(Cond::SLt, next, row.end);
    let after = b.m.blocks[row.step].term.edges[1].target;
    b.terminate(Terminator::branch(more, Edge::new(header, &[next]), after));
}
