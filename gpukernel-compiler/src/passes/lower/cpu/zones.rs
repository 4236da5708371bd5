//! Schedules the regions that threads may reach apart.
//!
//! A zone is a connected group of them. All threads enter it together and, in the end, leave it
//! for one converged region. In between, sweeps run its regions in order, each for the threads
//! whose state names it, so threads that took different ways fall back into step. A loop is
//! finished before what follows it. Between sweeps, `gk_settle` opens barriers and finds deadlocks.

use super::super::State;
use super::regions::{Region, Regions};
use super::{Lowering, sync_at};
use crate::ir::*;
use crate::prelude::SWEEP_BYTES;

pub struct Zone {
    regions: Vec<usize>,
    /// `None` if no thread ever leaves.
    exit: Option<usize>,
    sweep: BlockId,
}

pub struct Zones {
    pub list: Vec<Zone>,
    of: Vec<Option<usize>>,
    /// Holds the prelude's `gk_sweep`, then for each region a mask of the warps that may have a
    /// thread there.
    records: ObjectId,
}

/// Volatile, so that the driver does not carry hundreds of masks in registers.
const RECORD: Mem = Mem { volatile: true, ..Mem::aligned(4) };

impl Zones {
    pub fn new(m: &mut Module, regions: &Regions) -> Self {
        let count = regions.list.len();
        let is_apart = |index: &usize| !regions.list[*index].converged;
        let mut neighbours = vec![Vec::new(); count];
        for (index, region) in regions.list.iter().enumerate() {
            let group: Vec<_> =
                [index].iter().chain(&region.successors).copied().filter(is_apart).collect();
            for pair in group.windows(2) {
                neighbours[pair[0]].push(pair[1]);
                neighbours[pair[1]].push(pair[0]);
            }
        }
        let roots: Vec<_> = (0..count).filter(is_apart).collect();
        let records =
            m.new_object(ObjectKind::Private, u64::from(SWEEP_BYTES) + 4 * count as u64, 4);
        let mut zones = Self { list: Vec::new(), of: vec![None; count], records };
        for mut members in graph::components(&roots, |index| neighbours[index].clone()) {
            members.sort_unstable();
            members.iter().for_each(|&member| zones.of[member] = Some(zones.list.len()));
            let mut next = members.iter().flat_map(|&member| &regions.list[member].successors);
            let exit = next.find(|index| !is_apart(index)).copied();
            zones.list.push(Zone { regions: members, exit, sweep: m.new_block(&[]) });
        }
        zones
    }

    pub fn entered_from(&self, region: &Region) -> Option<&Zone> {
        region.successors.iter().find_map(|&next| Some(&self.list[self.of[next]?]))
    }

    /// How many regions the zone that holds `region` has.
    pub fn size(&self, region: usize) -> usize {
        self.of[region].map_or(0, |zone| self.list[zone].regions.len())
    }

    /// Where threads go from the zone that holds `region`.
    pub fn exit_of(&self, region: usize) -> Option<usize> {
        self.list[self.of[region]?].exit
    }
}

impl Lowering<'_> {
    /// The state of a thread that has just reached `region`.
    pub(super) fn arrival(&mut self, index: usize) -> Value {
        let (region, ready) = (&self.regions.list[index], self.states[index]);
        let state = match sync_at(self.source, region.head) {
            _ if region.is_exit => State::EXITED,
            _ if region.converged => ready.parked(),
            Some((sync, _)) if sync != Sync::Converge => ready.waiting(sync),
            _ => ready,
        };
        self.b.i32(state.0)
    }

    fn record(&mut self, region: usize) -> Value {
        let records = self.b.address(self.zones.records);
        self.b.offset(records, u64::from(SWEEP_BYTES) + 4 * region as u64)
    }

    fn pending(&mut self, region: usize) -> Value {
        let record = self.record(region);
        self.b.value(Op::Load(RECORD), &[record], Ty::I32)
    }

    fn set_pending(&mut self, region: usize, warps: Value) {
        let record = self.record(region);
        self.b.emit(Op::Store(RECORD), &[record, warps], &[]);
    }

    pub(super) fn enter_zone(&mut self, zone: &Zone, from: &Region) {
        let args = [self.b.address(self.zones.records), self.threads];
        let (all, none) = (self.b.effect("gk_start_sweeps", &args, &[Ty::I32])[0], self.b.i32(0));
        for &region in &zone.regions {
            self.set_pending(region, if from.successors.contains(&region) { all } else { none });
        }
        self.b.jump(zone.sweep, &[]);
    }

    pub(super) fn zone(&mut self, zone: &Zone) {
        self.b.block = zone.sweep;
        for &index in &zone.regions {
            self.b.jump(self.starts[index], &[]);
            self.scheduled_region(index);
            // After a loop's last region, go round again while any thread has come back.
            let regions = self.regions;
            let leads_to =
                |from: usize, header: usize| regions.list[from].successors.contains(&header);
            for &header in zone
                .regions
                .iter()
                .rev()
                .filter(|&&header| header <= index && leads_to(index, header))
            {
                if !zone.regions.iter().any(|&later| later > index && leads_to(later, header)) {
                    let warps = self.pending(header);
                    let (any, after) =
                        (self.b.compare_to(Cond::Ne, warps, 0), self.b.m.new_block(&[]));
                    self.b.end(Terminator::branch(any, self.starts[header], after), after);
                }
            }
        }
        let mut args = self.lanes.to_vec();
        args.extend([self.threads, self.b.address(self.zones.records)]);
        args.extend(self.b.reporter());
        let verdict = self.b.effect("gk_settle", &args, &[Ty::I32])[0];
        let end = self.b.m.new_block(&[]);
        let exit = zone.exit.map_or(end, |exit| self.starts[exit]);
        self.b.terminate(Terminator::switch(
            verdict,
            vec![(0, exit.into()), (1, zone.sweep.into())],
            end,
        ));
    }

    fn scheduled_region(&mut self, index: usize) {
        let region = &self.regions.list[index];
        let after = self.b.m.new_block(&[]);
        let unless_empty = |b: &mut Builder<'_>, warps: Value| {
            let (any, next) = (b.compare_to(Cond::Ne, warps, 0), b.m.new_block(&[]));
            b.end(Terminator::branch(any, next, after), next);
        };
        let warps = self.pending(index);
        unless_empty(&mut self.b, warps);

        let (ready, arrival) = (self.b.i32(self.states[index].0), self.arrival(index));
        let mut args = self.lanes.to_vec();
        let states = args[super::cells::STATE];
        let mut waiting = self.b.i32(0);
        if let Some((sync, inst)) = sync_at(self.source, region.head).filter(|_| arrival != ready) {
            args.extend([self.b.address(self.zones.records), warps, arrival]);
            if sync == Sync::Fold {
                args.push(inst.args[2]);
                self.b.effect("gk_meet_fold", &args, &[]);
            } else if sync.takes_mask() || sync == Sync::ActiveMask {
                self.b.effect("gk_meet", &args, &[]);
            }
            waiting = self.b.effect("gk_warps_in_state", &[states, warps, arrival], &[Ty::I32])[0];
        }
        self.set_pending(index, waiting);
        let due = self.b.effect("gk_warps_in_state", &[states, warps, ready], &[Ty::I32])[0];
        unless_empty(&mut self.b, due);

        self.thread_loop(index, Some(due));
        for &next in region.successors.iter().filter(|&&next| !self.regions.list[next].converged) {
            let before = self.pending(next);
            let warps = self.b.int(IntOp::Or, before, due);
            self.set_pending(next, warps);
        }
        self.b.jump(after, &[]);
    }
}
