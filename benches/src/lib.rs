//! What the benchmarks share.

pub mod cuda;
pub mod suite;

use std::process::Command;
use std::time::{Duration, Instant};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The median time of each of `sides`, which take turns so that all see the same machine. Each
/// is first run once untimed.
pub fn medians(
    rounds: usize,
    sides: usize,
    mut time: impl FnMut(usize) -> Result<Duration>,
) -> Result<Vec<Duration>> {
    let mut times = vec![Vec::new(); sides];
    for _ in 0..=rounds {
        for (side, times) in times.iter_mut().enumerate() {
            times.push(time(side)?);
        }
    }
    let median = |mut times: Vec<Duration>| *times[1..].select_nth_unstable(rounds / 2).1;
    Ok(times.into_iter().map(median).collect())
}

/// How long `work` takes by the clock.
pub fn time(work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed())
}

/// Runs a program to its end. A failure quotes its error output.
pub fn run(command: &mut Command) -> Result<()> {
    let output = (command.output()).map_err(|error| format!("{command:?}: {error}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    match output.status.success() {
        true => Ok(()),
        false => Err(format!("{command:?}: {}\n{complaint}", output.status).into()),
    }
}

/// `count` numbers between -1 and 1, the same for the same seed.
pub fn random_floats(seed: u64, count: usize) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..count).map(|_| 2.0 * random.f32() - 1.0).collect()
}

/// Fails unless each value is within `tolerance` of the peer's, relative to the peer's largest.
pub fn check_close(got: &[f32], want: &[f32], tolerance: f32) -> Result<()> {
    let allowed = tolerance * want.iter().fold(0.0, |top: f32, value| top.max(value.abs()));
    let close =
        |index: &usize| got.get(*index).is_some_and(|got| (got - want[*index]).abs() <= allowed);
    match (0..want.len()).find(|index| !close(index)) {
        Some(index) => {
            Err(format!("value {index} is {:?}, not {}", got.get(index), want[index]).into())
        }
        None => Ok(()),
    }
}

/// The command `cargo gpukernel`: `GPUKERNEL_TOOL`, or else the one that this package built.
pub fn tool() -> Command {
    Command::new(std::env::var_os("GPUKERNEL_TOOL").unwrap_or(env!("GPUKERNEL_TOOL").into()))
}
