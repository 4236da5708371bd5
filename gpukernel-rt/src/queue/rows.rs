//! Copies of rows and layers between the host and a device.

use std::ptr::null;

use cl3::command_queue as cl;
use cl3::types::CL_NON_BLOCKING;

use super::handle::Queue;
use super::transfer::enqueued;
use crate::error::Result;
use crate::memory::{Span, Storage};

/// The shape of a copy. Nothing in it is zero, and a layer's pitch is a multiple of a row's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rows {
    /// The bytes of a row, the rows of a layer, and the layers.
    pub extent: [usize; 3],
    /// The bytes from one row to the next, and from one layer to the next.
    pub to: [usize; 2],
    /// The same for the source.
    pub from: [usize; 2],
}

impl Rows {
    /// The offset of each row in the destination and in the source.
    pub fn offsets(self) -> impl Iterator<Item = (usize, usize)> {
        let Self { extent: [_, height, depth], to, from } = self;
        let rows = (0..depth).flat_map(move |z| (0..height).map(move |y| (y, z)));
        rows.map(move |(y, z)| (y * to[0] + z * to[1], y * from[0] + z * from[1]))
    }

    /// Whether it is a plain copy.
    pub fn is_one(self) -> bool {
        self.extent[1..] == [1, 1]
    }
}

impl Span<'_> {
    /// # Safety
    ///
    /// The span is from its first row to its last, and the host's stay readable until the copy ends.
    pub unsafe fn write_rows(self, queue: Queue, host: *const u8, rows: Rows) -> Result<()> {
        let (Storage::Buffer(buffer), false) = (&self.allocation.storage, rows.is_one()) else {
            return rows.offsets().try_for_each(|(to, from)| {
                let row = self.slice::<u8>(to..to + rows.extent[0]);
                // SAFETY: passed on to the caller.
                unsafe { row.start_write(queue, host.add(from)) }.map(drop)
            });
        };
        self.check_device(queue)?;
        let mut command = queue.begin()?;
        drop(command.order(&self.region(), true)?);
        let (Rows { extent, to, from }, origins) = (rows, [[self.offset, 0, 0], [0; 3]]);
        // SAFETY: the caller vouches for the rows on both sides.
        unsafe {
            let event = cl::enqueue_write_buffer_rect(
                command.handle,
                buffer.get(),
                CL_NON_BLOCKING,
                origins[0].as_ptr(),
                origins[1].as_ptr(),
                extent.as_ptr(),
                to[0],
                to[1],
                from[0],
                from[1],
                host.cast(),
                0,
                null(),
            );
            enqueued(&mut command, "host to device", "clEnqueueWriteBufferRect", event).map(drop)
        }
    }

    /// # Safety
    ///
    /// The span is from its first row to its last, and the host's stay writable until the copy ends.
    pub unsafe fn read_rows(self, queue: Queue, host: *mut u8, rows: Rows) -> Result<()> {
        let (Storage::Buffer(buffer), false) = (&self.allocation.storage, rows.is_one()) else {
            return rows.offsets().try_for_each(|(to, from)| {
                let row = self.slice::<u8>(from..from + rows.extent[0]);
                // SAFETY: passed on to the caller.
                unsafe { row.start_read(queue, host.add(to)) }.map(drop)
            });
        };
        self.check_device(queue)?;
        let mut command = queue.begin()?;
        drop(command.order(&self.region(), false)?);
        let (Rows { extent, to, from }, origins) = (rows, [[self.offset, 0, 0], [0; 3]]);
        // SAFETY: the caller vouches for the rows on both sides.
        unsafe {
            let event = cl::enqueue_read_buffer_rect(
                command.handle,
                buffer.get(),
                CL_NON_BLOCKING,
                origins[0].as_ptr(),
                origins[1].as_ptr(),
                extent.as_ptr(),
                from[0],
                from[1],
                to[0],
                to[1],
                host.cast(),
                0,
                null(),
            );
            enqueued(&mut command, "device to host", "clEnqueueReadBufferRect", event).map(drop)
        }
    }
}
