//! Tells the numbers that launches will go on passing from those that are only passing through.

use std::time::{Duration, Instant};

/// A number that takes more values than this in turn is not worth a build for each.
const MOST_VALUES: usize = 8;
/// How long a number must keep a new value. That doubles each time, so a slow counter costs few builds.
const PATIENCE: Duration = Duration::from_millis(100);

/// The values that one number has had in the launches that were looked at.
pub(super) struct Values {
    /// The latest first.
    seen: Vec<Value>,
    /// Since when it has had that one.
    since: Option<Instant>,
    /// How many values have been forgotten.
    forgotten: u32,
    patience: Duration,
}

struct Value {
    bits: u64,
    /// How often it has come back after others.
    returns: u32,
    is_steady: bool,
}

impl Values {
    pub fn new() -> Self {
        Self {
            seen: Vec::with_capacity(MOST_VALUES),
            since: None,
            forgotten: 0,
            patience: PATIENCE,
        }
    }

    /// An earlier run built a variant for this value. If each run brings a new one, as a seed does,
    /// they take ever longer to count.
    pub fn recall(&mut self, bits: u64) {
        if self.seen.len() < MOST_VALUES && self.seen.iter().all(|value| value.bits != bits) {
            self.seen.push(Value { bits, returns: 0, is_steady: true });
            self.patience *= 4;
        }
    }

    /// An earlier run found that it changes.
    pub fn recall_change(&mut self) {
        self.forgotten = 1;
        self.patience = self.patience.max(8 * PATIENCE);
    }

    /// Takes the value of a launch, and returns whether it is steady: it is the only one that there
    /// has been, or it keeps coming back as a layer's size does, or it has lasted.
    pub fn observe(&mut self, bits: u64, now: Instant) -> bool {
        let place = self.seen.iter().position(|value| value.bits == bits);
        match place {
            Some(0) => {}
            Some(place) => {
                self.seen[..=place].rotate_right(1);
                self.seen[0].returns = self.seen[0].returns.saturating_add(1);
            }
            None => {
                if self.seen.len() == MOST_VALUES {
                    self.seen.pop();
                    self.forgotten = self.forgotten.saturating_add(1);
                }
                self.seen.insert(0, Value { bits, returns: 0, is_steady: false });
            }
        }
        let since = *self.since.insert(self.since.filter(|_| place == Some(0)).unwrap_or(now));
        let is_only = self.seen.len() == 1 && self.forgotten == 0;
        let value = &mut self.seen[0];
        // Among many values, a few come back by chance.
        value.is_steady |= value.returns > self.forgotten.min(8);
        if !value.is_steady && !is_only && now - since >= self.patience {
            value.is_steady = true;
            self.patience = self.patience.saturating_mul(2);
        }
        value.is_steady || is_only
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The values that count as steady, of launches a millisecond apart.
    fn steady(mut values: Values, launches: impl IntoIterator<Item = u64>) -> Vec<u64> {
        let start = Instant::now();
        let times = (0..).map(|index| start + Duration::from_millis(index));
        let launches = launches.into_iter().zip(times);
        let mut found = Vec::from_iter(
            launches.filter_map(|(bits, now)| values.observe(bits, now).then_some(bits)),
        );
        found.sort_unstable();
        found.dedup();
        found
    }

    #[test]
    fn sizes_that_take_turns_are_steady_and_counters_are_not() {
        assert_eq!(steady(Values::new(), [768, 3072, 768, 50257].repeat(3)), [768, 3072, 50257]);
        assert_eq!(steady(Values::new(), 0..10_000), [0]);
        assert_eq!(steady(Values::new(), (0..10_000).map(|launch| launch / 32)), [0]);
        assert_eq!(steady(Values::new(), (0..10_000).map(|launch| launch % 32)), [0]);
    }

    #[test]
    fn a_new_value_must_last_longer_each_time() {
        assert_eq!(steady(Values::new(), (0..10_000).map(|launch| launch / 300)), [0, 1, 2]);
    }

    #[test]
    fn a_seed_that_differs_between_runs_is_not_taken_at_once() {
        let recalled = || {
            let mut values = Values::new();
            values.recall(7);
            values
        };
        assert_eq!(steady(recalled(), [7]), [7]);
        assert_eq!(steady(recalled(), [8; 300]), []);
    }
}
