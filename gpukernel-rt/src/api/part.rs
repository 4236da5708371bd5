//! The bytes that a buffer owns: all of an allocation, or a part that no other buffer has.

use std::sync::atomic::Ordering;

use super::Stream;
use super::elements::size_of_array;
use crate::driver::fork;
use crate::error::{Error, Result};
use crate::memory::{Allocation, Span};
use crate::queue::rehearsal::stage::setting_up;
use crate::typed::DeviceCopy;

pub(super) struct Part {
    /// It is shared with the other parts, but knows for this one alone whether bytes are unset.
    pub allocation: Allocation,
    offset: usize,
    size: usize,
}

/// What a new buffer holds.
#[derive(Clone, Copy)]
pub(super) enum Contents<'a, T> {
    Undefined(usize),
    Zeros(usize),
    Values(&'a [T]),
}

impl Part {
    pub fn whole(allocation: Allocation) -> Self {
        Self { offset: 0, size: allocation.size, allocation }
    }

    pub fn new<T: DeviceCopy>(
        stream: &Stream,
        contents: Contents<'_, T>,
        allocate: impl Fn(usize) -> Result<Allocation>,
    ) -> Result<Self> {
        let len = match contents {
            Contents::Undefined(len) | Contents::Zeros(len) => len,
            Contents::Values(values) => values.len(),
        };
        let (queue, _new) = (stream.queue(), setting_up());
        let size = size_of_array::<T>(queue.context, len)?;
        // Drivers allocate lazily, so it may be the first write that finds no room.
        queue.with_room(|| {
            let allocation = allocate(size)?;
            match contents {
                Contents::Undefined(_) => {}
                Contents::Zeros(_) => allocation.padded_span().zero(queue)?,
                Contents::Values(values) => allocation.span().copy_from_slice(stream, values)?,
            }
            Ok(Self::whole(allocation))
        })
    }

    #[inline]
    pub fn span(&self) -> Span<'_> {
        Span { allocation: &self.allocation, offset: self.offset, size: self.size }
    }

    pub fn split_off<T>(&mut self, at: usize) -> Result<Self> {
        fork::check()?;
        let len = self.span().len::<T>();
        if at > len {
            return Err(Error::InvalidArgument(format!("cannot split {len} elements at {at}")));
        }
        let (allocation, kept) = (self.allocation.share()?, at * size_of::<T>());
        let has_unset_bytes = self.allocation.has_unset_bytes.load(Ordering::Relaxed);
        allocation.has_unset_bytes.store(has_unset_bytes, Ordering::Relaxed);
        let rest = Self { allocation, offset: self.offset + kept, size: self.size - kept };
        self.size = kept;
        Ok(rest)
    }

    /// Keeps only those elements, unless they are out of bounds.
    pub fn narrow<T>(&mut self, range: impl std::ops::RangeBounds<usize>) -> bool {
        let Ok(Span { offset, size, .. }) = self.span().try_slice::<T>(range) else { return false };
        (self.offset, self.size) = (offset, size);
        true
    }
}

/// The parts and casts of a type that is a [`Part`] and a `PhantomData`.
macro_rules! owned {
    ($name:ident) => {
        impl<T: $crate::DeviceCopy> $name<T> {
            pub(super) fn of(part: $crate::api::part::Part) -> Self {
                Self { part, element: std::marker::PhantomData }
            }

            /// Keeps the elements before `at`, and returns the rest as a buffer of their own. Nothing
            /// is copied, and the memory is freed once all of its parts have been dropped.
            ///
            /// # Errors
            ///
            /// If `at` is past the end. The buffer is then as it was.
            pub fn split_off(&mut self, at: usize) -> $crate::Result<Self> {
                self.part.split_off::<T>(at).map(Self::of)
            }

            /// Only the elements in `range`, without a copy. It keeps all of the memory alive.
            ///
            /// # Errors
            ///
            /// Gives the buffer back if the range is out of bounds.
            pub fn into_slice(
                mut self,
                range: impl std::ops::RangeBounds<usize>,
            ) -> $crate::Result<Self, Self> {
                if self.part.narrow::<T>(range) { Ok(self) } else { Err(self) }
            }

            /// The same bytes as elements of another type, without a copy.
            ///
            /// # Errors
            ///
            /// Gives the buffer back where [`View::cast`](crate::View::cast) would give `None`.
            pub fn into_cast<U: $crate::DeviceCopy>(self) -> $crate::Result<$name<U>, Self> {
                if self.span().holds::<U>() { Ok($name::of(self.part)) } else { Err(self) }
            }

            #[inline]
            pub(crate) fn span(&self) -> $crate::memory::Span<'_> {
                self.part.span()
            }

            pub(crate) fn raw(&self) -> $crate::memory::RawPointer<'_> {
                self.span().pointer(false)
            }

            pub(crate) fn raw_mut(&mut self) -> $crate::memory::RawPointer<'_> {
                self.span().pointer(true)
            }
        }
    };
}

pub(super) use owned;
