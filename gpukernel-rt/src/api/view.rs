//! Borrowed ranges of a buffer.

use std::marker::PhantomData;
use std::ops::RangeBounds;

use crate::memory::{RawPointer, Span};
use crate::typed::DeviceCopy;

/// Some elements of a buffer, to be read: a kernel's `const T*`.
#[derive(Clone, Copy)]
pub struct View<'a, T> {
    span: Span<'a>,
    element: PhantomData<T>,
}

/// Some elements of a buffer, to be read and written: a kernel's `T*`.
pub struct ViewMut<'a, T> {
    span: Span<'a>,
    element: PhantomData<T>,
}

/// Like [`ViewMut`], but `Copy`, so that one launch can take the same memory several times.
#[derive(Clone, Copy)]
pub struct Aliased<'a, T> {
    span: Span<'a>,
    element: PhantomData<T>,
}

/// The length and `Debug` of a type with a method `span`.
macro_rules! sized {
    ($name:ident $(<$lifetime:lifetime>)?) => {
        impl<T: $crate::DeviceCopy> $name<$($lifetime,)? T> {
            /// The number of elements.
            pub fn len(&self) -> usize {
                self.span().len::<T>()
            }

            /// Whether it has no elements.
            pub fn is_empty(&self) -> bool {
                self.len() == 0
            }
        }

        impl<T: $crate::DeviceCopy> std::fmt::Debug for $name<$($lifetime,)? T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name))
                    .field("device", &self.span().allocation.context.index)
                    .field("len", &self.len())
                    .finish()
            }
        }
    };
}

/// Copies out of a type with a method `span`.
macro_rules! readable {
    ($name:ident $(<$lifetime:lifetime>)?) => {
        $crate::api::view::sized!($name $(<$lifetime>)?);

        impl<T: $crate::DeviceCopy> $name<$($lifetime,)? T> {
            /// Copies the elements to the host, and waits for the stream. It returns the
            /// [`Fault`](crate::Fault) of a kernel that was to write them, whichever thread launched
            /// it, or of one that this thread launched on the stream.
            pub fn to_vec(&self, stream: &$crate::Stream) -> $crate::Result<Vec<T>> {
                self.span().to_vec(stream)
            }

            /// Like [`to_vec`](Self::to_vec), but into a slice of the same length.
            pub fn copy_to_slice(&self, stream: &$crate::Stream, to: &mut [T]) -> $crate::Result<()> {
                self.span().copy_to_slice(stream, to)
            }

            /// Like [`copy_to_slice`](Self::copy_to_slice), but of a rectangle or a box.
            pub fn copy_rect_to_slice<const N: usize>(
                &self,
                stream: &$crate::Stream,
                to: &mut [T],
                rect: $crate::CopyRect<N>,
            ) -> $crate::Result<()> {
                self.span().copy_rect_to_slice(stream, to, rect)
            }

            /// Enqueues a copy into pinned memory of the same length. It waits only for earlier
            /// copies that use `to`.
            pub fn copy_to_pinned(
                &self,
                stream: &$crate::Stream,
                to: &mut $crate::PinnedBuffer<T>,
            ) -> $crate::Result<()> {
                to.fill_from(stream, self.span())
            }
        }

        impl<'s, T: $crate::DeviceCopy> From<&'s $name<$($lifetime,)? T>> for $crate::View<'s, T> {
            fn from(source: &'s $name<$($lifetime,)? T>) -> Self {
                Self::new(source.span())
            }
        }
    };
}

/// Views of, and copies in and out of, a type that has the bytes of its method `span` to itself.
macro_rules! writable {
    ($name:ident $(<$lifetime:lifetime>)?) => {
        $crate::api::view::readable!($name $(<$lifetime>)?);

        impl<T: $crate::DeviceCopy> $name<$($lifetime,)? T> {
            /// A view of some elements.
            ///
            /// # Panics
            ///
            /// If the range is out of bounds.
            #[track_caller]
            pub fn slice(&self, range: impl std::ops::RangeBounds<usize>) -> $crate::View<'_, T> {
                $crate::View::new(self.span().slice::<T>(range))
            }

            /// A view through which some elements can be changed.
            ///
            /// # Panics
            ///
            /// If the range is out of bounds.
            #[track_caller]
            pub fn slice_mut(
                &mut self,
                range: impl std::ops::RangeBounds<usize>,
            ) -> $crate::ViewMut<'_, T> {
                $crate::ViewMut::new(self.span().slice::<T>(range))
            }

            /// Mutable views of the elements before `mid` and of the rest.
            ///
            /// # Panics
            ///
            /// If `mid` is past the end.
            #[track_caller]
            pub fn split_at_mut(
                &mut self,
                mid: usize,
            ) -> ($crate::ViewMut<'_, T>, $crate::ViewMut<'_, T>) {
                let (before, rest) = (self.span().slice::<T>(..mid), self.span().slice::<T>(mid..));
                ($crate::ViewMut::new(before), $crate::ViewMut::new(rest))
            }

            /// A `Copy` view, to pass the same memory as several arguments of one launch.
            pub fn aliased(&mut self) -> $crate::Aliased<'_, T> {
                $crate::Aliased::new(self.span())
            }

            /// Copies a host slice of the same length in, and returns when the slice has been read.
            /// Up to 64 KiB, it does not wait for the stream.
            pub fn copy_from_slice(&mut self, stream: &$crate::Stream, from: &[T]) -> $crate::Result<()> {
                self.span().copy_from_slice(stream, from)
            }

            /// Enqueues a copy from pinned memory of the same length. It waits only for an earlier
            /// copy into `from`.
            pub fn copy_from_pinned(
                &mut self,
                stream: &$crate::Stream,
                from: &$crate::PinnedBuffer<T>,
            ) -> $crate::Result<()> {
                from.send_to(stream, self.span())
            }

            /// Enqueues a copy from a buffer or a view of the same length.
            ///
            /// The source may be on another device, and `stream` on either of the two. That copy
            /// goes through the host and waits, as does one between a `Buffer` and an `SvmBuffer`.
            pub fn copy_from<'s>(
                &mut self,
                stream: &$crate::Stream,
                from: impl Into<$crate::View<'s, T>>,
            ) -> $crate::Result<()> {
                let from = from.into();
                self.span().copy_from_view::<T>(stream, from.span())
            }

            /// Copies a rectangle or a box in from a host slice, and waits for that.
            pub fn copy_rect_from_slice<const N: usize>(
                &mut self,
                stream: &$crate::Stream,
                from: &[T],
                rect: $crate::CopyRect<N>,
            ) -> $crate::Result<()> {
                self.span().copy_rect_from_slice(stream, from, rect)
            }

            /// Enqueues a copy of a rectangle or a box from a buffer or a view. One from another
            /// device goes through the host and waits.
            pub fn copy_rect_from<'s, const N: usize>(
                &mut self,
                stream: &$crate::Stream,
                from: impl Into<$crate::View<'s, T>>,
                rect: $crate::CopyRect<N>,
            ) -> $crate::Result<()> {
                self.span().copy_rect_from::<T, N>(stream, from.into().span(), rect)
            }

            /// Enqueues a copy of a rectangle or a box to another place here. The two may overlap.
            pub fn copy_rect_within<const N: usize>(
                &mut self,
                stream: &$crate::Stream,
                rect: $crate::CopyRect<N>,
            ) -> $crate::Result<()> {
                self.span().copy_rect_from::<T, N>(stream, self.span(), rect)
            }

            /// Enqueues setting every element to `value`.
            pub fn fill(&mut self, stream: &$crate::Stream, value: T) -> $crate::Result<()> {
                self.span().fill_with(stream, value)
            }

            /// Enqueues setting every byte to zero.
            pub fn fill_zero(&mut self, stream: &$crate::Stream) -> $crate::Result<()> {
                self.span().zero(stream.queue())
            }
        }
    };
}

pub(super) use {readable, sized, writable};

macro_rules! view {
    ($name:ident, $writable:literal) => {
        impl<'a, T: DeviceCopy> $name<'a, T> {
            pub(crate) fn new(span: Span<'a>) -> Self {
                Self { span, element: PhantomData }
            }

            pub(crate) fn span(&self) -> Span<'a> {
                self.span
            }

            /// The same bytes as elements of another type, if they are a whole number of those
            /// and start at a multiple of that type's alignment.
            ///
            /// A union whose fields differ in size can leave bytes unset. So it is also `None` if
            /// the host has written such values, or could do so through the new view.
            pub fn cast<U: DeviceCopy>(self) -> Option<$name<'a, U>> {
                let unsets = $writable && U::SHAPE.has_unset_bytes && !T::SHAPE.has_unset_bytes;
                (self.span.holds::<U>() && !unsets).then(|| $name::new(self.span))
            }
        }
    };
}

view!(View, false);
view!(ViewMut, true);
view!(Aliased, true);
readable!(View<'_>);
writable!(ViewMut<'_>);
sized!(Aliased<'_>);

impl<'a, T: DeviceCopy> View<'a, T> {
    /// A view of some of its elements.
    ///
    /// # Panics
    ///
    /// If the range is out of bounds.
    #[track_caller]
    #[must_use]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Self {
        Self::new(self.span.slice::<T>(range))
    }

    pub(crate) fn raw(&self) -> RawPointer<'a> {
        self.span.pointer(false)
    }
}

impl<'a, T: DeviceCopy> ViewMut<'a, T> {
    pub(crate) fn raw(&self) -> RawPointer<'a> {
        self.span.pointer(false)
    }

    pub(crate) fn raw_mut(&self) -> RawPointer<'a> {
        self.span.pointer(true)
    }
}

impl<'a, T: DeviceCopy> Aliased<'a, T> {
    /// An aliased view of some of its elements.
    ///
    /// # Panics
    ///
    /// If the range is out of bounds.
    #[track_caller]
    #[must_use]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Self {
        Self::new(self.span.slice::<T>(range))
    }

    pub(crate) fn raw_mut(&self) -> RawPointer<'a> {
        self.span.pointer(true)
    }
}
