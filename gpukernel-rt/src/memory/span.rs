//! Untyped ranges of device memory.

use std::ops::{Bound, Range, RangeBounds};

use super::allocation::{Allocation, padded};
use super::region::Region;

/// A pointer argument without its type: null, or a range of device memory.
#[derive(Clone, Copy)]
pub struct RawPointer<'a> {
    pub(crate) span: Option<Span<'a>>,
    pub(crate) writable: bool,
}

impl RawPointer<'_> {
    /// The null pointer.
    pub const NULL: Self = Self { span: None, writable: true };
}

impl Allocation {
    pub fn span(&self) -> Span<'_> {
        Span { allocation: self, offset: 0, size: self.size }
    }

    /// Its bytes and the padding after them.
    pub fn padded_span(&self) -> Span<'_> {
        Span { size: padded(self.size), ..self.span() }
    }
}

/// Bytes that lie within their allocation.
#[derive(Clone, Copy)]
pub(crate) struct Span<'a> {
    pub allocation: &'a Allocation,
    pub offset: usize,
    pub size: usize,
}

impl<'a> Span<'a> {
    pub fn pointer(self, writable: bool) -> RawPointer<'a> {
        RawPointer { span: Some(self), writable }
    }

    /// The elements in `range`, which panics as indexing a slice does.
    #[track_caller]
    pub fn slice<T>(self, range: impl RangeBounds<usize>) -> Self {
        match self.try_slice::<T>(range) {
            Ok(span) => span,
            Err(range) => {
                let len = self.size / size_of::<T>();
                panic!("the range {range:?} is out of bounds for {len} elements")
            }
        }
    }

    /// The error is the range, which is out of bounds.
    pub fn try_slice<T>(self, range: impl RangeBounds<usize>) -> Result<Self, Range<usize>> {
        let len = self.size / size_of::<T>();
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&start) => start.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&end) => end.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => len,
        };
        if start > end || end > len {
            return Err(start..end);
        }
        let (offset, size) = (self.offset + start * size_of::<T>(), (end - start) * size_of::<T>());
        Ok(Self { offset, size, ..self })
    }

    /// Consecutive parts of at most `size` bytes, each with its offset in the whole.
    pub fn chunks(self, size: usize) -> impl Iterator<Item = (usize, Self)> + Clone {
        let part = move |at: usize| self.slice::<u8>(at..self.size.min(at + size));
        (0..self.size).step_by(size).map(move |at| (at, part(at)))
    }

    pub fn region(self) -> Region<'a> {
        self.allocation.region(self.offset, self.size)
    }
}
