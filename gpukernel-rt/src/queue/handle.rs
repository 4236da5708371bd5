//! The name of a queue.

use std::mem;
use std::sync::{Mutex, MutexGuard};

use opencl3::command_queue::CommandQueue;

use super::claims::{Client, Party};
use super::timeline::Timeline;
use crate::blame::Caller;
use crate::device::{Context, PerDevice};
use crate::driver::{During, fork};
use crate::error::Result;
use crate::memory::{Point, Region};
use crate::profile;
use crate::util::lock;

/// An in-order queue, as one client sees it. Queues live until the process ends.
#[derive(Clone, Copy)]
pub(crate) struct Queue {
    pub context: &'static Context,
    /// Its place among the device's queues; the default stream's is 0.
    pub index: usize,
    pub(super) client: Client,
    timeline: &'static Mutex<Timeline>,
}

impl Queue {
    pub(super) fn new(context: &'static Context, index: usize, client: Client) -> Self {
        static TIMELINES: PerDevice<Mutex<Timeline>> = PerDevice::new();
        Self { context, index, client, timeline: TIMELINES.get(context) }
    }

    #[inline]
    pub(super) fn timeline(self) -> Result<MutexGuard<'static, Timeline>> {
        fork::check()?;
        Ok(lock(self.timeline))
    }

    pub(super) fn party(self, caller: &Caller, number: u64) -> Party<'_> {
        Party { caller, client: self.client, queue: Some(self.index), number }
    }

    /// Every queue of the device, as the same client sees it.
    pub fn all(self) -> Result<impl Iterator<Item = Self>> {
        let count = self.timeline()?.tracks.len();
        Ok((0..count).map(move |index| Self { index, ..self }))
    }

    pub fn cl_queue(self) -> Result<&'static CommandQueue> {
        self.timeline()?.tracks[self.index].handle(self.context)
    }

    /// The number of an empty command, which comes after the queue's waits for others too.
    pub fn take_number(self) -> Result<u64> {
        let track = &mut self.timeline()?.tracks[self.index];
        track.enqueued += 1;
        Ok(track.enqueued)
    }

    /// Whether the host has seen that command end.
    pub fn has_finished(self, number: u64) -> Result<bool> {
        Ok(self.timeline()?.tracks[self.index].finished >= number)
    }

    /// Whether its next command is known to come after all that have used some memory.
    pub fn follows_all_uses(self, memory: &Region<'_>) -> bool {
        self.timeline().is_ok_and(|timeline| {
            let has_ended = |it: Point| timeline.tracks[it.queue].finished >= it.number;
            memory.record().points().all(|it| it.queue == self.index || has_ended(it))
        })
    }

    /// Waits for every queue of the device, without a look at faults.
    pub fn finish_all(self) -> Result<()> {
        self.all()?.try_for_each(Self::finish)
    }

    /// Forgets what was to be done after the next wait.
    pub fn drop_chores(self) -> Result<()> {
        let _chores = mem::take(&mut self.timeline()?.tracks[self.index].chores);
        Ok(())
    }

    /// Waits for everything enqueued so far, without a look at faults.
    pub fn finish(self) -> Result<()> {
        let (handle, number, chores) = {
            let track = &mut self.timeline()?.tracks[self.index];
            (track.handle, track.enqueued, mem::take(&mut track.chores))
        };
        if let Some(handle) = handle {
            handle.finish().during("clFinish")?;
        }
        self.timeline()?.tracks[self.index].note_finished(number);
        chores.into_iter().for_each(|chore| chore());
        profile::write_finished();
        Ok(())
    }
}
