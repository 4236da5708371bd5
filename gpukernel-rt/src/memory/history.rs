//! What commands have done to each range of some memory.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard};

use super::mirror::Mirror;
use crate::blame::Marks;
use crate::util::{covers, hull, lock, overlap};

/// How many ranges that one queue has read, or has written, are told apart.
const MOST_RANGES: usize = 8;

/// A command, by the index of its queue and its number there, from 1.
#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub queue: usize,
    pub number: u64,
}

pub(crate) struct Use {
    pub range: Range<usize>,
    pub point: Point,
    pub writes: bool,
}

pub(crate) struct History(Mutex<Record>);

pub(crate) struct Record {
    /// The oldest first.
    uses: Vec<Use>,
    pub marks: Marks,
    pub mirror: Option<Box<Mirror>>,
}

impl Default for History {
    /// With room for what one queue does, so that its launches allocate nothing.
    fn default() -> Self {
        let uses = Vec::with_capacity(2 * MOST_RANGES);
        Self(Mutex::new(Record { uses, marks: Marks::with_room(), mirror: None }))
    }
}

impl History {
    #[inline]
    pub fn record(&self) -> MutexGuard<'_, Record> {
        lock(&self.0)
    }
}

impl Record {
    /// Lets `new` take the place of the latest use if it repeats that, and so has no new conflicts.
    #[inline]
    pub fn repeat(&mut self, new: &Use) -> bool {
        let latest = self.uses.last_mut().filter(|old| {
            old.range == new.range && (old.point.queue, old.writes) == (new.point.queue, new.writes)
        });
        latest.map(|old| old.point = new.point).is_some()
    }

    /// Commands that all its uses are, or come before.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.uses.iter().map(|it| it.point)
    }

    /// The earlier uses that must end before `new` starts.
    pub fn conflicts<'a>(&'a self, new: &'a Use) -> impl Iterator<Item = &'a Use> {
        (self.uses.iter())
            .filter(|old| (old.writes || new.writes) && overlap(&old.range, &new.range))
    }

    /// Adds a use that has been ordered behind its conflicts.
    pub fn add(&mut self, mut new: Use) {
        let (queue, writes) = (new.point.queue, new.writes);
        let is_alike = |old: &Use| old.point.queue == queue && old.writes == writes;
        // Whatever conflicts with these also conflicts with the new use, which comes after them.
        self.uses.retain(|old| !(covers(&new.range, &old.range) && (writes || is_alike(old))));
        if self.uses.iter().filter(|old| is_alike(old)).count() >= MOST_RANGES {
            // The oldest stays apart, since it is often the one that filled the whole buffer.
            let mut met = 0;
            self.uses.retain(|old| {
                met += usize::from(is_alike(old));
                let is_merged = is_alike(old) && met > 1;
                if is_merged {
                    new.range = hull(&new.range, &old.range);
                }
                !is_merged
            });
        }
        self.uses.push(new);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Against a model that keeps every use, and works out what each command runs after.
    #[test]
    fn a_bounded_record_orders_every_conflict() {
        const QUEUES: usize = 3;
        let mut random = fastrand::Rng::with_seed(1);
        let history = History::default();
        let mut record = lock(&history.0);
        let mut all: Vec<(Use, [u64; QUEUES])> = Vec::new();
        let mut clocks = [[0; QUEUES]; QUEUES];
        for number in 1..=3000 {
            let (queue, start) = (random.usize(..QUEUES), random.usize(..400));
            let (range, writes) = (start..start + random.usize(1..20), random.bool());
            let make = || Use { range: range.clone(), point: Point { queue, number }, writes };
            let (new, clock) = (make(), &mut clocks[queue]);
            for old in record.conflicts(&new) {
                let (_, theirs) = all[old.point.number as usize - 1];
                *clock = std::array::from_fn(|other| clock[other].max(theirs[other]));
            }
            for (old, _) in &all {
                if (old.writes || writes) && overlap(&old.range, &range) {
                    assert!(clock[old.point.queue] >= old.point.number);
                }
            }
            clock[queue] = number;
            all.push((make(), *clock));
            record.add(new);
            assert!(record.uses.len() <= 2 * QUEUES * MOST_RANGES);
        }
    }
}
