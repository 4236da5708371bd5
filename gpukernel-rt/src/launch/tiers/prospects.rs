//! Looks at some of a kernel's launches, to find the kinds that take enough time to repay a build.

use std::time::{Duration, Instant};

use super::steady::Values;
use crate::device::{DeviceKind, Info};
use crate::launch::facts::{Fact, Packed, Subject};

const MOST_PROSPECTS: usize = 16;
/// A prospect that has not been among this many looks has passed.
const RECENT_LOOKS: u64 = 32;
/// A short kernel is looked at once in half as many launches, at random.
const LONGEST_GAP: u64 = 32;
/// From this length, a look costs a launch nothing that could be measured.
const LONG_LAUNCH: Duration = Duration::from_micros(200);

/// What a kind of launch must take to be worth a build.
#[derive(Clone, Copy)]
pub(super) struct Bar {
    /// Below this, the launch's own cost hides any gain.
    pub each: Duration,
    pub in_all: Duration,
}

impl Bar {
    /// A build for a CPU takes its time from the kernels.
    pub fn of(info: &Info) -> Self {
        let (each, in_all) = if info.kind == DeviceKind::Cpu { (100, 250_000) } else { (8, 500) };
        Self { each: Duration::from_micros(each), in_all: Duration::from_micros(in_all) }
    }
}

/// The launches that have the same steady facts.
#[derive(Default)]
pub(super) struct Prospect {
    pub facts: Vec<Fact>,
    /// The number of its first look, which is never another's.
    pub id: u64,
    last_look: u64,
    looks: u64,
    /// An estimate.
    launches: u64,
    /// The latest few.
    times: [Duration; 5],
    timed: usize,
    /// Its long launches less its short ones, within bounds, so that a spell of noise orders no build.
    balance: i8,
}

impl Prospect {
    /// The median time, or the shorter of two, since a first run may include a driver's own work.
    pub fn typical(&self) -> Option<Duration> {
        let (mut times, count) = (self.times, self.timed.min(self.times.len()));
        (count > 1).then(|| *times[..count].select_nth_unstable((count - 1) / 2).1)
    }

    /// An event costs as much as a launch, so few get one.
    pub fn wants_timing(&self) -> bool {
        let is_long = self.typical().is_some_and(|time| time >= LONG_LAUNCH) && self.timed < 5;
        is_long
            || (2..=4).contains(&self.looks)
            || self.looks > 4 && (self.looks.is_power_of_two() || self.looks.is_multiple_of(256))
    }
}

/// After it is made, it allocates nothing.
pub(super) struct Prospects {
    pub subjects: Vec<(Subject, Values)>,
    all: Vec<Prospect>,
    /// The steady facts of the latest look.
    pub facts: Vec<Fact>,
    looks: u64,
    /// How many launches the next look stands for, and how many of them are still to come.
    gap: u64,
    left: u64,
    pub bar: Bar,
}

impl Prospects {
    pub fn new(subjects: Vec<Subject>, bar: Bar) -> Self {
        let facts = || Vec::with_capacity(subjects.len());
        Self {
            all: Vec::from_iter(
                (0..MOST_PROSPECTS).map(|_| Prospect { facts: facts(), ..Prospect::default() }),
            ),
            facts: facts(),
            subjects: subjects.into_iter().map(|subject| (subject, Values::new())).collect(),
            looks: 0,
            gap: 1,
            left: 1,
            bar,
        }
    }

    /// Counts a launch, and returns whether to look at it.
    #[inline]
    pub fn is_due(&mut self) -> bool {
        self.left = self.left.saturating_sub(1);
        self.left == 0
    }

    /// Sets [`facts`](Self::facts) to those of the launch that are steady and `wanted`. A float is
    /// seldom a size, so it counts only if the user asks.
    pub fn look(&mut self, launch: &Packed<'_>, wanted: impl Fn(Fact) -> bool) {
        let now = Instant::now();
        self.looks += 1;
        self.facts.clear();
        for (subject, values) in &mut self.subjects {
            self.facts.extend(launch.fact(*subject).filter(|&fact| {
                let is_steady = match subject {
                    Subject::Float(_) => false,
                    _ => !subject.is_number() || values.observe(fact.value, now),
                };
                (is_steady || launch.asks_for(*subject)) && wanted(fact)
            }));
        }
    }

    /// Credits the latest look to its prospect, which may take the place of the stalest.
    pub fn credit(&mut self) -> &Prospect {
        let Self { all, facts, looks, gap, .. } = self;
        let found = all.iter().position(|it| it.looks > 0 && it.facts == *facts);
        let place = found.unwrap_or_else(|| {
            let place = (0..all.len()).min_by_key(|&place| all[place].last_look).unwrap_or(0);
            let mut kept = std::mem::take(&mut all[place].facts);
            kept.clone_from(facts);
            all[place] = Prospect { facts: kept, id: *looks, ..Prospect::default() };
            place
        });
        let prospect = &mut all[place];
        prospect.last_look = *looks;
        prospect.looks += 1;
        prospect.launches += *gap;
        prospect
    }

    /// Sets the next look. `time` is what the launch of this one takes, if that is known.
    pub fn schedule(&mut self, time: Option<Duration>, random: u64) {
        let longest = match time {
            _ if self.looks < RECENT_LOOKS => 1,
            Some(time) => LONG_LAUNCH.div_duration_f32(time) as u64,
            None => LONGEST_GAP,
        };
        self.gap = 1 + random % longest.clamp(1, LONGEST_GAP);
        self.left = self.gap;
    }

    pub fn add_time(&mut self, id: u64, time: Duration) {
        if let Some(prospect) = self.all.iter_mut().find(|prospect| prospect.id == id) {
            prospect.times[prospect.timed % prospect.times.len()] = time;
            prospect.timed += 1;
            let step = if time >= self.bar.each { 1 } else { -1 };
            prospect.balance = (prospect.balance + step).clamp(-16, 16);
        }
    }

    /// Gives up a prospect that is worth a build: its facts, and the time of a launch.
    pub fn take_ripe(&mut self) -> Option<(Vec<Fact>, Duration)> {
        let (looks, bar) = (self.looks, self.bar);
        let recent = self.all.iter_mut().filter(|it| it.last_look + RECENT_LOOKS > looks);
        recent.filter(|prospect| prospect.looks > 0 && !prospect.facts.is_empty()).find_map(|it| {
            let time = it.typical().filter(|&time| time >= bar.each && it.balance > 0)?;
            (time.mul_f64(it.launches as f64) >= bar.in_all).then(|| {
                it.looks = 0;
                (it.facts.clone(), time)
            })
        })
    }

    /// Whether launches like that of the latest look are known to be too short for a build.
    pub fn latest_is_short(&self) -> bool {
        let latest = self.all.iter().find(|it| it.looks > 0 && it.last_look == self.looks);
        latest.and_then(Prospect::typical).is_some_and(|time| time < self.bar.each)
    }
}
