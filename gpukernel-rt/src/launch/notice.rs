//! Tells a person at a terminal why the program is waiting.

use std::io::{self, IsTerminal};
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::util::{lock, warn};

/// How long one build, or a series of them, may take in silence.
const PATIENCE: Duration = Duration::from_millis(1500);
/// A build that is shorter is never worth a line.
const BRIEF: Duration = Duration::from_millis(200);
/// Builds that are further apart are not one series.
const PAUSE: Duration = Duration::from_secs(1);

static SERIES: Mutex<Series> = Mutex::new(Series { running: 0, span: None });

/// Builds that follow each other closely, which a person takes for one wait.
struct Series {
    running: usize,
    /// When the first began, and when the latest began or ended.
    span: Option<(Instant, Instant)>,
}

impl Series {
    /// Adds a build, and returns how long that may take in silence.
    fn begin(&mut self, now: Instant) -> Duration {
        let current = self.span.filter(|&(_, latest)| self.running > 0 || now - latest < PAUSE);
        let start = current.map_or(now, |(start, _)| start);
        (self.running, self.span) = (self.running + 1, Some((start, now)));
        PATIENCE.saturating_sub(now - start).max(BRIEF)
    }

    fn end(&mut self, now: Instant) {
        self.running -= 1;
        self.span = self.span.map(|(start, _)| (start, now));
    }
}

/// It lives as long as a build does.
pub(super) struct Notice {
    _ends_the_timer: Sender<()>,
}

impl Notice {
    /// `None` if nobody is watching.
    pub fn of_build(kernel: &str) -> Option<Self> {
        if !io::stderr().is_terminal() {
            return None;
        }
        let (sender, receiver) = mpsc::channel();
        let (silence, kernel) = (lock(&SERIES).begin(Instant::now()), kernel.to_owned());
        // Without a thread there is only no notice.
        let _ = thread::Builder::new().spawn(move || {
            if receiver.recv_timeout(silence) == Err(RecvTimeoutError::Timeout) {
                warn(format_args!("building kernel `{kernel}` for its first use"));
            }
        });
        Some(Self { _ends_the_timer: sender })
    }
}

impl Drop for Notice {
    fn drop(&mut self) {
        lock(&SERIES).end(Instant::now());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_builds_in_a_row_count_as_one_wait() {
        let (mut series, start) = (Series { running: 0, span: None }, Instant::now());
        let mut silence = |from, to| {
            let [from, to] = [from, to].map(|it| start + Duration::from_millis(it));
            let silence = series.begin(from);
            series.end(to);
            silence.as_millis()
        };
        assert_eq!(silence(0, 700), 1500);
        assert_eq!(silence(800, 1400), 700);
        assert_eq!(silence(1500, 2200), 200);
        assert_eq!(silence(4000, 4100), 1500);
    }
}
