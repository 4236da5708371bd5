//! Device memory with an address that can be stored.

use std::marker::PhantomData;

use super::Stream;
use super::elements::size_of_array;
use super::view::writable;
use crate::error::Result;
use crate::memory::{RawPointer, Span};
use crate::queue::SharedAllocation;
use crate::queue::rehearsal::stage::setting_up;
use crate::typed::{DeviceCopy, DevicePtr};

/// Like a [`Buffer`](crate::Buffer), but with an address that can be stored in other device memory,
/// as linked structures and arrays of pointers need. It is a kernel's argument like any buffer.
///
/// A kernel that follows stored pointers counts as writing all of a device's `SvmBuffer`s. Dropping
/// one waits for every stream of the device.
pub struct SvmBuffer<T> {
    allocation: SharedAllocation,
    element: PhantomData<T>,
}

writable!(SvmBuffer);

impl<T: DeviceCopy> SvmBuffer<T> {
    /// A copy of `values` on the stream's device.
    pub fn from_slice(stream: &Stream, values: &[T]) -> Result<Self> {
        let mut buffer = Self::allocate(stream, values.len())?;
        let _new = setting_up();
        buffer.copy_from_slice(stream, values)?;
        Ok(buffer)
    }

    /// `len` elements whose bytes are all zero.
    pub fn zeroed(stream: &Stream, len: usize) -> Result<Self> {
        let buffer = Self::allocate(stream, len)?;
        let _new = setting_up();
        buffer.allocation.padded_span().zero(stream.queue())?;
        Ok(buffer)
    }

    fn allocate(stream: &Stream, len: usize) -> Result<Self> {
        let size = size_of_array::<T>(stream.queue().context, len)?;
        Ok(Self { allocation: SharedAllocation::new(stream.queue(), size)?, element: PhantomData })
    }

    /// The address of the first element. A kernel may follow it until the buffer is dropped.
    pub fn device_ptr(&self) -> DevicePtr<T> {
        DevicePtr::at(self.allocation.address().0 as u64)
    }

    pub(crate) fn span(&self) -> Span<'_> {
        self.allocation.span()
    }

    pub(crate) fn raw(&self) -> RawPointer<'_> {
        self.span().pointer(false)
    }

    pub(crate) fn raw_mut(&mut self) -> RawPointer<'_> {
        self.span().pointer(true)
    }
}
