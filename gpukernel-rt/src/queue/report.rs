//! What a thread is told when it has waited for a queue.

use std::sync::OnceLock;

use super::claims::{Claim, Client, Party};
use super::handle::Queue;
use super::watches;
use crate::blame::{Caller, Failure, Outcome, Suspect};
use crate::error::{Error, Result};
use crate::util::lock;

static AFTER_WAIT: OnceLock<fn()> = OnceLock::new();

/// Has every thread that has waited for a queue call `hook`. There is room for one.
pub(crate) fn after_each_wait(hook: fn()) {
    AFTER_WAIT.get_or_init(|| hook);
}

/// Whose launches a thread has waited for, beside its own.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Behalf {
    /// Nobody's: it wanted some bytes.
    Own,
    /// Those of threads that have ended, since it wanted the stream's work to be done.
    Ended,
    /// Those of every thread, as in CUDA, where a fault is the whole device's.
    All,
}

impl Queue {
    /// Waits for everything enqueued so far, prints its output, and returns this thread's fault.
    pub fn synchronize(self) -> Result<()> {
        self.finish()?;
        self.report(u64::MAX, Behalf::Ended, [].iter())
    }

    /// The same, but the fault may be any thread's.
    pub fn synchronize_for_all(self) -> Result<()> {
        self.finish()?;
        self.report(u64::MAX, Behalf::All, [].iter())
    }

    /// For a thread that has waited for the commands up to `number`, and has received the results
    /// of `received`: prints the output, and returns the first fault that is its to hear of.
    pub(super) fn report<'a>(
        self,
        number: u64,
        behalf: Behalf,
        received: impl Iterator<Item = &'a Suspect>,
    ) -> Result<()> {
        self.take_stock(number)?;
        let mut received = received.peekable();
        if received.peek().is_none() && self.timeline()?.claims.is_empty() {
            return Ok(());
        }
        let caller = Caller::current();
        let party = self.party(&caller, number);
        let inherited = match behalf {
            Behalf::Own => Vec::new(),
            Behalf::Ended => {
                self.await_endings(party)?;
                self.timeline()?.claims.inherit(party)
            }
            Behalf::All => self.timeline()?.claims.take_from_others(party),
        };
        let own = self.timeline()?.claims.take(party);

        // A launcher hears of a fault on the launch's stream even if another has told it already.
        let mut suspects: Vec<(&Suspect, bool)> = Vec::new();
        suspects.extend(own.iter().map(|claim| (&claim.suspect, claim.is_launcher)));
        suspects.extend(inherited.iter().map(|claim| (&claim.suspect, false)));
        suspects.extend(received.map(|suspect| -> (&Suspect, _) { (suspect, false) }));
        let mut news = Vec::new();
        for (suspect, is_launcher) in suspects {
            if let Some(failure) = settle(suspect)?
                && (is_launcher || !failure.is_known_to(&caller))
            {
                news.push((suspect, failure));
            }
        }
        self.tell(&caller, &news)
    }

    /// Returns the first of these faults, and notes that the thread has had them all.
    pub(super) fn tell(self, caller: &Caller, news: &[(&Suspect, &Failure)]) -> Result<()> {
        news.iter().for_each(|(_, failure)| failure.tell(caller));
        // A fault on another queue comes first, as it may be the cause of those on this one.
        match news
            .iter()
            .min_by_key(|(it, failure)| (it.verdict.queue == self.index, failure.launch))
        {
            Some((_, failure)) => Err(Error::Fault(Box::new(failure.fault.clone()))),
            None => Ok(()),
        }
    }

    /// What follows each wait for the commands up to this number.
    pub(super) fn take_stock(self, number: u64) -> Result<()> {
        self.collect(number)?;
        AFTER_WAIT.get().inspect(|hook| hook());
        Ok(())
    }

    /// Gives the threads whose faults the party may inherit the time to end.
    pub(super) fn await_endings(self, party: Party<'_>) -> Result<()> {
        let prospects = self.timeline()?.claims.prospects(party);
        let mut going_on: Vec<&Caller> = Vec::new();
        for Claim { caller, suspect, .. } in &prospects {
            if let Some(failure) = settle(suspect)?
                && !going_on.contains(&caller)
                && !caller.is_ending(|| failure.is_known_to(caller))
            {
                going_on.push(caller);
            }
        }
        Ok(())
    }

    /// Reads the status buffers that the commands up to this number have used.
    pub(super) fn collect(self, number: u64) -> Result<()> {
        let collecting = self.timeline()?.tracks[self.index].collecting;
        let mut reader = lock(collecting);
        let mut closed = self.timeline()?.tracks[self.index].watches.close(number);
        if closed.is_empty() {
            return Ok(());
        }
        watches::read(&mut reader, self.context, self.cl_queue()?.get(), &mut closed)?;
        let timeline = &mut *self.timeline()?;
        timeline.tracks[self.index].watches.reuse(closed);
        timeline.claims.prune();
        Ok(())
    }
}

/// Waits until it is known whether a launch failed.
pub(super) fn settle(suspect: &Suspect) -> Result<Option<&Failure>> {
    if let Outcome::Pending = suspect.outcome() {
        let verdict = &suspect.verdict;
        Queue::new(verdict.context, verdict.queue, Client::NONE).collect(u64::MAX)?;
    }
    Ok(suspect.failure())
}
