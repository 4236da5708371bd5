//! Copies of rectangles and boxes.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::Stream;
use crate::error::{Error, Result};
use crate::memory::{Rows, Span};
use crate::typed::DeviceCopy;
use crate::util::host_room;

/// What a pitched copy moves: a rectangle for `N` = 2 or a box for `N` = 3, and where it lies in the
/// source and in the destination. All numbers count elements, with the axis that varies fastest first.
///
/// ```
/// use gpukernel_rt::{Buffer, CopyRect, Device};
///
/// let stream = Device::open_default()?.default_stream();
/// let image = Buffer::from_slice(&stream, &[0, 1, 2, 3, 4, 5, 6, 7, 8])?;
/// let mut corner = [0; 4];
/// image.copy_rect_to_slice(&stream, &mut corner, CopyRect::new([2, 2]).source([1, 1], [3, 3]))?;
/// assert_eq!(corner, [4, 5, 7, 8]);
/// # Ok::<(), gpukernel_rt::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CopyRect<const N: usize> {
    extent: [usize; N],
    source: Place<N>,
    destination: Place<N>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Place<const N: usize> {
    origin: [usize; N],
    shape: [usize; N],
}

/// A copy that is within bounds and not empty.
struct Plan {
    rows: Rows,
    /// The elements from the first to the last.
    to: Range<usize>,
    from: Range<usize>,
}

impl<const N: usize> CopyRect<N> {
    /// `[width, height]` or `[width, height, depth]`. Each side has just that shape, until it is given another.
    pub fn new(extent: [usize; N]) -> Self {
        const { assert!(N == 2 || N == 3, "a pitched copy has 2 or 3 dimensions") };
        let packed = Place { origin: [0; N], shape: extent };
        Self { extent, source: packed, destination: packed }
    }

    /// It starts at `origin` in a source that is an array of `shape`, whose width is the pitch.
    #[must_use]
    pub fn source(self, origin: [usize; N], shape: [usize; N]) -> Self {
        Self { source: Place { origin, shape }, ..self }
    }

    /// It goes to `origin` in a destination that is an array of `shape`, whose width is the pitch.
    #[must_use]
    pub fn destination(self, origin: [usize; N], shape: [usize; N]) -> Self {
        Self { destination: Place { origin, shape }, ..self }
    }

    /// For sides that have these numbers of elements.
    fn plan<T>(self, to: usize, from: usize) -> Result<Option<Plan>> {
        let extent = self.extent;
        let refuse =
            |why| Error::InvalidArgument(format!("cannot copy {extent:?} elements: {why}"));
        let from = self.source.locate(extent, from, "source").map_err(refuse)?;
        let to = self.destination.locate(extent, to, "destination").map_err(refuse)?;
        let Some((to, from)) = to.zip(from) else { return Ok(None) };
        let rows = || {
            let [width, height, depth] =
                std::array::from_fn(|axis| *extent.get(axis).unwrap_or(&1));
            let (to, from) = (self.destination.pitches::<T>()?, self.source.pitches::<T>()?);
            Rows { extent: [width * size_of::<T>(), height, depth], to, from }.simplified()
        };
        let rows = rows().ok_or_else(|| refuse("a pitch is too large".to_owned()))?;
        Ok(Some(Plan { rows, to, from }))
    }
}

impl<const N: usize> Place<N> {
    /// The elements from the first of the copy to its last, if it has any, in memory of `len`.
    fn locate(
        self,
        extent: [usize; N],
        len: usize,
        side: &str,
    ) -> Result<Option<Range<usize>>, String> {
        let Self { origin, shape } = self;
        let fits = |axis: usize| {
            origin[axis].checked_add(extent[axis]).is_some_and(|end| end <= shape[axis])
        };
        if !(0..N).all(fits) {
            return Err(format!("at {origin:?}, they leave the {side}'s shape of {shape:?}"));
        } else if extent.contains(&0) {
            return Ok(None);
        }
        let index = |at: [usize; N]| {
            (0..N)
                .rev()
                .try_fold(0usize, |sum, axis| sum.checked_mul(shape[axis])?.checked_add(at[axis]))
        };
        let last = index(std::array::from_fn(|axis| origin[axis] + extent[axis] - 1));
        match index(origin).zip(last) {
            Some((first, last)) if last < len => Ok(Some(first..last + 1)),
            _ => Err(format!(
                "at {origin:?} in a shape of {shape:?}, they pass the end of the {side}, which has {len} elements"
            )),
        }
    }

    fn pitches<T>(self) -> Option<[usize; 2]> {
        let row = self.shape[0].checked_mul(size_of::<T>())?;
        Some([row, if N == 2 { row } else { row.checked_mul(self.shape[1])? }])
    }
}

impl Span<'_> {
    pub(super) fn copy_rect_from_slice<T: DeviceCopy, const N: usize>(
        self,
        stream: &Stream,
        from: &[T],
        rect: CopyRect<N>,
    ) -> Result<()> {
        let Some(plan) = rect.plan::<T>(self.len::<T>(), from.len())? else {
            return self.check_device(stream.queue());
        };
        let (to, from, mut rows) = (self.slice::<T>(plan.to), &from[plan.from], plan.rows);
        if rows.is_one() {
            return to.copy_from_slice(stream, from);
        }
        to.note_written_as::<T>();
        let (mut host, mut cleaned) = (from.as_ptr().cast::<u8>(), Vec::new());
        if T::SHAPE.has_padding {
            let (gather, scatter) = rows.by_way_of_packed();
            cleaned = host_room::<MaybeUninit<u8>>(rows.bytes())?;
            let start = cleaned.as_mut_ptr().cast::<u8>();
            // SAFETY: `from` holds the rows, and `cleaned` has room for them all.
            unsafe {
                for (there, here) in gather.offsets() {
                    start.add(there).copy_from_nonoverlapping(host.add(here), rows.extent[0]);
                }
                T::SHAPE.zero_padding(start, rows.bytes() / size_of::<T>());
            }
            (host, rows) = (start, scatter);
        }
        // SAFETY: the host's side holds the rows, and outlives the wait.
        let copied = unsafe { to.write_rows(stream.queue(), host, rows) }?.wait();
        drop(cleaned);
        copied
    }

    pub(super) fn copy_rect_to_slice<T: DeviceCopy, const N: usize>(
        self,
        stream: &Stream,
        to: &mut [T],
        rect: CopyRect<N>,
    ) -> Result<()> {
        let Some(plan) = rect.plan::<T>(to.len(), self.len::<T>())? else {
            return self.check_device(stream.queue());
        };
        let (to, from) = (&mut to[plan.to], self.slice::<T>(plan.from));
        match plan.rows.is_one() {
            true => from.copy_to_slice(stream, to),
            // SAFETY: `to` holds the rows, and any bits are a `T`.
            false => unsafe {
                from.download_rows(stream.queue(), to.as_mut_ptr().cast(), plan.rows)
            },
        }
    }

    pub(super) fn copy_rect_from<T: DeviceCopy, const N: usize>(
        self,
        stream: &Stream,
        from: Span<'_>,
        rect: CopyRect<N>,
    ) -> Result<()> {
        let Some(plan) = rect.plan::<T>(self.len::<T>(), from.len::<T>())? else {
            return self.check_device(stream.queue()).or(from.check_device(stream.queue()));
        };
        self.note_copy_of::<T>(from);
        self.slice::<T>(plan.to).copy_rows(stream.queue(), from.slice::<T>(plan.from), plan.rows)
    }
}
