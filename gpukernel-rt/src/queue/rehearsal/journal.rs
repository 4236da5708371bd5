//! What rehearsals have overwritten.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr::null;

use cl3::command_queue as cl;
use cl3::types::{CL_NON_BLOCKING, cl_command_queue};

use crate::blame::{Caller, Marks};
use crate::driver::{ClEvent, During};
use crate::error::{Error, Result};
use crate::memory::{Allocation, Region, Storage};
use crate::util::host_room;

/// Some bytes as they were before a rehearsal wrote them. Dropping it may wait for the device.
pub(in crate::queue) struct Saved {
    pub rehearsal: u64,
    pub caller: Caller,
    pub memory: Allocation,
    range: Range<usize>,
    marks: Marks,
    aside: Aside,
    /// It has been put back, or its memory is gone.
    pub is_spent: bool,
}

/// No command copies between a buffer and shared virtual memory, and more of that would be within
/// the reach of kernels. So it is kept on the host.
enum Aside {
    Buffer(Allocation),
    /// With the last copy that uses the bytes.
    Host(Vec<MaybeUninit<u8>>, Option<ClEvent>),
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Out,
    Back,
}

impl Saved {
    /// Enqueues the copy on a queue of the memory's device, which has been ordered for it.
    pub fn new(
        rehearsal: u64,
        (memory, range): (Allocation, Range<usize>),
        queue: cl_command_queue,
    ) -> Result<Self> {
        let size = range.len();
        let aside = match memory.storage {
            Storage::Buffer(_) => Allocation::new(memory.context, size).map(Aside::Buffer),
            Storage::Svm(_) => host_room(size).map(|bytes| Aside::Host(bytes, None)),
        };
        let aside = aside.map_err(|error| {
            Error::OutOfMemory(format!("tuning needs a copy of what a trial writes, but {error}"))
        })?;
        let (caller, marks) = (Caller::current(), memory.region(range.start, size).marks());
        let mut saved = Self { rehearsal, caller, memory, range, marks, aside, is_spent: false };
        saved.copy(queue, Way::Out)?;
        Ok(saved)
    }

    pub fn region(&self) -> Region<'_> {
        self.memory.region(self.range.start, self.range.len())
    }

    /// Puts the bytes back, and with them whatever had spoiled them.
    pub fn restore(&mut self, queue: cl_command_queue) -> Result<()> {
        self.is_spent = true;
        let region = self.region();
        region.record().marks.erase(&region.range, |_| true);
        region.add_marks(&self.marks);
        self.copy(queue, Way::Back)
    }

    fn copy(&mut self, queue: cl_command_queue, way: Way) -> Result<()> {
        fn ends<T>(way: Way, memory: T, aside: T) -> (T, T) {
            if way == Way::Out { (memory, aside) } else { (aside, memory) }
        }
        let (start, size) = (self.range.start, self.range.len());
        match (&self.memory.storage, &mut self.aside) {
            (Storage::Buffer(buffer), Aside::Buffer(aside)) => {
                let (from, to) = ends(way, (buffer.get(), start), (aside.handle(), 0));
                // SAFETY: both buffers hold the range, and the new event is ours.
                unsafe {
                    let event =
                        cl::enqueue_copy_buffer(queue, from.0, to.0, from.1, to.1, size, 0, null());
                    drop(ClEvent::own(event.during("clEnqueueCopyBuffer")?));
                }
            }
            (Storage::Svm(base), Aside::Host(bytes, last)) => {
                let (from, to) = ends(way, base.at(start), bytes.as_mut_ptr().cast());
                // SAFETY: both sides hold the range. The memory is freed only once this is spent and
                // every queue is idle, and the vector once the event has ended.
                *last = Some(unsafe {
                    let event =
                        cl::enqueue_svm_mem_cpy(queue, CL_NON_BLOCKING, to, from, size, 0, null());
                    ClEvent::own(event.during("clEnqueueSVMMemcpy")?)
                });
            }
            _ => unreachable!("each kind of memory has its kind of copy"),
        }
        Ok(())
    }
}

impl Drop for Aside {
    fn drop(&mut self) {
        if let Self::Host(_, Some(copy)) = self {
            // A copy that has failed has ended too.
            let _ = copy.wait();
        }
    }
}
