//! The owner of shared virtual memory, which frees it once no queue can reach it.

use std::ops::Deref;
use std::ptr::null;
use std::sync::Arc;

use cl3::command_queue as cl;
use cl3::memory::{CL_MAP_READ, CL_MAP_WRITE, CL_MEM_READ_WRITE, CL_MEM_USE_HOST_PTR};
use cl3::types::CL_NON_BLOCKING;

use super::handle::Queue;
use super::transfer::enqueued;
use crate::error::Result;
use crate::memory::{Allocation, SharedMemory, Storage, SvmAddress, checked_size, create};

pub(crate) struct SharedAllocation {
    allocation: Allocation,
}

struct Owner {
    address: SvmAddress,
    /// Any queue of the device.
    queue: Queue,
}

impl SharedAllocation {
    /// Memory whose contents are undefined.
    pub fn new(queue: Queue, size: usize) -> Result<Self> {
        let mut this = Self { allocation: Allocation::shared(queue.context, size)? };
        this.allocation.owner = Some(Arc::new(Owner { address: this.address(), queue }));
        Ok(this)
    }

    /// Memory that every kernel which follows stored pointers is told of, and a buffer that lies in it
    /// and must be dropped first. Commands are ordered by the buffer's history alone.
    pub fn under_buffer(queue: Queue, size: usize) -> Result<(Self, Allocation)> {
        let context = queue.context;
        let memory = Self::new(queue, checked_size(context, size as u128)?)?;
        SharedMemory::of(context).map()?.insert(memory.address(), 0);
        let flags = CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR;
        // SAFETY: the memory has the padded size, and OpenCL makes it the buffer's storage.
        let buffer = unsafe { create(context, flags, size, memory.address().at(0)) }?;
        Ok((memory, Allocation::from_storage(context, Storage::Buffer(buffer), size)))
    }

    /// A buffer that stored pointers may lead to, and any memory that must lie under it for that.
    pub fn reachable(queue: Queue, size: usize) -> Result<(Allocation, Option<Self>)> {
        if !queue.context.info.declares_variables {
            return Ok((Allocation::new(queue.context, size)?, None));
        }
        Self::under_buffer(queue, size).map(|(memory, buffer)| (buffer, Some(memory)))
    }

    /// Waits for the queue, and lets the host use the memory at its address.
    pub fn map(&self, queue: Queue) -> Result<()> {
        let (mut command, start) = (queue.begin()?, self.address().at(0));
        let (on, flags) = (command.handle, CL_MAP_READ | CL_MAP_WRITE);
        // SAFETY: the range is the whole allocation.
        let mapped = unsafe {
            let event =
                cl::enqueue_svm_map(on, CL_NON_BLOCKING, flags, start, self.size, 0, null());
            enqueued(&mut command, "managed memory to host", "clEnqueueSVMMap", event)
        };
        drop(command);
        mapped?.wait()
    }

    /// Gives mapped memory back to the device.
    pub fn unmap(&self, queue: Queue) -> Result<()> {
        let mut command = queue.begin()?;
        // SAFETY: the address is the allocation's.
        unsafe {
            let event = cl::enqueue_svm_unmap(command.handle, self.address().at(0), 0, null());
            enqueued(&mut command, "managed memory to device", "clEnqueueSVMUnmap", event).map(drop)
        }
    }

    /// It still frees the memory.
    pub fn into_allocation(self) -> Allocation {
        self.allocation
    }

    pub fn address(&self) -> SvmAddress {
        match self.allocation.storage {
            Storage::Svm(address) => address,
            Storage::Buffer(_) => unreachable!("it was allocated as shared virtual memory"),
        }
    }
}

impl Owner {
    /// `clSVMFree` does not wait, and any queued kernel may hold the address.
    fn free(&self) -> Result<()> {
        let context = self.queue.context;
        SharedMemory::of(context).map()?.remove(self.address);
        self.queue.forget_saved(self.address)?;
        self.queue.finish_all()?;
        // SAFETY: the commands that could reach it have ended, and no later one is told of it.
        let _ = unsafe { cl3::memory::svm_free(context.handle()?.get(), self.address.at(0)) };
        Ok(())
    }
}

impl Deref for SharedAllocation {
    type Target = Allocation;

    fn deref(&self) -> &Allocation {
        &self.allocation
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        // If a queue cannot be waited for, the memory may still be in use, and is kept.
        let _ = self.free();
    }
}
