//! Chooses the fastest of a program's candidates. See docs/tuning.md.

mod answers;
mod contest;

use std::any::type_name;
use std::hash::Hash;
use std::panic::Location;

use self::answers::Question;
use crate::api::Stream;
use crate::driver::fork;
use crate::error::{Error, Result};
use crate::queue::rehearsal::{self, Run};
use crate::util::lock;

impl Stream {
    /// Calls `run` with the fastest of `candidates`, such as block sizes or tile sizes, and returns
    /// that one. `key` is the size of the problem, and whatever else may change the answer.
    ///
    /// The first call for a device, a key and a list times each candidate, and waits for the stream.
    /// Those trials print nothing, and what they write in device memory is undone, so the data ends
    /// as after one run. Later calls from the same place with the same generic arguments, in this
    /// process or another of the same program, only call `run` once.
    ///
    /// `run` must enqueue its work on this thread, and do the same each time. Nothing undoes what it
    /// changes on the host.
    ///
    /// # Errors
    ///
    /// A candidate for which `run` fails is skipped. It is an error if all do, if there are none, or
    /// if a trial meets a [`Fault`](crate::Fault). Device memory is then as it was.
    #[track_caller]
    pub fn tune<'c, C: Hash, F: FnMut(&C) -> Result<()>>(
        &self,
        key: impl Hash,
        candidates: &'c [C],
        mut run: F,
    ) -> Result<&'c C> {
        fork::check()?;
        // A closure's name has the generic arguments of the function around it.
        let place = Location::caller();
        let site = (type_name::<F>(), place.file(), place.line(), place.column());
        let question = Question::new(self.device(), &(site, candidates, key));
        let winner = run_fastest(question, candidates.len(), &mut |at| run(&candidates[at]))?;
        Ok(&candidates[winner])
    }
}

/// Returns the index of the candidate that has run.
fn run_fastest(
    question: Question,
    count: usize,
    run: &mut dyn FnMut(usize) -> Result<()>,
) -> Result<usize> {
    match count {
        0 => return Err(Error::InvalidArgument("there are no candidates to tune".into())),
        1 => return run(0).map(|()| 0),
        _ => {}
    }
    let answers = question.answers(count);
    // One closure may launch other kernels from call to call, and a kernel's code may have changed
    // since the answer was saved. Only a run shows which kernel it is.
    let mut seen = None;
    if let Some((winner, kernel)) = answers.latest() {
        match rehearsal::expect(kernel, || run(winner))? {
            Run::Ran { result, is_as_expected } => {
                if !is_as_expected {
                    answers.doubt();
                }
                return result.map(|()| winner);
            }
            Run::Undone(kernel) => seen = Some((winner, kernel)),
        }
    }
    let turn = lock(&answers.turn);
    let winner = match seen {
        Some((candidate, kernel)) => answers.recall(candidate, kernel),
        // Another thread has found an answer meanwhile.
        None if answers.latest().is_some() => {
            drop(turn);
            return run_fastest(question, count, run);
        }
        None => None,
    };
    let winner = match winner {
        Some(winner) => winner,
        None => answers.add(contest::hold(count, run)?),
    };
    drop(turn);
    run(winner).map(|()| winner)
}
