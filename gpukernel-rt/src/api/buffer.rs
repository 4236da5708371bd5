//! Owned device memory, and sharing it with other OpenCL code.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;

use cl3::error_codes::{CL_MISALIGNED_SUB_BUFFER_OFFSET, ClError};
use cl3::memory::{CL_MEM_CONTEXT, CL_MEM_SIZE, get_mem_object_info, retain_mem_object};
use opencl3::memory::{Buffer as ClBuffer, ClMem as _};

use super::Stream;
use super::elements::size_of_array;
use super::part::{Contents, Part, owned};
use super::view::writable;
use crate::driver::{ClMem, During};
use crate::error::{Error, Result};
use crate::memory::{Allocation, Span, Storage};
use crate::typed::DeviceCopy;

/// An array in a device's memory. It may be used on any stream of that device, and may be dropped
/// while work that uses it is queued.
pub struct Buffer<T> {
    part: Part,
    element: PhantomData<T>,
}

writable!(Buffer);
owned!(Buffer);

impl<T: DeviceCopy> Buffer<T> {
    fn make(stream: &Stream, contents: Contents<'_, T>) -> Result<Self> {
        Part::new(stream, contents, |size| Allocation::new(stream.queue().context, size))
            .map(Self::of)
    }

    /// A copy of `values` on the stream's device.
    pub fn from_slice(stream: &Stream, values: &[T]) -> Result<Self> {
        Self::make(stream, Contents::Values(values))
    }

    /// `len` elements whose bytes are all zero.
    pub fn zeroed(stream: &Stream, len: usize) -> Result<Self> {
        Self::make(stream, Contents::Zeros(len))
    }

    /// `len` elements that hold whatever the memory held.
    ///
    /// # Safety
    ///
    /// No element may be read before it has been written.
    pub unsafe fn uninit(stream: &Stream, len: usize) -> Result<Self> {
        Self::make(stream, Contents::Undefined(len))
    }

    /// Adopts a buffer that other OpenCL code made in [`Device::cl_context`]. Both handles keep it
    /// alive. Later uses, on any stream, wait for what is on `stream`'s queue now.
    ///
    /// # Safety
    ///
    /// It is readable, writable and initialised, and it overlaps no other [`Buffer`]. From now on,
    /// other code uses it only as [`with_cl_buffer`](Self::with_cl_buffer) allows.
    ///
    /// [`Device::cl_context`]: crate::Device::cl_context
    pub unsafe fn from_cl_buffer(stream: &Stream, buffer: &ClBuffer<T>) -> Result<Self> {
        let context = stream.queue().context;
        let own = context.handle()?.get();
        let ask = |what| get_mem_object_info(buffer.get(), what).during("clGetMemObjectInfo");
        if ask(CL_MEM_CONTEXT)?.to_ptr() != own.addr() as isize {
            return Err(Error::WrongDevice(format!(
                "the OpenCL buffer was not made in the context of {context}; use Device::cl_context"
            )));
        }
        let size = size_of_array::<T>(context, ask(CL_MEM_SIZE)?.to_size() / size_of::<T>())?;
        // SAFETY: the buffer is valid, and the reference that we add is ours.
        let storage = unsafe {
            retain_mem_object(buffer.get()).during("clRetainMemObject")?;
            Storage::Buffer(ClMem::own(buffer.get()))
        };
        let adopted = Self::of(Part::whole(Allocation::from_storage(context, storage, size)));
        adopted.span().note_foreign_use(stream.queue())?;
        Ok(adopted)
    }

    /// Lends the OpenCL buffer to `enqueue`, which may put commands that read and write it on
    /// [`Stream::cl_queue`]. They run after every earlier use of the buffer and before every later
    /// one, on any stream. Commands enqueued elsewhere or afterwards have no such order.
    ///
    /// The OpenCL buffer may be up to 4 bytes longer than the elements. For a part or a pooled buffer
    /// it is a sub-buffer, and it is an error unless the driver can start one there.
    pub fn with_cl_buffer<R>(
        &mut self,
        stream: &Stream,
        enqueue: impl FnOnce(&mut ClBuffer<T>) -> R,
    ) -> Result<R> {
        self.span().note_foreign_use(stream.queue())?;
        let result = enqueue(&mut self.to_cl_buffer()?);
        self.span().note_foreign_use(stream.queue())?;
        Ok(result)
    }

    fn to_cl_buffer(&self) -> Result<ClBuffer<T>> {
        let Span { allocation, offset, size } = self.span();
        let whole = allocation.handle();
        // SAFETY: the buffer is valid, and opencl3's handle releases the reference that we add.
        unsafe { retain_mem_object(whole) }.during("clRetainMemObject")?;
        if size == allocation.size && allocation.owner.is_none() {
            return Ok(ClBuffer::new(whole));
        }
        // SAFETY: the driver checks the range.
        let part = unsafe { ClBuffer::<u8>::new(whole).create_sub_buffer(0, offset, size.max(1)) };
        match part {
            Ok(part) => Ok(ClBuffer::new(ManuallyDrop::new(part).get())),
            Err(ClError(CL_MISALIGNED_SUB_BUFFER_OFFSET)) => Err(Error::InvalidArgument(format!(
                "this part starts at byte {offset} of its memory, where {} cannot start an OpenCL buffer",
                allocation.context
            ))),
            Err(error) => Err(error).during("clCreateSubBuffer"),
        }
    }
}
