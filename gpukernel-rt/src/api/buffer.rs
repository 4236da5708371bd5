//! Owned device memory, and sharing it with other OpenCL code.

use std::marker::PhantomData;

use cl3::memory::{CL_MEM_CONTEXT, CL_MEM_SIZE, get_mem_object_info, retain_mem_object};
use opencl3::memory::{Buffer as ClBuffer, ClMem as _};

use super::Stream;
use super::elements::size_of_array;
use super::view::writable;
use crate::driver::{ClMem, During};
use crate::error::{Error, Result};
use crate::memory::{Allocation, RawPointer, Span, Storage};
use crate::queue::rehearsal::stage::setting_up;
use crate::typed::DeviceCopy;

/// An array in a device's memory. It may be used on any stream of that device, and may be dropped
/// while work that uses it is queued.
pub struct Buffer<T> {
    allocation: Allocation,
    element: PhantomData<T>,
}

writable!(Buffer);

impl<T: DeviceCopy> Buffer<T> {
    /// A copy of `values` on the stream's device.
    pub fn from_slice(stream: &Stream, values: &[T]) -> Result<Self> {
        // SAFETY: the copy writes every element before the buffer is handed out.
        let mut buffer = unsafe { Self::uninit(stream, values.len()) }?;
        let _new = setting_up();
        buffer.copy_from_slice(stream, values)?;
        Ok(buffer)
    }

    /// `len` elements whose bytes are all zero.
    pub fn zeroed(stream: &Stream, len: usize) -> Result<Self> {
        // SAFETY: the fill writes every element, and all later uses are ordered behind it.
        let buffer = unsafe { Self::uninit(stream, len) }?;
        let _new = setting_up();
        buffer.allocation.padded_span().zero(stream.queue())?;
        Ok(buffer)
    }

    /// `len` elements that hold whatever the memory held.
    ///
    /// # Safety
    ///
    /// No element may be read before it has been written.
    pub unsafe fn uninit(stream: &Stream, len: usize) -> Result<Self> {
        let context = stream.queue().context;
        Ok(Self {
            allocation: Allocation::new(context, size_of_array::<T>(context, len)?)?,
            element: PhantomData,
        })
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
        let adopted = Self {
            allocation: Allocation::from_storage(context, storage, size),
            element: PhantomData,
        };
        adopted.span().note_foreign_use(stream.queue())?;
        Ok(adopted)
    }

    /// Lends the OpenCL buffer to `enqueue`, which may put commands that read and write it on
    /// [`Stream::cl_queue`]. They run after every earlier use of the buffer and before every later
    /// one, on any stream. Commands enqueued elsewhere or afterwards have no such order.
    ///
    /// The OpenCL buffer may be up to 4 bytes longer than the elements.
    pub fn with_cl_buffer<R>(
        &mut self,
        stream: &Stream,
        enqueue: impl FnOnce(&mut ClBuffer<T>) -> R,
    ) -> Result<R> {
        let handle = self.allocation.handle();
        self.span().note_foreign_use(stream.queue())?;
        // SAFETY: the buffer is valid, and opencl3's handle releases the reference that we add.
        unsafe { retain_mem_object(handle) }.during("clRetainMemObject")?;
        let result = enqueue(&mut ClBuffer::new(handle));
        self.span().note_foreign_use(stream.queue())?;
        Ok(result)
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
