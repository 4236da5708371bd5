//! Copies of rows and layers, each of which is one command.

use std::mem::MaybeUninit;
use std::ptr::null;

use cl3::command_queue as cl;
use cl3::memory::{CL_MEM_READ_WRITE, CL_MEM_USE_HOST_PTR};
use cl3::types::{CL_NON_BLOCKING, cl_mem};

use super::command::Command;
use super::handle::Queue;
use super::report::Behalf;
use super::transfer::enqueued;
use crate::blame::Marks;
use crate::driver::{ClEvent, ClMem};
use crate::error::Result;
use crate::memory::{Allocation, Rows, Span, Storage, create};
use crate::util::host_room;

/// In all of these, a span is from the first byte of its rows to the last.
impl Span<'_> {
    /// # Safety
    ///
    /// The host's rows stay readable until the event ends.
    pub unsafe fn write_rows(self, queue: Queue, host: *const u8, rows: Rows) -> Result<ClEvent> {
        if rows.is_one() {
            // SAFETY: passed on to the caller.
            return unsafe { self.start_write(queue, host) };
        }
        let (buffer, _alias) = self.as_buffer(queue)?;
        let mut command = self.begin_rows(queue, rows)?;
        let (Rows { extent, to, from }, origins) = (rows, [[self.offset, 0, 0], [0; 3]]);
        // SAFETY: the span holds its rows, and the caller vouches for the host's.
        unsafe {
            let event = cl::enqueue_write_buffer_rect(
                command.handle,
                buffer,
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
            enqueued(&mut command, "host to device", "clEnqueueWriteBufferRect", event)
        }
    }

    /// # Safety
    ///
    /// Nothing else uses the host's rows until the event ends.
    pub unsafe fn read_rows(self, queue: Queue, host: *mut u8, rows: Rows) -> Result<ClEvent> {
        if rows.is_one() {
            // SAFETY: passed on to the caller.
            return unsafe { self.start_read(queue, host) };
        }
        let (buffer, _alias) = self.as_buffer(queue)?;
        let mut command = queue.begin()?;
        drop(command.order(&self.region(), false)?);
        let (Rows { extent, to, from }, origins) = (rows, [[self.offset, 0, 0], [0; 3]]);
        // SAFETY: the span holds its rows, and the caller vouches for the host's.
        unsafe {
            let event = cl::enqueue_read_buffer_rect(
                command.handle,
                buffer,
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
            enqueued(&mut command, "device to host", "clEnqueueReadBufferRect", event)
        }
    }

    /// As [`download`](Self::download).
    ///
    /// # Safety
    ///
    /// The host's rows are writable.
    pub unsafe fn download_rows(self, queue: Queue, host: *mut u8, rows: Rows) -> Result<()> {
        // SAFETY: the caller vouches for the rows, and this waits for the copy.
        unsafe { self.read_rows(queue, host, rows) }?.wait()?;
        queue.finish()?;
        queue.report(u64::MAX, Behalf::Own, self.region().marks().suspects())
    }

    /// Copies rows from any device. They may overlap these, which get what they held before.
    pub fn copy_rows(self, queue: Queue, from: Span<'_>, rows: Rows) -> Result<()> {
        self.check_device(queue).or(from.check_device(queue))?;
        let (to, source) = (self.allocation, from.allocation);
        if rows.is_one() && !self.region().overlaps(&from.region()) {
            self.copy_from(queue, from)
        } else if to.context.index != source.context.index {
            self.copy_rows_by_way_of_host(queue, from, rows)
        } else if to.id == source.id {
            // Within one buffer, OpenCL takes only equal pitches, and refuses any overlap.
            let between = Allocation::new(to.context, rows.bytes())?;
            let (gather, scatter) = rows.by_way_of_packed();
            between.span().start_row_copy(queue, from, gather)?;
            self.start_row_copy(queue, between.span(), scatter)
        } else {
            self.start_row_copy(queue, from, rows)
        }
    }

    fn copy_rows_by_way_of_host(self, queue: Queue, from: Span<'_>, rows: Rows) -> Result<()> {
        let mut between = host_room::<MaybeUninit<u8>>(rows.bytes())?;
        let (host, (gather, scatter)) = (between.as_mut_ptr().cast(), rows.by_way_of_packed());
        let (reader, writer) = (from.queue_beside(queue), self.queue_beside(queue));
        // SAFETY: `between` has room for the packed rows, and each copy is waited for.
        unsafe {
            from.read_rows(reader, host, gather)?.wait()?;
            self.write_rows(writer, host, scatter)?.wait()?;
        }
        let marks = from.region().marks();
        self.take_marks(&marks);
        reader.report(u64::MAX, Behalf::Own, marks.suspects())
    }

    /// The two are different allocations of one device.
    fn start_row_copy(self, queue: Queue, source: Span<'_>, rows: Rows) -> Result<()> {
        let buffers = [source.as_buffer(queue)?, self.as_buffer(queue)?];
        let (mut command, region) = (self.begin_rows(queue, rows)?, source.region());
        let marks = command.order(&region, false)?.marks.copy(&region.range);
        self.take_marks(&marks);
        command.claim(marks.suspects());
        let (Rows { extent, to, from }, origins) =
            (rows, [source, self].map(|it| [it.offset, 0, 0]));
        // SAFETY: each span holds its rows.
        unsafe {
            let event = cl::enqueue_copy_buffer_rect(
                command.handle,
                buffers[0].0,
                buffers[1].0,
                origins[0].as_ptr(),
                origins[1].as_ptr(),
                extent.as_ptr(),
                from[0],
                from[1],
                to[0],
                to[1],
                0,
                null(),
            );
            enqueued(&mut command, "device to device", "clEnqueueCopyBufferRect", event).map(drop)
        }
    }

    /// Begins a command that replaces the rows, and with them whatever spoiled them.
    fn begin_rows(self, queue: Queue, rows: Rows) -> Result<Command> {
        let (mut command, region) = (queue.begin()?, self.region());
        let marks = &mut command.order(&region, true)?.marks;
        if marks.on(&region.range).next().is_some() {
            for (start, _) in rows.offsets() {
                let start = region.range.start + start;
                marks.erase(&(start..start + rows.extent[0]), |_| true);
            }
        }
        Ok(command)
    }

    /// What may have spoiled any of the source counts for all of the span.
    fn take_marks(self, marks: &Marks) {
        let region = self.region();
        marks.suspects().for_each(|suspect| region.record().marks.add(&region.range, suspect));
    }

    /// OpenCL copies rows only of buffers, so shared virtual memory gets one that lies in it.
    fn as_buffer(self, queue: Queue) -> Result<(cl_mem, Option<ClMem>)> {
        self.check_device(queue)?;
        let Allocation { context, storage, size, .. } = self.allocation;
        let start = match storage {
            Storage::Buffer(buffer) => return Ok((buffer.get(), None)),
            Storage::Svm(address) => address.at(0),
        };
        // SAFETY: the memory has the padded size, and OpenCL makes it the buffer's storage.
        let alias =
            unsafe { create(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, *size, start) }?;
        Ok((alias.get(), Some(alias)))
    }
}
