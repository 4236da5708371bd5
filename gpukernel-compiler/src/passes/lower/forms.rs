//! Which programs a kernel needs, and whether its sync points can stay in place.

use super::{isolate_syncs, scheduler, sync_at};
use crate::analysis::{Cfg, Group, Loop, Uniformity};
use crate::capabilities::Lowering;
use crate::ir::*;

/// PoCL's time grows with the square of a kernel's barriers. Past this it takes many seconds.
const MANY_SYNCS: usize = 48;

#[derive(Clone, Copy, Default)]
pub struct Forms {
    /// Whether a `barrier()` can stand at each sync point.
    pub barriers: bool,
    /// Whether there are warp operations, and whole warps reach each.
    whole_warps: bool,
    /// Whether PoCL would get the `portable` program wrong, or take long over it.
    troubles_pocl: bool,
}

impl Forms {
    pub fn of(m: &Module) -> Self {
        if m.insts().all(|inst| inst.op.sync().is_none()) {
            return Self::default();
        }
        let mut m = m.clone();
        isolate_syncs(&mut m);
        let (m, cfg) = (&m, &Cfg::new(&m));
        let survey = Survey { m, cfg, block_wide: Uniformity::new(m, cfg, Group::Block, &[]) };
        let barriers = survey.fits_barriers();
        Self {
            barriers,
            whole_warps: survey.fits_sub_groups(),
            troubles_pocl: match barriers {
                true => {
                    survey.joins_after_different_syncs()
                        || survey.repeats_from_inner_loop()
                        || survey.switches_in_loop()
                        || survey.parts_before_repeating()
                        || survey.syncs().count() > MANY_SYNCS
                }
                false => !scheduler::tangled_edges(m, cfg).is_empty(),
            },
        }
    }

    /// Whether the kernel gets a program with this lowering.
    pub fn has(self, lowering: Lowering) -> bool {
        match lowering {
            Lowering::Waves(waves) => waves.lanes_may_part || self.whole_warps,
            Lowering::Barriers | Lowering::ThreadLoops => true,
            Lowering::OneBarrierSite => self.troubles_pocl,
        }
    }
}

struct Survey<'a> {
    m: &'a Module,
    cfg: &'a Cfg,
    block_wide: Uniformity,
}

impl Survey<'_> {
    fn syncs(&self) -> impl Iterator<Item = (BlockId, Sync)> {
        let sync = |&block| sync_at(self.m, block).map(|(sync, _)| (block, sync));
        self.cfg.order.iter().filter_map(sync)
    }

    /// PoCL aborts on an irreducible loop beside barriers.
    fn fits_barriers(&self) -> bool {
        self.cfg.is_reducible(self.m)
            && self.syncs().all(|(block, _)| self.block_wide.is_converged(block))
    }

    /// Whether two paths with different last sync points meet, other than round a loop.
    ///
    /// PoCL copies the rest of the kernel for each edge into such a join, which doubles its build
    /// time. Threads that would have met again there then all follow the first thread.
    fn joins_after_different_syncs(&self) -> bool {
        let mut last = self.m.blocks.with(None);
        let mut at_end = None;
        self.cfg.order.iter().any(|&block| {
            let before = self.cfg.predecessors[block].iter();
            let mut passed =
                before.filter(|&&from| !self.cfg.dominates(block, from)).map(|&from| last[from]);
            let first = passed.next().flatten();
            let disagree = passed.any(|other| other != first);
            last[block] = sync_at(self.m, block).map(|_| block).or(first);
            let ends = self.m.blocks[block].term.edges.is_empty();
            disagree || (ends && *at_end.get_or_insert(last[block]) != last[block])
        })
    }

    /// Whether a loop with a sync point goes round again straight from a loop inside it. PoCL puts
    /// a barrier on that edge, and aborts.
    fn repeats_from_inner_loop(&self) -> bool {
        let (cfg, has_sync) = (self.cfg, |&block: &BlockId| sync_at(self.m, block).is_some());
        cfg.loops.iter().filter(|outer| cfg.body(outer).iter().any(has_sync)).any(|outer| {
            let is_inner =
                |each: &&Loop| each.header != outer.header && cfg.contains(outer, each.header);
            let mut inner = cfg.loops.iter().filter(is_inner);
            inner.any(|each| outer.latches.iter().any(|&latch| cfg.contains(each, latch)))
        })
    }

    /// Whether a loop with a sync point has a switch. PoCL may abort on that.
    fn switches_in_loop(&self) -> bool {
        let switches = |&block: &BlockId| matches!(self.m.blocks[block].term.flow, Flow::Switch(_));
        self.cfg.loops.iter().map(|each| self.cfg.body(each)).any(|body| {
            body.iter().any(switches) && body.iter().any(|&it| sync_at(self.m, it).is_some())
        })
    }

    /// Whether threads take different paths between a loop's last sync point and its next round.
    /// PoCL 5 gets some such loops wrong.
    fn parts_before_repeating(&self) -> bool {
        let (cfg, has_sync) = (self.cfg, |&block: &BlockId| sync_at(self.m, block).is_some());
        cfg.loops.iter().filter(|each| cfg.body(each).iter().any(has_sync)).any(|each| {
            let (mut pending, mut seen) = (each.latches.to_vec(), self.m.blocks.with(false));
            while let Some(block) = pending.pop() {
                if !self.block_wide.is_converged(block) {
                    return true;
                }
                let is_first = !std::mem::replace(&mut seen[block], true);
                if is_first && !has_sync(&block) && block != each.header {
                    pending.extend(&cfg.predecessors[block]);
                }
            }
            false
        })
    }

    /// Whether whole blocks reach each barrier together, and whole warps each other sync point, of
    /// which there is one.
    fn fits_sub_groups(&self) -> bool {
        // Beside sub-group operations, Intel's runtime gets an irreducible loop wrong.
        if !Cfg::whole(self.m).is_reducible(self.m)
            || self.syncs().all(|(_, sync)| sync.is_barrier())
        {
            return false;
        }
        let warp_wide = Uniformity::new(self.m, self.cfg, Group::Warp, &[]);
        self.syncs().all(|(block, sync)| match sync {
            Sync::Barrier | Sync::Count => self.block_wide.is_converged(block),
            Sync::Yield => false,
            _ => warp_wide.is_converged(block),
        })
    }
}
