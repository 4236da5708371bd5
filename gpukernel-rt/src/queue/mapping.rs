//! Host memory that a device reaches directly.

use std::collections::BTreeMap;
use std::ptr::{null, null_mut};
use std::sync::Mutex;

use cl3::command_queue as cl;
use cl3::memory::{CL_MAP_READ, CL_MAP_WRITE, CL_MEM_ALLOC_HOST_PTR, CL_MEM_READ_WRITE};
use cl3::types::CL_NON_BLOCKING;

use super::handle::Queue;
use crate::device::{Context, PerDevice};
use crate::driver::{ClEvent, ClMem, During, fork};
use crate::error::Result;
use crate::memory::{create, padded};
use crate::util::lock;

/// The end of each pinned range, by its start.
static RANGES: PerDevice<Mutex<BTreeMap<usize, usize>>> = PerDevice::new();

pub(super) fn is_pinned(context: &Context, host: *const u8) -> bool {
    let ranges = lock(RANGES.get(context));
    ranges.range(..=host.addr()).next_back().is_some_and(|(_, &end)| host.addr() < end)
}

/// A host-side buffer object that stays mapped, which is how OpenCL hands out pinned memory.
pub(crate) struct Mapping {
    queue: Queue,
    buffer: ClMem,
    start: *mut u8,
    /// The copies that may still use the memory.
    copies: Mutex<Vec<ClEvent>>,
}

// SAFETY: the mapping owns the memory behind `start`, as a `Box` would.
unsafe impl Send for Mapping {}
// SAFETY: a shared mapping gives out only raw pointers.
unsafe impl Sync for Mapping {}

impl Mapping {
    pub fn new(queue: Queue, size: usize) -> Result<Self> {
        let flags = CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR;
        // SAFETY: these flags take no host pointer.
        let buffer = unsafe { create(queue.context, flags, size, null_mut()) }?;
        let mut start = null_mut();
        let command = queue.begin()?;
        // SAFETY: the range is the whole buffer, and the new event is ours.
        let mapped = unsafe {
            let event = cl::enqueue_map_buffer(
                command.handle,
                buffer.get(),
                CL_NON_BLOCKING,
                CL_MAP_READ | CL_MAP_WRITE,
                0,
                padded(size),
                &mut start,
                0,
                null(),
            );
            ClEvent::own(event.during("clEnqueueMapBuffer")?)
        };
        drop(command);
        mapped.wait()?;
        lock(RANGES.get(queue.context)).insert(start.addr(), start.addr() + size);
        Ok(Self { queue, buffer, start: start.cast(), copies: Mutex::default() })
    }

    pub fn start(&self) -> *mut u8 {
        self.start
    }

    pub fn used_by(&self, copy: ClEvent) {
        let mut copies = lock(&self.copies);
        copies.retain(|copy| !copy.has_ended().unwrap_or(false));
        copies.push(copy);
    }

    /// The memory, once no copy uses it.
    pub fn idle(&self) -> Result<*mut u8> {
        fork::check()?;
        let mut outcome = Ok(self.start);
        for copy in lock(&self.copies).drain(..) {
            outcome = copy.wait().and(outcome);
        }
        outcome
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        if fork::is_child() {
            return;
        }
        let _ = self.idle();
        lock(RANGES.get(self.queue.context)).remove(&self.start.addr());
        if let Ok(command) = self.queue.begin() {
            let (on, buffer) = (command.handle, self.buffer.get());
            // SAFETY: the pointer is this buffer's mapping, and nothing uses it any more.
            let unmapped = unsafe {
                cl::enqueue_unmap_mem_object(on, buffer, self.start.cast(), 0, null())
                    .map(|event| ClEvent::own(event))
            };
            drop(command);
            let _ = unmapped.map(|event| event.wait());
        }
    }
}
