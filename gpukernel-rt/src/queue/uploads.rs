//! Copies of small uploads, kept until the device has read them, so that the host need not wait.

use std::collections::VecDeque;
use std::mem::MaybeUninit;

use crate::driver::ClEvent;

/// A larger upload waits, as a copy of it would cost more than it saves.
const MOST_EACH: usize = 64 << 10;
/// What one queue holds before its uploads wait too.
const MOST_HELD: usize = 16 << 20;
/// What an upload counts for beside its bytes.
const OVERHEAD: usize = 256;

#[derive(Default)]
pub(super) struct Uploads {
    held: VecDeque<(ClEvent, Vec<MaybeUninit<u8>>)>,
    bytes: usize,
}

impl Uploads {
    pub fn has_room(&mut self, size: usize) -> bool {
        self.release();
        size <= MOST_EACH && self.bytes < MOST_HELD
    }

    pub fn hold(&mut self, copy: ClEvent, bytes: Vec<MaybeUninit<u8>>) {
        self.bytes += bytes.len() + OVERHEAD;
        self.held.push_back((copy, bytes));
    }

    /// Frees what the device has read.
    pub fn release(&mut self) {
        while let Some((copy, bytes)) = self.held.front()
            && copy.has_ended().unwrap_or(false)
        {
            self.bytes -= bytes.len() + OVERHEAD;
            self.held.pop_front();
        }
    }
}
