//! Points in a queue's work that can be waited for and timed.

use std::time::Duration;

use super::handle::Queue;
use super::report::{Behalf, settle};
use crate::blame::{Caller, Outcome, Suspect};
use crate::driver::{self, ClEvent, During};
use crate::error::Result;

#[derive(Clone)]
pub(crate) struct Marker {
    pub(super) event: ClEvent,
    pub queue: Queue,
    number: u64,
    recorder: Caller,
    /// The launches that the recording thread would have heard of. Whoever waits does too.
    suspects: Vec<Suspect>,
}

impl Queue {
    /// A marker that is reached when everything enqueued so far has ended.
    pub fn record(self) -> Result<Marker> {
        let mut command = self.begin()?;
        let number = command.point.number;
        // SAFETY: queues are never released.
        let event = unsafe { driver::marker(command.handle) }?;
        cl3::command_queue::flush(command.handle).during("clFlush")?;
        command.track().add_milestone(number, event.clone());
        let recorder = Caller::current();
        let suspects = command.timeline.claims.suspects(self.party(&recorder, number));
        Ok(Marker { event, queue: self, number, recorder, suspects })
    }

    /// Whether everything enqueued so far has ended. Asking again enqueues nothing more.
    pub fn is_idle(self) -> Result<bool> {
        let last = {
            let track = &self.timeline()?.tracks[self.index];
            if track.finished >= track.enqueued {
                return Ok(true);
            }
            track.milestone(track.enqueued).map(|(_, event)| event.clone())
        };
        last.map_or_else(|| Ok(self.record()?.event), Result::<_>::Ok)?.has_ended()
    }

    /// Holds back later commands until the marker is reached. For a marker of another device, it
    /// is the calling thread that waits.
    pub fn wait(self, marker: &Marker) -> Result<()> {
        if marker.queue.context.index != self.context.index {
            return marker.synchronize();
        }
        let mut command = self.begin()?;
        command.claim(&marker.suspects);
        command.wait_for_event(&marker.event)
    }
}

impl Marker {
    pub fn synchronize(&self) -> Result<()> {
        self.event.wait()?;
        self.queue.report(self.number, Behalf::Ended, self.suspects.iter())
    }

    /// As [`Queue::synchronize_for_all`].
    pub fn synchronize_for_all(&self) -> Result<()> {
        self.wait()?;
        self.queue.report(self.number, Behalf::All, self.suspects.iter())
    }

    /// Whether nothing is left for [`settle`](Self::settle) to learn.
    pub(super) fn is_settled(&self) -> Result<bool> {
        let party = self.queue.party(&self.recorder, self.number);
        Ok(self.suspects.iter().all(|suspect| !matches!(suspect.outcome(), Outcome::Pending))
            && self.queue.timeline()?.claims.prospects(party).is_empty())
    }

    /// Does all the waiting that its [verdict](Self::verdict) takes, and tells nobody anything.
    pub(super) fn settle(&self) -> Result<()> {
        self.wait()?;
        self.queue.take_stock(self.number)?;
        self.suspects.iter().try_for_each(|suspect| settle(suspect).map(drop))?;
        self.queue.await_endings(self.queue.party(&self.recorder, self.number))
    }

    /// For a task, which may have moved to another thread, and may share one with tasks that wait
    /// for the same launches. So it hears what the recording thread has to, even if that has heard.
    pub(super) fn verdict(&self) -> Result<()> {
        self.wait()?;
        let party = self.queue.party(&self.recorder, self.number);
        let claims = {
            let claims = &mut self.queue.timeline()?.claims;
            [claims.take_failed(party, &self.suspects), claims.inherit(party)].concat()
        };
        let suspects = self.suspects.iter().chain(claims.iter().map(|claim| &claim.suspect));
        let failures = suspects.filter_map(|suspect| Some((suspect, suspect.failure()?)));
        self.queue.tell(&self.recorder, &Vec::from_iter(failures))
    }

    /// Waits, without a look at faults.
    pub fn wait(&self) -> Result<()> {
        self.event.wait()
    }

    pub fn is_reached(&self) -> Result<bool> {
        self.event.has_ended()
    }

    pub fn elapsed_since(&self, start: &Self) -> Result<Duration> {
        (self.queue.context).check_owns(start.queue.context, "the start event")?;
        start.synchronize()?;
        self.synchronize()?;
        Ok(Duration::from_nanos(self.time()?.saturating_sub(start.time()?)))
    }

    /// In nanoseconds, once it is reached.
    pub fn time(&self) -> Result<u64> {
        self.event.end_ns(self.queue.context.info.driver)
    }
}
