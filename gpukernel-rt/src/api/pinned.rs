//! Host memory that a device reaches directly.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::Mutex;
use std::{fmt, slice};

use super::Stream;
use super::elements::{check_lengths, size_of_array};
use crate::error::Result;
use crate::memory::Span;
use crate::queue::Pinned;
use crate::typed::DeviceCopy;
use crate::util::lock;

/// Page-locked host memory, which a GPU copies faster than a `Vec`'s. It is used as a slice.
///
/// [`Buffer::copy_from_pinned`](crate::Buffer::copy_from_pinned) and
/// [`Buffer::copy_to_pinned`](crate::Buffer::copy_to_pinned) return at once, and looking at the
/// slice waits for them. A look cannot fail, so call [`Stream::synchronize`] to learn whether the
/// work before them did.
pub struct PinnedBuffer<T> {
    memory: Pinned,
    /// From the start of the memory to the first element, which aligns it.
    offset: usize,
    len: usize,
    /// Elements with padding are followed by a copy in which it is zero, and that is what a device
    /// gets. This tells whether the copy is up to date.
    is_copied: Mutex<bool>,
    element: PhantomData<T>,
}

impl<T: DeviceCopy> PinnedBuffer<T> {
    /// `len` elements of zero bytes, pinned for the stream's device.
    pub fn zeroed(stream: &Stream, len: usize) -> Result<Self> {
        let copies = if T::SHAPE.has_padding { 2 } else { 1 };
        let size = size_of_array::<T>(stream.queue().context, len.saturating_mul(copies))?;
        let size = size + align_of::<T>();
        let memory = Pinned::new(stream.queue(), size)?;
        // SAFETY: the new memory has `size` bytes.
        unsafe { memory.start().write_bytes(0, size) };
        Ok(Self {
            offset: memory.start().addr().wrapping_neg() % align_of::<T>(),
            memory,
            len,
            is_copied: Mutex::new(false),
            element: PhantomData,
        })
    }

    /// A pinned copy of `values`.
    pub fn from_slice(stream: &Stream, values: &[T]) -> Result<Self> {
        let mut pinned = Self::zeroed(stream, values.len())?;
        pinned.copy_from_slice(values);
        Ok(pinned)
    }

    /// The number of elements. It does not wait for copies.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    fn first(&self) -> *mut T {
        self.memory.start().wrapping_add(self.offset).cast()
    }

    pub(super) fn fill_from(&mut self, stream: &Stream, from: Span<'_>) -> Result<()> {
        check_lengths(from.len::<T>(), self.len)?;
        // SAFETY: the elements have the size of the span.
        unsafe { self.memory.fill(stream.queue(), self.offset, from) }?;
        self.is_copied = Mutex::new(false);
        Ok(())
    }

    pub(super) fn send_to(&self, stream: &Stream, to: Span<'_>) -> Result<()> {
        check_lengths(self.len, to.len::<T>())?;
        let mut offset = self.offset;
        if T::SHAPE.has_padding {
            offset += to.size;
            self.memory.wait_until_filled()?;
            let mut is_copied = lock(&self.is_copied);
            if !*is_copied {
                // SAFETY: there is room for the copy. Whatever outdated it waited until no device
                // was reading it, and none has started since.
                unsafe {
                    let copy = self.first().add(self.len);
                    copy.copy_from_nonoverlapping(self.first(), self.len);
                    T::SHAPE.zero_padding(copy.cast(), self.len);
                }
                *is_copied = true;
            }
        }
        to.note_written_as::<T>();
        // SAFETY: the elements have the size of the span, and every change waits for the copy.
        unsafe { self.memory.send(stream.queue(), offset, to) }
    }
}

impl<T: DeviceCopy> Deref for PinnedBuffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.memory.prepare_to_read();
        // SAFETY: the elements are aligned and initialised, and any bits are a `T`. No copy into
        // them is running, and starting one takes `&mut self`.
        unsafe { slice::from_raw_parts(self.first(), self.len) }
    }
}

impl<T: DeviceCopy> DerefMut for PinnedBuffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        self.memory.prepare_to_write();
        self.is_copied = Mutex::new(false);
        // SAFETY: as in `deref`, and no copy at all can start during an exclusive borrow.
        unsafe { slice::from_raw_parts_mut(self.first(), self.len) }
    }
}

impl<T> fmt::Debug for PinnedBuffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PinnedBuffer").field("len", &self.len).finish_non_exhaustive()
    }
}
