//! Finds out from the times of real launches whether a rival build is faster than the best so far.

use std::time::Duration;

use crate::config::LaunchConfig;

/// The lead that decides. If noise lets the slower side win a third of the pairs, it is wrong once in 65.
const LEAD: i8 = 6;
const MOST_PAIRS: u8 = 40;
const MOST_UNPAIRED: usize = 8;
/// A rival that gains less than this loses.
const MARGIN: f64 = 1.01;
/// A pair that differs by this much counts twice.
const CLEAR: f64 = 1.5;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub is_rival: bool,
    pub config: LaunchConfig,
    pub time: Duration,
}

/// Launches of the two are compared in pairs, and only wins are counted, so an outlier weighs little.
pub(super) struct Trial {
    /// The rival's wins less its losses.
    pub score: i8,
    pairs: u8,
    /// The latest last.
    unpaired: Vec<Sample>,
    /// Which side has the next launch, if it is the second of two.
    owed: Option<bool>,
}

impl Trial {
    pub fn new(score: i8) -> Self {
        let (score, unpaired) = (score.clamp(-LEAD, LEAD), Vec::with_capacity(MOST_UNPAIRED));
        Self { score, pairs: 0, unpaired, owed: None }
    }

    /// Whether the rival has the next launch. Each has one of every two, and a coin says which, so
    /// that no pattern in the launches favours one.
    pub fn is_rivals_turn(&mut self, coin: bool) -> bool {
        self.owed.take().unwrap_or_else(|| !*self.owed.insert(coin))
    }

    /// Returns whether the rival has won, once that is known.
    pub fn add(&mut self, sample: Sample) -> Option<bool> {
        let others =
            || (self.unpaired.iter().enumerate()).filter(|(_, it)| it.is_rival != sample.is_rival);
        let blocks = |sample: &Sample| sample.config.grid.product();
        let is_full = self.unpaired.len() == MOST_UNPAIRED;
        // Where no shape comes twice, the nearest has to do.
        let partner = (others().rfind(|(_, other)| other.config == sample.config)).or_else(|| {
            others().filter(|_| is_full).min_by_key(|(_, it)| blocks(it).abs_diff(blocks(&sample)))
        });
        let Some((place, &other)) = partner else {
            self.unpaired.drain(..usize::from(is_full));
            self.unpaired.push(sample);
            return None;
        };
        self.unpaired.remove(place);
        let cost = |sample: Sample| sample.time.as_secs_f64() / blocks(&sample) as f64;
        let (best, rival) = if sample.is_rival { (other, sample) } else { (sample, other) };
        self.score += match cost(best) / cost(rival) {
            gain if gain > CLEAR => 2,
            gain if gain > MARGIN => 1,
            gain if gain < 1.0 / CLEAR => -2,
            _ => -1,
        };
        self.pairs += 1;
        (self.score.abs() >= LEAD || self.pairs == MOST_PAIRS).then_some(self.score > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In how many of 200 trials the rival wins, if it takes `ratio` times as long.
    fn wins(ratio: f64, noise: f64, blocks: impl Fn(u32) -> u32) -> usize {
        let mut random = fastrand::Rng::with_seed(1);
        let mut trial = || {
            let mut trial = Trial::new(0);
            (0..10_000).find_map(|launch| {
                let (is_rival, blocks) = (trial.is_rivals_turn(random.bool()), blocks(launch));
                let stall = if random.u8(..20) == 0 { 10.0 } else { 1.0 };
                let factor = if is_rival { ratio } else { 1.0 } * (1.0 + noise * random.f64());
                let time = Duration::from_micros(blocks.into()).mul_f64(factor * stall);
                trial.add(Sample { is_rival, config: LaunchConfig::new(blocks, 32), time })
            })
        };
        (0..200).filter(|_| trial().expect("every trial ends")).count()
    }

    #[test]
    fn the_faster_wins_whatever_the_pattern_of_sizes() {
        let patterns: [fn(u32) -> u32; 3] = [|_| 100, |it| 10 + it % 2 * 1000, |it| 100 + 7 * it];
        for blocks in patterns {
            assert!(wins(0.9, 0.2, blocks) >= 195);
            assert!(wins(1.1, 0.2, blocks) <= 5);
            assert!(wins(1.0, 0.0, blocks) <= 1);
        }
    }
}
