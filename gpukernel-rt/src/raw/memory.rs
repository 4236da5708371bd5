//! Memory that has an address.

use std::ptr;

use cl3::memory::{CL_MEM_READ_WRITE, CL_MEM_USE_HOST_PTR};

use super::Bytes;
use crate::api::Stream;
use crate::device::DeviceKind;
use crate::error::Result;
use crate::launch::address_of;
use crate::memory::{Allocation, RawPointer, Storage, checked_size, create};
use crate::module::Module;
use crate::queue::{Mapping, SharedAllocation};
use crate::typed::{DeviceCopy, Points, Ptr, PtrMut};

/// What CUDA aligns an allocation to.
const ALIGN: usize = 256;

/// A range of a device's memory, which it keeps alive.
pub struct Memory {
    allocation: Allocation,
    offset: usize,
    size: usize,
    address: Option<u64>,
    /// What lies under the buffer, and is dropped after it.
    under: Option<SharedAllocation>,
}

impl Memory {
    /// Undefined bytes, with an address if the device can follow stored pointers.
    pub fn new(stream: &Stream, size: usize) -> Result<Self> {
        let context = stream.queue().context;
        if !context.info.limits.svm {
            return Ok(Self::whole(Allocation::new(context, size)?, None));
        } else if !context.info.costly_svm {
            return Self::shared(stream, size);
        }
        let allocation =
            Allocation::new(context, checked_size(context, size as u128 + ALIGN as u128)?)?;
        let start = address_of(&allocation)? as usize;
        let offset = start.next_multiple_of(ALIGN) - start;
        Ok(Self { allocation, offset, size, address: Some((start + offset) as u64), under: None })
    }

    /// Shared virtual memory, whose address is the host's too while it is [mapped](Self::map).
    pub fn shared(stream: &Stream, size: usize) -> Result<Self> {
        let room = checked_size(stream.queue().context, size as u128 + ALIGN as u128)?;
        let (under, allocation) = SharedAllocation::under_buffer(stream.queue(), room)?;
        let start = under.address().0;
        // A CPU's driver aligns to less. An offset that was zero by chance would cost a second build.
        let least = usize::from(stream.queue().context.info.kind == DeviceKind::Cpu);
        let offset = (start + least).next_multiple_of(ALIGN) - start;
        let address = Some((start + offset) as u64);
        Ok(Self { allocation, offset, size, address, under: Some(under) })
    }

    /// The host's own memory, if the device works on that in place.
    ///
    /// # Safety
    ///
    /// The range stays allocated for as long as the device may use it.
    pub unsafe fn in_place(stream: &Stream, start: *mut u8, size: usize) -> Result<Option<Self>> {
        let context = stream.queue().context;
        if !context.info.prefers_thread_loops {
            return Ok(None);
        }
        // Drivers copy what is not aligned. The bytes before are of the same page, and go unused.
        let offset = start.addr() % ALIGN;
        let flags = CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR;
        // SAFETY: the caller vouches for the range.
        let buffer =
            unsafe { create(context, flags, offset + size, start.wrapping_sub(offset).cast()) }?;
        let allocation = Allocation::from_storage(context, Storage::Buffer(buffer), offset + size);
        let address = address_of(&allocation)? + offset as u64;
        let memory = Self { allocation, offset, size, address: Some(address), under: None };
        Ok((address == start.addr() as u64).then_some(memory))
    }

    /// A module's variable of this index, on the stream's device.
    pub fn variable(module: &Module, index: usize, stream: &Stream) -> Result<Self> {
        Ok(Self::whole(module.loaded().variable(index, stream.queue())?.share()?, None))
    }

    /// All of the buffer that a pointer leads into, and the pointer's offset. Null has none.
    pub fn behind<T: DeviceCopy>(pointer: &Ptr<'_, T>) -> Result<Option<(Self, usize)>> {
        Self::behind_raw(Points::<T>::raw(pointer))
    }

    /// The same, for one that may be written through.
    pub fn behind_mut<T: DeviceCopy>(pointer: &PtrMut<'_, T>) -> Result<Option<(Self, usize)>> {
        Self::behind_raw(Points::<T>::raw(pointer))
    }

    fn behind_raw(pointer: RawPointer<'_>) -> Result<Option<(Self, usize)>> {
        let Some(span) = pointer.span else { return Ok(None) };
        let address = match span.allocation.storage {
            Storage::Svm(address) => Some(address.0 as u64),
            // There, kernels reach a buffer only as an argument.
            Storage::Buffer(_) if span.allocation.context.info.declares_variables => None,
            Storage::Buffer(_) => stored_address(span.allocation)?,
        };
        Ok(Some((Self::whole(span.allocation.share()?, address), span.offset)))
    }

    /// Gives a [variable](Self::variable) its address, which takes a kernel.
    pub fn locate(self) -> Result<Self> {
        Ok(Self { address: stored_address(&self.allocation)?, ..self })
    }

    fn whole(allocation: Allocation, address: Option<u64>) -> Self {
        Self { size: allocation.size, allocation, offset: 0, address, under: None }
    }

    /// The same for all that share one buffer, and never used again.
    pub fn id(&self) -> u64 {
        self.allocation.id
    }

    /// The index of its device among all.
    pub fn device_index(&self) -> usize {
        self.allocation.context.index
    }

    /// Its length in bytes.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Where it starts, if a kernel can reach it through a stored pointer.
    pub fn address(&self) -> Option<u64> {
        self.address
    }

    /// All of it.
    #[inline]
    pub fn bytes(&self) -> Bytes<'_> {
        Bytes(self.allocation.span()).part(self.offset, self.size)
    }

    /// Waits for the stream, and gives [shared](Self::shared) memory to the host.
    pub fn map(&self, stream: &Stream) -> Result<()> {
        self.under.as_ref().map_or(Ok(()), |under| under.map(stream.queue()))
    }

    /// Gives mapped memory back, for the stream's later commands.
    pub fn unmap(&self, stream: &Stream) -> Result<()> {
        self.under.as_ref().map_or(Ok(()), |under| under.unmap(stream.queue()))
    }
}

fn stored_address(buffer: &Allocation) -> Result<Option<u64>> {
    buffer.context.info.limits.svm.then(|| address_of(buffer)).transpose()
}

/// Pinned memory of the host, which copies reach at full speed.
pub struct HostMemory {
    mapping: Mapping,
}

impl HostMemory {
    /// Undefined bytes. It waits for the stream, and so does the drop.
    pub fn new(stream: &Stream, size: usize) -> Result<Self> {
        let room = checked_size(stream.queue().context, size as u128 + ALIGN as u128)?;
        Ok(Self { mapping: Mapping::new(stream.queue(), room)? })
    }

    /// Its first byte.
    pub fn start(&self) -> *mut u8 {
        ptr::with_exposed_provenance_mut(
            self.mapping.start().expose_provenance().next_multiple_of(ALIGN),
        )
    }
}
