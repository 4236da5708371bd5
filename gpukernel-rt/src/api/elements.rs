//! The typed copies that buffers and views have in common.

use std::sync::atomic::Ordering;

use super::Stream;
use crate::device::Context;
use crate::error::{Error, Result};
use crate::memory::{Span, checked_size};
use crate::typed::DeviceCopy;
use crate::util::host_room;

/// How much of an upload is copied at once, to have its padding zeroed.
const CLEANED_BYTES: usize = 16 << 20;

/// The bytes of `len` values, if the device can hold them in one allocation.
pub(super) fn size_of_array<T>(context: &Context, len: usize) -> Result<usize> {
    const { assert!(size_of::<T>() > 0, "a buffer's elements must have a size") };
    checked_size(context, len as u128 * size_of::<T>() as u128)
}

pub(super) fn check_lengths(from: usize, to: usize) -> Result<()> {
    if from == to { Ok(()) } else { Err(Error::LengthMismatch { from, to }) }
}

impl Span<'_> {
    pub fn len<T>(self) -> usize {
        self.size / size_of::<T>()
    }

    pub fn to_vec<T: DeviceCopy>(self, stream: &Stream) -> Result<Vec<T>> {
        let len = self.len::<T>();
        let mut values = host_room::<T>(len)?;
        // SAFETY: the vector has room for the span, which then fills it, and any bits are a `T`.
        unsafe {
            self.download(stream.queue(), values.as_mut_ptr().cast())?;
            values.set_len(len);
        }
        Ok(values)
    }

    pub fn copy_to_slice<T: DeviceCopy>(self, stream: &Stream, to: &mut [T]) -> Result<()> {
        check_lengths(self.len::<T>(), to.len())?;
        // SAFETY: the sizes are equal, and any bits are a `T`.
        unsafe { self.download(stream.queue(), to.as_mut_ptr().cast()) }
    }

    pub fn copy_from_slice<T: DeviceCopy>(self, stream: &Stream, from: &[T]) -> Result<()> {
        check_lengths(from.len(), self.len::<T>())?;
        self.note_written_as::<T>();
        if !T::SHAPE.has_padding || from.is_empty() {
            // SAFETY: the sizes are equal.
            return unsafe { self.write(stream.queue(), from.as_ptr().cast()) };
        }
        let each = match self.allocation.is_variable {
            true => from.len(),
            false => (CLEANED_BYTES / size_of::<T>()).clamp(1, from.len()),
        };
        let mut cleaned = Vec::<T>::with_capacity(each);
        for (values, (_, part)) in from.chunks(each).zip(self.chunks(each * size_of::<T>())) {
            let to = cleaned.as_mut_ptr();
            // SAFETY: `cleaned` has room for the values, which have the size of the part.
            unsafe {
                to.copy_from_nonoverlapping(values.as_ptr(), values.len());
                T::SHAPE.zero_padding(to.cast(), values.len());
                part.write(stream.queue(), to.cast())?;
            }
        }
        Ok(())
    }

    pub fn copy_from_view<T: DeviceCopy>(self, stream: &Stream, from: Span<'_>) -> Result<()> {
        check_lengths(from.len::<T>(), self.len::<T>())?;
        self.note_copy_of::<T>(from);
        self.copy_from(stream.queue(), from)
    }

    /// To be called before `T`s are copied here from other device memory.
    pub fn note_copy_of<T: DeviceCopy>(self, from: Span<'_>) {
        if from.allocation.has_unset_bytes.load(Ordering::Relaxed) {
            self.note_written_as::<T>();
        }
    }

    /// Whether it is a whole number of `T`s, which are aligned and may be read.
    pub fn holds<T: DeviceCopy>(self) -> bool {
        self.size.checked_rem(size_of::<T>()) == Some(0)
            && self.offset.is_multiple_of(align_of::<T>())
            && self.is_readable_as::<T>()
    }

    /// To be called before the host writes `T`s.
    pub fn note_written_as<T: DeviceCopy>(self) {
        if T::SHAPE.has_unset_bytes {
            self.allocation.has_unset_bytes.store(true, Ordering::Relaxed);
        }
    }

    /// Whether reading it as `T`s would look at no byte that the host left unset.
    pub fn is_readable_as<T: DeviceCopy>(self) -> bool {
        T::SHAPE.has_unset_bytes || !self.allocation.has_unset_bytes.load(Ordering::Relaxed)
    }
}
