//! Device memory with an address that can be stored.

use std::marker::PhantomData;

use super::Stream;
use super::part::{Contents, Part, owned};
use super::view::writable;
use crate::error::Result;
use crate::queue::SharedAllocation;
use crate::typed::{DeviceCopy, DevicePtr};

/// Like a [`Buffer`](crate::Buffer), but with an address that can be stored in other device memory,
/// as linked structures and arrays of pointers need. It is a kernel's argument like any buffer.
///
/// A kernel that follows stored pointers counts as writing all of a device's `SvmBuffer`s. Dropping
/// one waits for every stream of the device.
pub struct SvmBuffer<T> {
    part: Part,
    element: PhantomData<T>,
}

writable!(SvmBuffer);
owned!(SvmBuffer);

impl<T: DeviceCopy> SvmBuffer<T> {
    fn make(stream: &Stream, contents: Contents<'_, T>) -> Result<Self> {
        let allocate = |size| Ok(SharedAllocation::new(stream.queue(), size)?.into_allocation());
        Part::new(stream, contents, allocate).map(Self::of)
    }

    /// A copy of `values` on the stream's device.
    pub fn from_slice(stream: &Stream, values: &[T]) -> Result<Self> {
        Self::make(stream, Contents::Values(values))
    }

    /// `len` elements whose bytes are all zero.
    pub fn zeroed(stream: &Stream, len: usize) -> Result<Self> {
        Self::make(stream, Contents::Zeros(len))
    }

    /// The address of the first element. A kernel may follow it until the buffer is dropped.
    pub fn device_ptr(&self) -> DevicePtr<T> {
        DevicePtr::at(self.span().region().range.start as u64)
    }
}
