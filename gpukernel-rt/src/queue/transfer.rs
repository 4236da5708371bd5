//! The single commands that move bytes.

use std::ptr::null;
use std::slice;
use std::sync::atomic::Ordering;

use cl3::command_queue as cl;
use cl3::types::{CL_NON_BLOCKING, cl_event, cl_int};

use super::command::Command;
use super::handle::Queue;
use super::rehearsal::stage;
use crate::driver::{ClEvent, During, fork};
use crate::error::Result;
use crate::memory::{Span, Storage};
use crate::profile::{self, Kind};

impl Span<'_> {
    /// Fails unless the queue can be used with this memory.
    pub fn check_device(self, queue: Queue) -> Result<()> {
        fork::check()?;
        (queue.context).check_owns(self.allocation.context, "the buffer")
    }

    /// Orders the commands that other OpenCL code puts on the queue as reads and writes of this.
    pub fn note_foreign_use(self, queue: Queue) -> Result<()> {
        self.check_device(queue)?;
        let (mut command, region) = (queue.begin()?, self.region());
        stage::note_use(queue, false);
        let marks = command.order(&region, true)?.marks.copy(&region.range);
        command.claim(marks.suspects());
        Ok(())
    }

    /// Begins a command that replaces every byte, and with them whatever spoiled them.
    fn begin_write(self, queue: Queue) -> Result<Command> {
        self.check_device(queue)?;
        let (mut command, region) = (queue.begin()?, self.region());
        command.order(&region, true)?.marks.erase(&region.range, |_| true);
        Ok(command)
    }

    pub fn zero(self, queue: Queue) -> Result<()> {
        self.fill(queue, &[0], "fill with zeros")
    }

    /// The length of `unit` divides 16, the offset and the size. `name` is for profiles.
    pub fn fill(self, queue: Queue, unit: &[u8], name: &str) -> Result<()> {
        if self.size == 0 {
            return self.check_device(queue);
        }
        let Self { offset, size, .. } = self;
        // Drivers fill faster with a wider pattern, which must divide the offset and the size.
        let width = 1 << (offset | size | 16).trailing_zeros();
        let repeated = [u128::from_ne_bytes(std::array::from_fn(|at| unit[at % unit.len()]))];
        let pattern = repeated.as_ptr().cast();
        let mut command = self.begin_write(queue)?;
        let on = command.handle;
        // SAFETY: the range is within the allocation, and the driver copies the pattern at once.
        unsafe {
            let event = match &self.allocation.storage {
                Storage::Buffer(buffer) => {
                    let to = buffer.get();
                    cl::enqueue_fill_buffer(on, to, pattern, width, offset, size, 0, null())
                }
                Storage::Svm(base) => {
                    cl::enqueue_svm_mem_fill(on, base.at(offset), pattern, width, size, 0, null())
                }
            };
            enqueued(&mut command, name, "clEnqueueFillBuffer", event).map(drop)
        }
    }

    /// # Safety
    ///
    /// The span is not empty, and as many bytes at `from` stay readable until the event ends.
    pub(super) unsafe fn start_write(self, queue: Queue, from: *const u8) -> Result<ClEvent> {
        // SAFETY: passed on to the caller.
        unsafe { self.write_in(&mut self.begin_write(queue)?, from) }
    }

    /// The same, of bytes that are there already and will not change.
    ///
    /// # Safety
    ///
    /// As for [`start_write`](Self::start_write).
    pub(super) unsafe fn start_write_of_known(
        self,
        queue: Queue,
        from: *const u8,
    ) -> Result<ClEvent> {
        let mut command = self.begin_write(queue)?;
        // SAFETY: passed on to the caller.
        let event = unsafe { self.write_in(&mut command, from) }?;
        if self.allocation.is_variable
            && !self.allocation.has_unset_bytes.load(Ordering::Relaxed)
            && let Some(mirror) = &mut self.region().record().mirror
        {
            // SAFETY: the caller vouches for the bytes, and all are set.
            mirror.learn(self.offset, unsafe { slice::from_raw_parts(from, self.size) });
        }
        Ok(event)
    }

    /// # Safety
    ///
    /// As for [`start_write`](Self::start_write).
    unsafe fn write_in(self, command: &mut Command, from: *const u8) -> Result<ClEvent> {
        let Self { offset, size, .. } = self;
        let (on, from) = (command.handle, from.cast());
        // SAFETY: the range is within the allocation, and the caller vouches for `from`.
        unsafe {
            let event = match &self.allocation.storage {
                Storage::Buffer(buffer) => {
                    let to = buffer.get();
                    cl::enqueue_write_buffer(on, to, CL_NON_BLOCKING, offset, size, from, 0, null())
                }
                Storage::Svm(base) => {
                    let to = base.at(offset);
                    cl::enqueue_svm_mem_cpy(on, CL_NON_BLOCKING, to, from, size, 0, null())
                }
            };
            enqueued(command, "host to device", "clEnqueueWriteBuffer", event)
        }
    }

    /// # Safety
    ///
    /// The span is not empty, and nothing else uses as many bytes at `to` until the event ends.
    pub(super) unsafe fn start_read(self, queue: Queue, to: *mut u8) -> Result<ClEvent> {
        let Self { offset, size, .. } = self;
        self.check_device(queue)?;
        let mut command = queue.begin()?;
        drop(command.order(&self.region(), false)?);
        let (on, to) = (command.handle, to.cast());
        // SAFETY: the range is within the allocation, and the caller vouches for `to`.
        unsafe {
            let event = match &self.allocation.storage {
                Storage::Buffer(buffer) => {
                    let from = buffer.get();
                    cl::enqueue_read_buffer(on, from, CL_NON_BLOCKING, offset, size, to, 0, null())
                }
                Storage::Svm(base) => {
                    let from = base.at(offset);
                    cl::enqueue_svm_mem_cpy(on, CL_NON_BLOCKING, to, from, size, 0, null())
                }
            };
            enqueued(&mut command, "device to host", "clEnqueueReadBuffer", event)
        }
    }

    /// Copies a span of the same size, device and kind, which does not overlap this one.
    pub(super) fn start_copy(self, queue: Queue, from: Span<'_>) -> Result<()> {
        let (to_storage, from_storage) = (&self.allocation.storage, &from.allocation.storage);
        let (mut command, source) = (self.begin_write(queue)?, from.region());
        let marks = command.order(&source, false)?.marks.copy(&source.range);
        self.region().add_marks(&marks);
        command.claim(marks.suspects());
        let (on, size) = (command.handle, self.size);
        // SAFETY: both ranges are within their allocations, which are on the queue's device.
        unsafe {
            let event = match (from_storage, to_storage) {
                (Storage::Buffer(source), Storage::Buffer(to)) => {
                    let (source, to, at) = (source.get(), to.get(), self.offset);
                    cl::enqueue_copy_buffer(on, source, to, from.offset, at, size, 0, null())
                }
                (Storage::Svm(source), Storage::Svm(to)) => {
                    let (source, to) = (source.at(from.offset), to.at(self.offset));
                    cl::enqueue_svm_mem_cpy(on, CL_NON_BLOCKING, to, source, size, 0, null())
                }
                _ => unreachable!("the two are of one kind"),
            };
            enqueued(&mut command, "device to device", "clEnqueueCopyBuffer", event).map(drop)
        }
    }
}

/// Takes over the event of a copy. Once the copy is enqueued this cannot fail, so the caller always
/// gets to wait for it.
///
/// # Safety
///
/// `event` is what the OpenCL function `call` has just returned.
pub(super) unsafe fn enqueued(
    command: &mut Command,
    name: &str,
    call: &'static str,
    event: Result<cl_event, cl_int>,
) -> Result<ClEvent> {
    // SAFETY: a new event's one reference is the caller's.
    let event = unsafe { ClEvent::own(event.during(call)?) };
    // A queue that cannot be flushed fails again when it is waited for.
    let _ = cl::flush(command.handle);
    profile::record(command.queue.context, command.queue.index, Kind::Copy, name, &event);
    stage::note_event(command.queue, &event);
    let number = command.point.number;
    command.track().add_milestone(number, event.clone());
    Ok(event)
}
