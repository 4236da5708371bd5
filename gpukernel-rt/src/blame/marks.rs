//! The launches whose results some bytes hold.

use std::ops::Range;

use super::Suspect;
use crate::util::{covers, hull, overlap};

/// Past this, marks are merged. That may blame bytes that are good, but never clears any.
const MOST: usize = 64;

/// Ranges of bytes that are not to be trusted if a launch failed.
#[derive(Clone, Default)]
pub(crate) struct Marks(Vec<(Range<usize>, Suspect)>);

impl Marks {
    /// With the room that usual launches need, so that they allocate nothing.
    pub fn with_room() -> Self {
        Self(Vec::with_capacity(4))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn suspects(&self) -> impl Iterator<Item = &Suspect> + Clone {
        self.0.iter().map(|(_, suspect)| suspect)
    }

    /// The suspects of a range. Those that turned out clean are forgotten on the way.
    pub fn on(&mut self, range: &Range<usize>) -> impl Iterator<Item = &(Range<usize>, Suspect)> {
        self.0.retain(|(_, suspect)| !suspect.is_clean());
        self.0.iter().filter(|(marked, _)| overlap(marked, range))
    }

    /// The marks of a range, counted from its start.
    pub fn copy(&mut self, range: &Range<usize>) -> Self {
        let relative = |at: usize| at.clamp(range.start, range.end) - range.start;
        let moved = |(marked, suspect): &(Range<usize>, Suspect)| {
            (relative(marked.start)..relative(marked.end), suspect.clone())
        };
        Self(self.on(range).map(moved).collect())
    }

    /// Adds marks that are counted from `start`.
    pub fn paste(&mut self, start: usize, marks: &Self) {
        for (range, suspect) in &marks.0 {
            self.add(&(start + range.start..start + range.end), suspect);
        }
    }

    pub fn add(&mut self, range: &Range<usize>, suspect: &Suspect) {
        for (marked, known) in &mut self.0 {
            if marked == range && known.shares_verdict(suspect) {
                known.launch = known.launch.max(suspect.launch);
                return;
            }
        }
        self.0.retain(|(marked, known)| !(covers(range, marked) && suspect.implies(known)));
        self.0.push((range.clone(), suspect.clone()));
        self.bound();
    }

    /// Takes a range out of the marks of the chosen suspects.
    pub fn erase(&mut self, range: &Range<usize>, chosen: impl Fn(&Suspect) -> bool) {
        if !self.0.iter().any(|(marked, suspect)| overlap(marked, range) && chosen(suspect)) {
            return;
        }
        let mut rests = Vec::new();
        self.0.retain(|(marked, suspect)| {
            if !overlap(marked, range) || !chosen(suspect) {
                return true;
            }
            let sides = [marked.start..range.start, range.end..marked.end];
            let sides = sides.into_iter().filter(|side| !side.is_empty());
            rests.extend(sides.map(|side| (side, suspect.clone())));
            false
        });
        self.0.append(&mut rests);
        self.bound();
    }

    pub fn retain(&mut self, keep: impl Fn(&Range<usize>) -> bool) {
        self.0.retain(|(marked, _)| keep(marked));
    }

    fn bound(&mut self) {
        if self.0.len() > MOST {
            self.0.retain(|(_, suspect)| !suspect.is_clean());
            self.merge(Suspect::shares_verdict);
        }
        if self.0.len() > MOST {
            // Whoever reads the bytes gets an error either way.
            self.merge(|a, b| a.failure().is_some() && b.failure().is_some());
        }
    }

    /// Lets the later of two marks that are alike stand for both.
    fn merge(&mut self, alike: impl Fn(&Suspect, &Suspect) -> bool) {
        for index in (0..self.0.len()).rev() {
            let (before, after) = self.0.split_at_mut(index + 1);
            let (range, suspect) = &before[index];
            if let Some((marked, kept)) = after.iter_mut().find(|(_, kept)| alike(suspect, kept)) {
                *marked = hull(marked, range);
                if suspect.implies(kept) {
                    kept.launch = suspect.launch;
                }
                self.0.remove(index);
            }
        }
    }
}
