//! Ranges of bytes, as the order of commands sees them.

use std::ops::Range;
use std::ptr;
use std::sync::MutexGuard;

use super::addresses::{AddressMap, SharedMemory, SvmAddress};
use super::allocation::{Allocation, Storage};
use super::history::{History, Record};
use crate::blame::Marks;
use crate::device::Context;
use crate::error::Result;
use crate::util::{covers, overlap};

/// A range of the bytes that a history is about.
#[derive(Clone)]
pub(crate) struct Region<'a> {
    history: &'a History,
    /// Without one, the range is of addresses in shared virtual memory.
    buffer: Option<&'a Allocation>,
    pub range: Range<usize>,
}

impl Allocation {
    #[inline]
    pub fn region(&self, offset: usize, size: usize) -> Region<'_> {
        match self.storage {
            Storage::Buffer(_) => {
                Region { history: &self.history, buffer: Some(self), range: offset..offset + size }
            }
            Storage::Svm(SvmAddress(start)) => {
                SharedMemory::of(self.context).region(start + offset..start + offset + size)
            }
        }
    }
}

impl SharedMemory {
    pub fn region(&self, range: Range<usize>) -> Region<'_> {
        Region { history: &self.history, buffer: None, range }
    }

    /// What a kernel that follows stored pointers can reach, if anything.
    pub fn everything(&self, map: &AddressMap) -> Option<Region<'_>> {
        let mut live = map.ranges(..).filter(|range| !range.is_empty());
        let first = live.next()?;
        let region = self.region(first.start..live.next_back().unwrap_or(first).end);
        self.forget_gaps(map);
        Some(region)
    }
}

impl<'a> Region<'a> {
    /// The record of the whole memory.
    #[inline]
    pub fn record(&self) -> MutexGuard<'a, Record> {
        self.history.record()
    }

    /// Its marks, counted from its start.
    pub fn marks(&self) -> Marks {
        self.record().marks.copy(&self.range)
    }

    pub fn add_marks(&self, marks: &Marks) {
        if !marks.is_empty() {
            self.record().marks.paste(self.range.start, marks);
        }
    }

    pub fn overlaps(&self, other: &Region<'_>) -> bool {
        ptr::eq(self.history, other.history) && overlap(&self.range, &other.range)
    }

    pub fn covers(&self, other: &Region<'_>) -> bool {
        ptr::eq(self.history, other.history) && covers(&self.range, &other.range)
    }

    /// Each allocation that it has bytes of, with those bytes. Only a buffer is kept alive by this.
    pub fn parts(&self, context: &'static Context) -> Result<Vec<(Allocation, Range<usize>)>> {
        if self.range.is_empty() {
            return Ok(Vec::new());
        } else if let Some(buffer) = self.buffer {
            return Ok(vec![(buffer.share()?, self.range.clone())]);
        }
        let part = |Range { start, end }| {
            let storage = Storage::Svm(SvmAddress(start));
            let bytes = self.range.start.max(start) - start..self.range.end.min(end) - start;
            (Allocation::from_storage(context, storage, end - start), bytes)
        };
        let map = SharedMemory::of(context).map()?;
        Ok(map.ranges(..).filter(|live| overlap(live, &self.range)).map(part).collect())
    }
}
