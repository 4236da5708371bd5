//! What threads hand to a sync point, and how one that they all reach together is carried out.

use super::super::Operands;
use super::cells::{Cell, MASK, SOURCE, VALUE};
use super::regions::Region;
use super::thread_loop::Thread;
use super::{Lowering, sync_at};
use crate::ir::*;

impl Lowering<'_> {
    /// Whether every lane's source is the same distance away, so that this alone is passed on.
    fn is_regular_shuffle(&self, sync: Sync, inst: &Inst) -> bool {
        sync.is_shuffle()
            && sync != Sync::ShuffleIndex
            && inst.args[2..].iter().all(|&arg| self.uniformity.is_uniform(arg))
    }

    /// Clears the tally if the threads that run `region` will vote into it.
    pub(super) fn prepare_posts(&mut self, region: &Region) {
        let counts = |&next: &usize| {
            let zone_exit = self.zones.exit_of(next).unwrap_or(next);
            sync_at(self.source, self.regions.list[zone_exit].head)
                .is_some_and(|(sync, _)| sync == Sync::Count)
        };
        if region.successors.iter().any(counts) {
            let zero = self.b.i32(0);
            self.b.store(self.tally, zero);
        }
    }

    pub(super) fn post(&mut self, sync: Sync, inst: &Inst, converged: bool, thread: Thread) {
        let args: Values = inst.args.iter().map(|&arg| self.current(arg)).collect();
        let operands = Operands::new(&mut self.b, sync, &args);
        if converged && sync == Sync::Count {
            self.b.emit(Op::Atomic(AtomicOp::Add), &[self.tally, operands.value], &[Ty::I32]);
            return;
        }
        let needs_no_mask =
            sync == Sync::Fold || (converged && (sync.is_shuffle() || sync == Sync::Warp));
        if sync.takes_mask() && !needs_no_mask {
            self.write(Cell::Lane(MASK), operands.mask, thread);
        }
        if args.len() > usize::from(sync.takes_mask()) {
            self.write(Cell::Lane(VALUE), operands.value, thread);
        }
        if sync.is_shuffle() && !(converged && self.is_regular_shuffle(sync, inst)) {
            let lane = self.b.int_by(IntOp::And, thread.linear, 31);
            let source = operands.source(&mut self.b, sync, lane);
            self.write(Cell::Lane(SOURCE), source, thread);
        }
    }

    /// Carries out a sync point at which every thread of the block stands.
    pub(super) fn meet_all(&mut self, sync: Sync, inst: &Inst) {
        match sync {
            Sync::Barrier | Sync::Converge | Sync::Yield | Sync::Warp => {}
            Sync::Count => {
                let sum = self.b.load(self.tally, Ty::I32);
                self.b.define(inst.results[0], sum);
            }
            Sync::Fold => {
                let args = [&self.lanes[..], &[self.threads, inst.args[2]]].concat();
                self.b.effect("gk_fold_all", &args, &[]);
            }
            _ => {
                let mut args = self.lanes.to_vec();
                args.extend([self.threads, self.b.i32(sync.code() as u32)]);
                if self.is_regular_shuffle(sync, inst) {
                    args.extend(&inst.args[2..]);
                    self.b.effect("gk_shuffle_all", &args, &[]);
                } else {
                    self.b.effect("gk_meet_all", &args, &[]);
                }
            }
        }
    }
}
