//! The arrays of a peer that runs on the host.

use std::cell::Cell;

use gpukernel_rt::DeviceCopy;

/// As a driver aligns its buffers, so that neither side's vectors straddle more cache lines.
const ALIGNMENT: usize = 128;

/// Elements that the peer may write through their address.
pub struct HostArray<T> {
    cells: Vec<Cell<T>>,
    start: usize,
}

impl<T: DeviceCopy> HostArray<T> {
    pub fn new(values: &[T]) -> Self {
        let mut cells = Vec::<Cell<T>>::with_capacity(ALIGNMENT + values.len());
        let start = cells.as_ptr().align_offset(ALIGNMENT);
        let padding = values.iter().cycle().take(start);
        cells.extend(padding.chain(values).copied().map(Cell::new));
        Self { start: cells.len() - values.len(), cells }
    }

    pub fn address(&self) -> u64 {
        self.cells[self.start..].as_ptr() as u64
    }

    pub fn to_vec(&self) -> Vec<T> {
        self.cells[self.start..].iter().map(Cell::get).collect()
    }
}
