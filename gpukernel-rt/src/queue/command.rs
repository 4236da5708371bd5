//! Orders the commands of a device's queues by the bytes that they touch.
//!
//! Commands are numbered on each queue, and memory remembers only those numbers. An event is made
//! when one queue has to wait for another, so work that stays on one queue never pays for any.

use std::sync::MutexGuard;

use cl3::command_queue as cl;
use cl3::types::cl_command_queue;

use super::handle::Queue;
use super::rehearsal::stage;
use super::timeline::{Timeline, Track};
use crate::blame::{Caller, Suspect};
use crate::driver::{self, ClEvent, During};
use crate::error::Result;
use crate::memory::{Allocation, Point, Record, Region, Use};
use crate::util::covers;

/// The right to enqueue on one queue. What is enqueued through it has one number.
pub(crate) struct Command {
    pub(super) timeline: MutexGuard<'static, Timeline>,
    pub queue: Queue,
    pub handle: cl_command_queue,
    pub(super) point: Point,
}

impl Queue {
    #[inline(always)]
    pub fn begin(self) -> Result<Command> {
        let mut timeline = self.timeline()?;
        let track = &mut timeline.tracks[self.index];
        let handle = track.handle(self.context)?.get();
        track.enqueued += 1;
        let point = Point { queue: self.index, number: track.enqueued };
        Ok(Command { timeline, queue: self, handle, point })
    }

    /// Holds back later commands until another queue of the device has done all it was given.
    pub fn follow(self, other: Self) -> Result<()> {
        let mut timeline = self.timeline()?;
        let theirs = Point { queue: other.index, number: timeline.tracks[other.index].enqueued };
        let track = &mut timeline.tracks[self.index];
        let handle = track.handle(self.context)?.get();
        // It takes no number, or two queues that follow each other would never be done with it.
        let point = Point { queue: self.index, number: track.enqueued };
        let mut command = Command { timeline, queue: self, handle, point };
        if other.index == self.index { Ok(()) } else { command.wait_for(theirs) }
    }
}

/// The buffers that a queue keeps for its kernels' own use.
#[derive(Clone, Copy)]
pub(crate) enum Scratch {
    Threads,
    Shared,
    Frames,
    Shadow,
}

impl Command {
    pub(super) fn track(&mut self) -> &mut Track {
        &mut self.timeline.tracks[self.point.queue]
    }

    /// Has `chore` done by the thread that next waits for the whole queue.
    pub fn afterwards(&mut self, chore: impl FnOnce() + Send + 'static) {
        self.track().chores.push(Box::new(chore));
    }

    /// Memory of at least this size, which the queue's next command may use again.
    pub fn scratch(&mut self, which: Scratch, size: usize) -> Result<&Allocation> {
        let memory = self.take_scratch(which, size)?;
        Ok(self.keep_scratch(which, memory))
    }

    /// Such memory for several commands, between which other threads may use the queue.
    pub fn take_scratch(&mut self, which: Scratch, size: usize) -> Result<Allocation> {
        let kept = self.track().scratch[which as usize].take().filter(|kept| kept.size >= size);
        kept.map_or_else(|| Allocation::new(self.queue.context, size), Ok)
    }

    pub fn keep_scratch(&mut self, which: Scratch, memory: Allocation) -> &Allocation {
        self.track().scratch[which as usize].insert(memory)
    }

    /// Puts this command behind the earlier uses of a region that conflict with its own, and later
    /// ones behind it. Returns the memory's record, for its marks.
    #[inline(always)]
    pub fn order<'a>(
        &mut self,
        region: &Region<'a>,
        writes: bool,
    ) -> Result<MutexGuard<'a, Record>> {
        if stage::is_in_use() || !self.timeline.journal.is_empty() {
            self.keep_journal(region, writes)?;
        }
        self.order_plainly(region, writes)
    }

    /// The same, with no regard for rehearsals.
    #[inline(always)]
    pub(super) fn order_plainly<'a>(
        &mut self,
        region: &Region<'a>,
        writes: bool,
    ) -> Result<MutexGuard<'a, Record>> {
        let mut record = region.record();
        let new = Use { range: region.range.clone(), point: self.point, writes };
        if let Some(mirror) = record.mirror.as_mut().filter(|_| writes) {
            mirror.forget(&region.range);
        }
        if !record.repeat(&new) {
            self.add_use(&mut record, new)?;
        }
        Ok(record)
    }

    #[inline(never)]
    fn add_use(&mut self, record: &mut Record, new: Use) -> Result<()> {
        for old in record.conflicts(&new) {
            if old.point.queue != self.point.queue {
                self.wait_for(old.point)?;
            } else if old.range != new.range && covers(&old.range, &new.range) {
                self.keep_reachable(old.point.number)?;
            }
        }
        if !new.range.is_empty() {
            record.add(new);
        }
        Ok(())
    }

    /// This command takes a part of what an earlier one used, so another queue may take the rest.
    /// That one needs an event for the earlier command which does not include this one.
    fn keep_reachable(&mut self, earlier: u64) -> Result<()> {
        let previous = self.point.number - 1;
        let track = self.track();
        let is_running = track.finished < earlier && earlier <= previous;
        if is_running && track.milestone(earlier).is_none() && self.timeline.is_shared() {
            // SAFETY: queues are never released.
            let marker = unsafe { driver::marker(self.handle) }?;
            self.track().add_milestone(previous, marker);
        }
        Ok(())
    }

    fn wait_for(&mut self, point: Point) -> Result<()> {
        let covers = |known: &Point| known.queue == point.queue && known.number >= point.number;
        if self.track().awaited.iter().any(covers) {
            return Ok(());
        }
        let other = &mut self.timeline.tracks[point.queue];
        if other.finished >= point.number {
            return Ok(());
        }
        let handle = other.handle(self.queue.context)?.get();
        let (number, event) = match other.milestone(point.number) {
            Some(milestone) => milestone.clone(),
            // SAFETY: queues are never released.
            None => (other.enqueued, unsafe { driver::marker(handle) }?),
        };
        cl::flush(handle).during("clFlush")?;
        self.wait_for_event(&event)?;
        let awaited = &mut self.track().awaited;
        awaited.retain(|known| known.queue != point.queue);
        awaited.push(Point { number, ..point });
        Ok(())
    }

    /// `event` is of this device, and its queue has been flushed.
    pub(super) fn wait_for_event(&mut self, event: &ClEvent) -> Result<()> {
        // SAFETY: the queue is valid, and the list is one valid event of its context.
        unsafe {
            let barrier = cl::enqueue_barrier_with_wait_list(self.handle, 1, &event.get());
            drop(ClEvent::own(barrier.during("clEnqueueBarrierWithWaitList")?));
        }
        Ok(())
    }

    /// This command uses the results of these launches, so this thread's next synchronisation of
    /// the queue reports their faults.
    pub(super) fn claim<'a>(&mut self, suspects: impl IntoIterator<Item = &'a Suspect>) {
        for suspect in suspects {
            let caller = Caller::current();
            if !suspect.is_clean() && !suspect.is_known_to(&caller) {
                let party = self.queue.party(&caller, self.point.number);
                self.timeline.claims.add(party, suspect, false);
            }
        }
    }
}
