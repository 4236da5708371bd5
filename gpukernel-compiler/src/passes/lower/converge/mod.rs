//! Brings all threads to each sync point, so that it can be carried out in place.
//!
//! Threads that would skip one walk through it switched off: after an early return, under
//! `if (warp == 0)`, and in a loop, which then runs until no thread wants another round. That is one
//! of the schedules that CUDA allows only if the kernel is [orderly](order).
//!
//! Needs simplified IR with sync points in the kernel alone. Guarantees simplified, reducible IR.

mod order;
mod regions;
mod steps;
mod switch_off;
pub mod unroll;
mod walk;

use self::order::{Stayers, leading_to};
pub use self::regions::Company;
use self::regions::Region;
use super::{isolate_syncs, join_exits, sync_at};
use crate::analysis::{Cfg, Defs, Stage, invariants, live_in, verify};
use crate::ir::*;
use crate::passes::{reducible, simplify};

/// The most instructions that copies of tails may add.
const GROWTH: usize = 2000;

/// A kernel whose sync points all their company reaches together.
#[derive(Clone)]
pub struct Converged {
    pub m: Module,
    /// Whether it is only for blocks whose `x` is a multiple of 32.
    pub whole_rows: bool,
}

/// An orderly kernel, ready to be rewritten for any company.
pub struct Orderly {
    m: Module,
    cfg: Cfg,
    whole_rows: bool,
    /// Tails that a thread must run before the others go on. Each has one way in, and leads to the exit.
    farewells: Vec<Vec<BlockId>>,
}

impl Orderly {
    pub fn new(adapted: &Module) -> Option<Self> {
        let mut m = adapted.clone();
        reducible::run(&mut m);
        unroll::run(&mut m);
        simplify::run(&mut m);
        let exit = join_exits(&mut m);
        isolate_syncs(&mut m);
        // A loop then goes round again from its last block, and from nowhere else.
        for each in &Cfg::new(&m).loops {
            if m.blocks[each.latches[0]].term.flow != Flow::Jump {
                m.gather_edges(&each.latches, each.header);
            }
        }
        let cfg = Cfg::new(&m);
        let stayers = Stayers::new(&m, &cfg);
        let whole_rows = [false, true].into_iter().find(|&rows| stayers.are_orderly(rows))?;
        let farewells = copy_farewells(&mut m, &cfg, &stayers, exit)?;
        Some(Self { cfg: Cfg::new(&m), m, whole_rows, farewells })
    }

    /// `for_warps` is the company of each warp operation.
    pub fn converge(&self, for_warps: Company) -> Option<Converged> {
        let Self { m: source, cfg, farewells, .. } = self;
        // Knowing the shape of a block spares whole warps the walk.
        let regions = regions::find(source, cfg, for_warps, true)?;
        let whole_rows = self.whole_rows
            || (for_warps == Company::Warp
                && regions::find(source, cfg, for_warps, false).is_none_or(|it| it != regions));
        let mut m = source.clone();
        if !regions.is_empty() {
            regions.iter().for_each(|region| hoist(&mut m, cfg, region));
            let source = m.clone();
            let known = walk::Source::new(&source, cfg);
            for region in &regions {
                walk::run(&mut m, &known, region, &steps::lay_out(&source, cfg, region, farewells));
            }
        }
        simplify::run(&mut m);
        debug_assert!(verify(&m, Stage::Ssa).is_ok());
        Some(Converged { m, whole_rows })
    }
}

/// Computes before the region what threads would otherwise carry past its sync points, where that
/// can be done. A driver knows nothing of a value that is carried, not even that it is an index.
fn hoist(m: &mut Module, cfg: &Cfg, region: &Region) {
    let (first, _) = region.entries[0];
    if !region.entries.iter().all(|&(from, _)| cfg.dominates(first, from)) {
        return;
    }
    let defs = Defs::new(m, cfg);
    let live = live_in(m, cfg, &defs);
    let sites = region.blocks.iter().filter(|&&block| sync_at(m, block).is_some());
    let early = invariants(m, cfg, &defs, first, sites.flat_map(|&site| live[site].clone()));
    m.move_to_end(first, early);
}

/// What a thread writes before it exits can be read after the next barrier. So where only some
/// threads leave, they get a copy of their tail, to run at once. `None` if those are too large.
fn copy_farewells(
    m: &mut Module,
    cfg: &Cfg,
    stayers: &Stayers,
    exit: BlockId,
) -> Option<Vec<Vec<BlockId>>> {
    let orders_memory =
        |sync: Sync| sync.is_barrier() || matches!(sync, Sync::Warp | Sync::Converge);
    let (stays, is_awaited) = (leading_to(m, cfg, |_| true), leading_to(m, cfg, orders_memory));
    let (mut farewells, mut budget) = (Vec::new(), GROWTH);
    for &block in &cfg.order {
        let term = m.blocks[block].term.clone();
        let all = &stayers.block_wide;
        let is_unanimous =
            all.is_converged(block) && term.args.iter().all(|&it| all.is_uniform(it));
        if is_unanimous || !term.successors().any(|next| is_awaited[next]) {
            continue;
        }
        for (index, start) in
            term.successors().enumerate().filter(|it| !stays[it.1] && it.1 != exit)
        {
            let tail = m.reachable(start, |next| next == exit);
            if cfg.predecessors[start].len() > 1 || !tail.iter().all(|&it| cfg.dominates(start, it))
            {
                budget =
                    budget.checked_sub(tail.iter().map(|&it| m.blocks[it].insts.len()).sum())?;
            }
            let copies = m.clone_blocks(&tail);
            let way_in = m.split_edge(block, index);
            m.blocks[way_in].term.edges[0].target = copies[&start];
            farewells.push([way_in].into_iter().chain(tail.iter().map(|it| copies[it])).collect());
        }
    }
    Some(farewells)
}
