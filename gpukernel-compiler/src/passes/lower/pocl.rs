//! Which `portable` programs PoCL would get wrong, or take long over.

use super::{isolate_syncs, scheduler, sync_at};
use crate::analysis::{Cfg, Group, Loop, Uniformity};
use crate::ir::*;

/// PoCL's time grows with the square of a kernel's barriers. Past this it takes many seconds.
const MANY_BARRIERS: usize = 48;

/// PoCL adds barriers of its own to the loop over a warp's lanes.
fn barriers(sync: Sync) -> usize {
    if sync.code() >= Sync::Ballot.code() { 4 } else { 1 }
}

/// `converged` is made from `adapted`. PoCL drops the empty blocks that give its loops a tidy shape,
/// so it is trusted only with loops that were fit for barriers as they came.
pub fn minds_barriers(converged: &Module, adapted: &Module) -> bool {
    let (converged, adapted) = (Survey::new(converged), Survey::new(adapted));
    converged.has_too_many_barriers()
        || converged.joins_after_different_syncs()
        || (converged.loops_with_syncs().next().is_some()
            && !(adapted.is_converged()
                && adapted.has_plain_loops()
                && converged.has_plain_loops()))
}

pub fn minds_scheduler(adapted: &Module) -> bool {
    let mut m = adapted.clone();
    isolate_syncs(&mut m);
    !scheduler::tangled_edges(&m, &Cfg::new(&m)).is_empty()
}

struct Survey {
    m: Module,
    cfg: Cfg,
    uniformity: Uniformity,
}

impl Survey {
    fn new(m: &Module) -> Self {
        let mut m = m.clone();
        isolate_syncs(&mut m);
        let cfg = Cfg::new(&m);
        Self { uniformity: Uniformity::new(&m, &cfg, Group::Block, &[]), m, cfg }
    }

    fn has_too_many_barriers(&self) -> bool {
        self.m.insts().filter_map(|inst| inst.op.sync()).map(barriers).sum::<usize>()
            > MANY_BARRIERS
    }

    fn is_converged(&self) -> bool {
        let mut sites = self.cfg.order.iter().filter(|&&block| sync_at(&self.m, block).is_some());
        sites.all(|&block| self.uniformity.is_converged(block))
    }

    fn has_plain_loops(&self) -> bool {
        self.cfg.is_reducible(&self.m)
            && !self.repeats_from_inner_loop()
            && !self.switches_in_loop()
            && !self.parts_before_repeating()
    }

    fn loops_with_syncs(&self) -> impl Iterator<Item = &Loop> {
        let has_sync = |&block: &BlockId| sync_at(&self.m, block).is_some();
        self.cfg.loops.iter().filter(move |each| self.cfg.body(each).iter().any(has_sync))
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
            last[block] = sync_at(&self.m, block).map(|_| block).or(first);
            let ends = self.m.blocks[block].term.edges.is_empty();
            disagree || (ends && *at_end.get_or_insert(last[block]) != last[block])
        })
    }

    /// Whether a loop with a sync point goes round again straight from a loop inside it. PoCL puts
    /// a barrier on that edge, and aborts.
    fn repeats_from_inner_loop(&self) -> bool {
        let cfg = &self.cfg;
        self.loops_with_syncs().any(|outer| {
            let is_inner =
                |each: &&Loop| each.header != outer.header && cfg.contains(outer, each.header);
            let mut inner = cfg.loops.iter().filter(is_inner);
            inner.any(|each| outer.latches.iter().any(|&latch| cfg.contains(each, latch)))
        })
    }

    /// Whether a loop with a sync point has a switch. PoCL may abort on that.
    fn switches_in_loop(&self) -> bool {
        let switches = |&block: &BlockId| matches!(self.m.blocks[block].term.flow, Flow::Switch(_));
        self.loops_with_syncs().any(|each| self.cfg.body(each).iter().any(switches))
    }

    /// Whether threads take different paths between a loop's last sync point and its next round.
    /// PoCL 5 gets some such loops wrong.
    fn parts_before_repeating(&self) -> bool {
        let Self { cfg, uniformity, .. } = self;
        self.loops_with_syncs().any(|each| {
            let (mut pending, mut seen) = (each.latches.to_vec(), self.m.blocks.with(false));
            while let Some(block) = pending.pop() {
                if !uniformity.is_converged(block) {
                    return true;
                }
                let is_first = !std::mem::replace(&mut seen[block], true);
                if is_first && sync_at(&self.m, block).is_none() && block != each.header {
                    pending.extend(&cfg.predecessors[block]);
                }
            }
            false
        })
    }
}
