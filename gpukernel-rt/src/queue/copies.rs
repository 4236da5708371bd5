//! Whole copies between the host and devices, and the faults that travel with their bytes.

use std::mem::{MaybeUninit, discriminant};
use std::slice;

use super::handle::Queue;
use super::report::Behalf;
use super::staging;
use crate::blame::Marks;
use crate::error::Result;
use crate::memory::Span;

/// The most bytes that a copy by way of the host holds there at once.
const BOUNCE_BYTES: usize = 16 << 20;

impl Span<'_> {
    /// Copies from the host, and returns when `from` is no longer needed. A small copy does not
    /// wait for the device.
    ///
    /// # Safety
    ///
    /// As many bytes as the span has are readable at `from`.
    pub unsafe fn write(self, queue: Queue, from: *const u8) -> Result<()> {
        self.check_device(queue)?;
        if self.size == 0 || !queue.timeline()?.tracks[queue.index].uploads.has_room(self.size) {
            // SAFETY: passed on to the caller.
            return unsafe { self.write_and_wait(queue, from) };
        }
        // SAFETY: the caller vouches for `from`.
        let held = unsafe { slice::from_raw_parts(from.cast::<MaybeUninit<u8>>(), self.size) };
        let held = held.to_vec();
        // SAFETY: the queue keeps `held` until the copy has ended.
        let copy = unsafe { self.start_write_of_known(queue, held.as_ptr().cast()) }?;
        queue.timeline()?.tracks[queue.index].uploads.hold(copy, held);
        Ok(())
    }

    /// # Safety
    ///
    /// As for [`write`](Self::write).
    unsafe fn write_and_wait(self, queue: Queue, from: *const u8) -> Result<()> {
        // SAFETY: the caller vouches for `from`, and each way waits for its commands.
        unsafe {
            match staging::borrow(queue, self, from) {
                Some(chunks) => chunks.write(queue, self, from),
                None if self.size == 0 => Ok(()),
                None => self.start_write(queue, from)?.wait(),
            }
        }
    }

    /// Copies to the host and waits. Returns the marks of the bytes.
    ///
    /// # Safety
    ///
    /// As many bytes as the span has are writable at `to`.
    pub unsafe fn read(self, queue: Queue, to: *mut u8) -> Result<Marks> {
        self.check_device(queue)?;
        let mut marks = self.region().marks();
        // SAFETY: the caller vouches for `to`, and each way waits for its commands.
        unsafe {
            match staging::borrow(queue, self, to) {
                Some(chunks) => chunks.read(queue, self, to)?,
                None if self.size == 0 => {}
                None => self.start_read(queue, to)?.wait()?,
            }
        }
        // Another thread's launch may have written a variable just before the copy began.
        marks.paste(0, &self.region().marks());
        Ok(marks)
    }

    /// Copies to the host, waits for the queue, and returns any fault that spoiled the bytes or
    /// that is this thread's own.
    ///
    /// # Safety
    ///
    /// As many bytes as the span has are writable at `to`.
    pub unsafe fn download(self, queue: Queue, to: *mut u8) -> Result<()> {
        // SAFETY: passed on to the caller.
        let marks = unsafe { self.read(queue, to) }?;
        queue.finish()?;
        queue.report(u64::MAX, Behalf::Own, marks.suspects())
    }

    /// Copies a span of the same size that does not overlap this one, from any device.
    pub fn copy_from(self, queue: Queue, from: Span<'_>) -> Result<()> {
        assert_eq!(self.size, from.size);
        self.check_device(queue).or(from.check_device(queue))?;
        let (to, source) = (self.allocation, from.allocation);
        if self.size == 0 {
            Ok(())
        } else if to.context.index == source.context.index
            && discriminant(&to.storage) == discriminant(&source.storage)
        {
            self.start_copy(queue, from)
        } else {
            self.copy_by_way_of_host(queue, from)
        }
    }

    /// In a copy between devices, the side that is not on the queue's uses its own default queue.
    pub(super) fn queue_beside(self, queue: Queue) -> Queue {
        match self.check_device(queue) {
            Ok(()) => queue,
            Err(_) => Queue::new(self.allocation.context, 0, queue.client),
        }
    }

    fn copy_by_way_of_host(self, queue: Queue, from: Span<'_>) -> Result<()> {
        let (reader, writer) = (from.queue_beside(queue), self.queue_beside(queue));
        let mut bounce = vec![0u8; self.size.min(BOUNCE_BYTES)];
        let mut all = Marks::default();
        for ((at, source), (_, to)) in from.chunks(BOUNCE_BYTES).zip(self.chunks(BOUNCE_BYTES)) {
            // SAFETY: no chunk is larger than `bounce`.
            let marks = unsafe { source.read(reader, bounce.as_mut_ptr()) }?;
            // SAFETY: likewise.
            unsafe { to.write_and_wait(writer, bounce.as_ptr()) }?;
            to.region().add_marks(&marks);
            all.paste(at, &marks);
        }
        reader.report(u64::MAX, Behalf::Own, all.suspects())
    }
}
