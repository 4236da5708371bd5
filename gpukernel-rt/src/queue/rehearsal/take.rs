//! One call of a program's closure, rehearsed or for real.

use std::time::Duration;

use super::stage::{Expectation, Rehearsal, Stage};
use crate::error::{Error, Result};
use crate::queue::report::Behalf;

/// What came of a rehearsal.
pub(crate) struct Take {
    /// The identity of the first kernel that it tried to launch.
    pub first: Option<u64>,
    /// The device's time for its kernels and copies, or the closure's error.
    pub time: Result<Duration>,
}

/// What came of a run that was expected to start with some kernel.
pub(crate) enum Run {
    /// It was for real.
    Ran { result: Result<()>, is_as_expected: bool },
    /// It started with this other kernel, and has been undone from there on.
    Undone(Option<u64>),
}

/// Undoes the rehearsals past this many, also if the closure panics.
struct Curtain(usize);

impl Curtain {
    /// The expectation of an enclosing run ends here, since this one may start with any kernel.
    fn raise(expectation: Option<Expectation>) -> Result<Self> {
        let depth = Stage::with(|stage| {
            (stage.expectation, stage.is_surprised) = (expectation, false);
            stage.rehearsals.len()
        });
        depth.map(Self).ok_or_else(|| Error::Unsupported("a thread cannot tune as it ends".into()))
    }

    /// The rehearsal that began behind it, if any, and whether the expectation was not met.
    fn lower(&self) -> (Option<Rehearsal>, bool) {
        let lower = |stage: &mut Stage| {
            stage.expectation = None;
            (stage.rehearsals.drain(self.0..).next(), std::mem::take(&mut stage.is_surprised))
        };
        Stage::with(lower).unwrap_or_default()
    }
}

impl Drop for Curtain {
    fn drop(&mut self) {
        let _ = self.lower().0.map(|rehearsal| rehearsal.undo());
    }
}

impl Rehearsal {
    /// Waits for its queues, and returns this thread's fault there.
    fn undo(&self) -> Result<()> {
        let undone = Vec::from_iter(self.queues.iter().map(|queue| queue.undo(self.id)));
        let waited = Vec::from_iter(self.queues.iter().map(|queue| {
            queue.finish()?;
            queue.report(u64::MAX, Behalf::Own, [].iter())
        }));
        undone.into_iter().chain(waited).collect()
    }

    fn time(&self) -> Result<Duration> {
        let times = self.events.iter().map(|(event, driver)| {
            Ok(Duration::from_nanos(event.end_ns(driver)?.saturating_sub(event.start_ns(driver)?)))
        });
        times.sum()
    }
}

/// Runs `work` without output, waits for it, and undoes what it wrote on any device.
pub(crate) fn rehearse(work: impl FnOnce() -> Result<()>) -> Result<Take> {
    let curtain = Curtain::raise(None)?;
    Stage::with(Stage::begin_rehearsal);
    let result = work();
    let rehearsal = curtain.lower().0.expect("it has just begun");
    rehearsal.undo()?;
    Ok(Take { first: rehearsal.first, time: result.and_then(|()| rehearsal.time()) })
}

/// Runs `work` for real, unless it starts with another kernel than this one and can still be undone.
pub(crate) fn expect(kernel: Option<u64>, work: impl FnOnce() -> Result<()>) -> Result<Run> {
    let curtain = Curtain::raise(Some(Expectation { kernel, has_read: false }))?;
    let result = work();
    match curtain.lower() {
        (None, is_surprised) => Ok(Run::Ran { result, is_as_expected: !is_surprised }),
        (Some(rehearsal), _) => {
            rehearsal.undo()?;
            match result {
                Err(fault @ Error::Fault(_)) => Err(fault),
                _ => Ok(Run::Undone(rehearsal.first)),
            }
        }
    }
}
