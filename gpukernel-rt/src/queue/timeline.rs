//! The state of a device's queues, under one lock. Nothing waits while it holds that lock.

use std::collections::VecDeque;
use std::sync::Mutex;

use opencl3::command_queue::{CL_QUEUE_PROFILING_ENABLE, CommandQueue};

use super::claims::Claims;
use super::rehearsal::journal::Saved;
use super::status::Reader;
use super::uploads::Uploads;
use super::watches::Watches;
use crate::blame::Suspect;
use crate::device::Context;
use crate::driver::{ClEvent, During};
use crate::error::Result;
use crate::memory::{Allocation, Point};

/// How many of a queue's latest events are kept.
const MOST_MILESTONES: usize = 8;

pub(super) struct Timeline {
    /// The first is the default queue's. They are used again, so that a `Point` never dangles.
    pub tracks: Vec<Track>,
    pub claims: Claims,
    /// The suspects of the launch being enqueued; kept so that it allocates nothing.
    pub inputs: Vec<Suspect>,
    /// What rehearsals have overwritten, the oldest first. None may be dropped under the lock.
    pub journal: Vec<Saved>,
}

/// The state of one queue.
pub(super) struct Track {
    /// Made on first use, and never released.
    pub handle: Option<&'static CommandQueue>,
    /// Held while status buffers are read, so that no thread's synchronisation returns before the
    /// output is printed and the verdicts are in.
    pub collecting: &'static Mutex<Reader>,
    pub leases: usize,
    /// Whether a new stream may have it.
    pub is_free: bool,
    pub enqueued: u64,
    pub finished: u64,
    /// How far this queue has waited for others.
    pub awaited: Vec<Point>,
    /// Events that end once the command of that number has, the oldest first.
    pub milestones: VecDeque<(u64, ClEvent)>,
    pub watches: Watches,
    pub uploads: Uploads,
    pub scratch: [Option<Allocation>; 4],
    /// What to do once the commands so far have run.
    pub chores: Vec<Box<dyn FnOnce() + Send>>,
}

impl Default for Timeline {
    fn default() -> Self {
        let inputs = Vec::with_capacity(32);
        Self { tracks: vec![Track::new()], claims: Claims::default(), inputs, journal: Vec::new() }
    }
}

impl Timeline {
    /// Whether more than one queue is in use.
    pub fn is_shared(&self) -> bool {
        self.tracks.iter().filter(|track| track.leases > 0 && track.handle.is_some()).count() > 1
    }
}

impl Track {
    pub fn new() -> Self {
        Self {
            handle: None,
            collecting: Box::leak(Box::default()),
            leases: 0,
            is_free: false,
            enqueued: 0,
            finished: 0,
            awaited: Vec::new(),
            milestones: VecDeque::with_capacity(MOST_MILESTONES),
            watches: Watches::default(),
            uploads: Uploads::default(),
            scratch: Default::default(),
            chores: Vec::new(),
        }
    }

    #[inline]
    pub fn handle(&mut self, context: &Context) -> Result<&'static CommandQueue> {
        self.handle.map_or_else(|| self.create(context), Ok)
    }

    #[cold]
    fn create(&mut self, context: &Context) -> Result<&'static CommandQueue> {
        // The OpenCL 1.2 call works on every driver.
        #[allow(deprecated)]
        let created = CommandQueue::create_default(context.handle()?, CL_QUEUE_PROFILING_ENABLE)
            .during("clCreateCommandQueue")?;
        Ok(self.handle.insert(Box::leak(Box::new(created))))
    }

    pub fn add_milestone(&mut self, number: u64, event: ClEvent) {
        if self.milestones.len() == MOST_MILESTONES {
            self.milestones.pop_front();
        }
        self.milestones.push_back((number, event));
    }

    /// The first milestone at or after a command.
    pub fn milestone(&self, number: u64) -> Option<&(u64, ClEvent)> {
        self.milestones.iter().find(|(reached, _)| *reached >= number)
    }

    pub fn note_finished(&mut self, number: u64) {
        self.finished = self.finished.max(number);
        self.milestones.retain(|(reached, _)| *reached > number);
        self.uploads.release();
    }
}
