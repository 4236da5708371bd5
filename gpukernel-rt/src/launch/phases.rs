//! The enqueues of a kernel that synchronises its grid, which runs once for each of its phases.

use std::ops::RangeInclusive;

use gpukernel_abi::DriverArg;
use gpukernel_abi::convention::frames::{HEADER, UNFINISHED};

use super::fit::Demand;
use crate::error::Result;
use crate::memory::{Allocation, Span, checked_size};
use crate::profile;
use crate::queue::{Queue, Scratch};

/// A phase after the last does nothing, and costs far less than asking whether there is one. So a
/// batch is a quarter of what has run, within these bounds.
const BATCH: RangeInclusive<u32> = 8..=128;

pub(super) struct Phases {
    pub frames: Allocation,
    most: Option<u32>,
    /// Those to enqueue next.
    pub batch: RangeInclusive<u32>,
}

impl Phases {
    /// `None` for a program that has no phases.
    pub fn start(demand: &Demand<'_>, queue: Queue) -> Result<Option<Self>> {
        let Demand { program, config, .. } = demand;
        let Some(&DriverArg::Frames(layout)) =
            program.args.iter().find(|it| matches!(it, DriverArg::Frames(_)))
        else {
            return Ok(None);
        };
        let each = u64::from(layout.per_block)
            + demand.per_block(layout.per_thread)
            + u64::from(config.shared_bytes).next_multiple_of(4);
        let bytes = u128::from(each) * u128::from(config.grid.product()) + u128::from(HEADER);
        let bytes = checked_size(queue.context, bytes)?;
        let frames = queue.begin()?.take_scratch(Scratch::Frames, bytes)?;
        let batch = 1..=layout.most_phases.unwrap_or(*BATCH.start());
        let phases = Self { frames, most: layout.most_phases, batch };
        let _ours = profile::pause();
        phases.flag().zero(queue)?;
        Ok(Some(phases))
    }

    /// After a batch has been enqueued, returns the next, if there is one. Unless the number of
    /// phases is bounded, that waits for the device.
    pub fn next(mut self, queue: Queue) -> Result<Option<Self>> {
        let (done, mut unfinished) = (*self.batch.end(), 0u32);
        if self.most.is_none() {
            // SAFETY: the flag is one word. A fault is left for the caller's own synchronisation.
            unsafe { self.flag().read(queue, (&raw mut unfinished).cast()) }?;
        }
        if unfinished != done {
            queue.begin()?.keep_scratch(Scratch::Frames, self.frames);
            return Ok(None);
        }
        // Programs look only at whether a number is 1, and at its lowest bit.
        let first = if done < 1 << 31 { done + 1 } else { 2 + (done + 1) % 2 };
        self.batch = first..=first + (done / 4).clamp(*BATCH.start(), *BATCH.end()) - 1;
        Ok(Some(self))
    }

    fn flag(&self) -> Span<'_> {
        self.frames.span().slice::<u8>(UNFINISHED..UNFINISHED + size_of::<u32>())
    }
}
