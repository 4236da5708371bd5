//! Times candidates against each other.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::queue::rehearsal::{Take, rehearse};

/// The first round also pays for machine code and for pages, so nobody drops out after that one.
const FIRST_ROUNDS: usize = 2;
const LEAST_ROUNDS: usize = 4;
const MOST_ROUNDS: usize = 16;
/// No round past the least starts once those after the first have taken this long.
const PATIENCE: Duration = Duration::from_millis(200);
/// A candidate that takes this many times the best drops out.
const HOPELESS: u32 = 2;

#[derive(Serialize, Deserialize)]
pub(super) struct Answer {
    pub winner: usize,
    /// For each candidate, the identity of the first kernel that it launches.
    pub kernels: Vec<Option<u64>>,
}

/// Candidates take turns, so that all see the same device, and the best time of each counts.
pub(super) fn hold(count: usize, run: &mut dyn FnMut(usize) -> Result<()>) -> Result<Answer> {
    let (mut kernels, mut refusals) = (vec![None; count], Vec::new());
    let mut field = Vec::from_iter((0..count).map(|index| (Duration::MAX, index)));
    let mut start = Instant::now();
    for round in 1..=MOST_ROUNDS {
        for (best, index) in std::mem::take(&mut field) {
            let Take { first, time } = rehearse(|| run(index))?;
            kernels[index] = first;
            match time {
                Ok(time) => field.push((time.min(best), index)),
                Err(error @ (Error::Fault(_) | Error::Driver { .. } | Error::Forked)) => {
                    return Err(error);
                }
                Err(error) => refusals.push((index, error)),
            }
        }
        let Some(&(least, _)) = field.iter().min() else { break };
        if round == 1 {
            start = Instant::now();
        } else if round >= FIRST_ROUNDS {
            field.retain(|&(time, _)| time <= least * HOPELESS);
        }
        if field.len() == 1 || round >= LEAST_ROUNDS && start.elapsed() > PATIENCE {
            break;
        }
    }
    match field.into_iter().min() {
        Some((_, winner)) => Ok(Answer { winner, kernels }),
        None => Err(explain(refusals)),
    }
}

/// There is one for each candidate.
fn explain(mut refusals: Vec<(usize, Error)>) -> Error {
    let first = refusals[0].1.to_string();
    if refusals.iter().all(|(_, error)| error.to_string() == first) {
        return refusals.remove(0).1;
    }
    refusals.sort_by_key(|(index, _)| *index);
    let reasons = refusals.iter().map(|(index, error)| format!("\n  candidate {index}: {error}"));
    Error::InvalidLaunch(format!("no candidate can run:{}", String::from_iter(reasons)))
}
