//! The books of a pool: its freed blocks by size, and how much it holds.

use std::collections::BTreeMap;

/// What a pool may keep beyond twice the most that has been in use.
const SPARE_BYTES: u64 = 64 << 20;
/// How many of the latest freed blocks of a size are looked at.
const LOOKED_AT: usize = 8;

/// The blocks of a pool. Its owner knows when one may be used again.
pub struct Blocks<B> {
    /// By size, the latest last.
    kept: BTreeMap<usize, Vec<B>>,
    /// The bytes of all blocks, kept or in use.
    pub reserved: Gauge,
    /// The bytes in use.
    pub used: Gauge,
}

/// A number of bytes.
#[derive(Default)]
pub struct Gauge {
    /// Its value.
    pub now: u64,
    /// The most that it has been.
    pub high: u64,
}

impl Gauge {
    /// Raises it.
    pub fn add(&mut self, bytes: usize) {
        self.now += bytes as u64;
        self.high = self.high.max(self.now);
    }
}

/// The size of the block for that many bytes. There are eight for each power of two, so that blocks
/// fit again.
pub fn block_size(bytes: usize) -> usize {
    bytes.max(1).next_multiple_of((bytes.next_power_of_two() / 16).max(512))
}

impl<B> Default for Blocks<B> {
    fn default() -> Self {
        Self { kept: BTreeMap::new(), reserved: Gauge::default(), used: Gauge::default() }
    }
}

impl<B> Blocks<B> {
    /// The latest freed block of that size that needs no wait.
    pub fn take(&mut self, size: usize, is_ready: impl Fn(&B) -> bool) -> Option<B> {
        let blocks = self.kept.get_mut(&size)?;
        let at = (0..blocks.len()).rev().take(LOOKED_AT).find(|&at| is_ready(&blocks[at]))?;
        Some(blocks.remove(at))
    }

    /// The earliest freed block of that size, if there are as many as are worth keeping.
    pub(crate) fn take_surplus(&mut self, size: usize) -> Option<B> {
        let least = if self.is_bloated() { 1 } else { LOOKED_AT / 2 };
        self.kept.get_mut(&size).filter(|blocks| blocks.len() >= least).map(|it| it.remove(0))
    }

    /// Keeps a freed block.
    pub fn keep(&mut self, size: usize, block: B) {
        self.kept.entry(size).or_default().push(block);
    }

    /// Whether it should free what it keeps before it grows.
    pub fn is_bloated(&self) -> bool {
        self.reserved.now > 2 * self.used.high + SPARE_BYTES
    }

    /// Gives up kept blocks, the largest first, until it holds no more than that.
    pub fn trim_to(&mut self, bytes: u64) -> Vec<B> {
        let mut freed = Vec::new();
        while self.reserved.now > bytes
            && let Some((size, blocks)) = self.kept.pop_last()
        {
            self.reserved.now -= (size * blocks.len()) as u64;
            freed.extend(blocks);
        }
        freed
    }
}
