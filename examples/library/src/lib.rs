//! A sum and a matrix product on any OpenCL device, for `f32`, `f16` and `i32`.
//!
//! ```
//! use gpukernel_rt::{Buffer, Device};
//! use small_blas::{Shape, gemm, sum};
//!
//! let stream = Device::open_default()?.default_stream();
//! let a = Buffer::from_slice(&stream, &[1, 2, 3, 4])?;
//! let mut c = Buffer::zeroed(&stream, 4)?;
//! gemm(&stream, Shape { m: 2, n: 2, k: 2 }, a.slice(..), a.slice(..), c.slice_mut(..))?;
//! assert_eq!(sum(&stream, c.slice(..))?, 7 + 10 + 15 + 22);
//! # Ok::<(), gpukernel_rt::Error>(())
//! ```

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

mod kernels;

use gpukernel_rt::half::f16;
use gpukernel_rt::{
    Buffer, DeviceCopy, Error, HasInstance, Instance, LaunchConfig, Result, Stream, View, ViewMut,
};

/// A number that this library has kernels for. `f16` is computed in `f32`, and `i32` wraps.
pub trait Element:
    DeviceCopy
    + HasInstance<kernels::block_sums<Self>>
    + HasInstance<kernels::gemm<Self, 16, 1>>
    + HasInstance<kernels::gemm<Self, 8, 4>>
{
    /// What [`sum`] returns.
    type Sum: Element<Sum = Self::Sum>;
}

impl Element for f32 {
    type Sum = f32;
}

impl Element for f16 {
    type Sum = f32;
}

impl Element for i32 {
    type Sum = i32;
}

/// The sum of `x`, which is zero if it is empty. It waits for the stream.
///
/// # Errors
///
/// If `x` is on another device, or the device fails.
pub fn sum<T: Element>(stream: &Stream, x: View<'_, T>) -> Result<T::Sum> {
    let blocks = x.len().div_ceil(THREADS as usize).clamp(1, THREADS as usize);
    let partial = block_sums(stream, blocks as u32, x)?;
    Ok(block_sums(stream, 1, partial.slice(..))?.to_vec(stream)?[0])
}

const THREADS: u32 = 256;

fn block_sums<T: Element>(stream: &Stream, blocks: u32, x: View<'_, T>) -> Result<Buffer<T::Sum>> {
    let mut sums = Buffer::zeroed(stream, blocks as usize)?;
    let config = LaunchConfig::new(blocks, THREADS);
    // SAFETY: the length is that of `x`, each block has an element of `sums`, and warps are whole.
    unsafe { kernels::block_sums::<T>::launch(stream, config, x.len(), x, &mut sums)? };
    Ok(sums)
}

/// The sizes in the product of an `m` by `k` matrix and a `k` by `n` one. Any may be zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The rows of the result.
    pub m: usize,
    /// The columns of the result.
    pub n: usize,
    /// The terms of each of its elements.
    pub k: usize,
}

#[derive(Hash)]
enum Tile {
    Small,
    Large,
}

/// Enqueues `c = a * b`, for row-major matrices. The first product of about this size on a device
/// times each tiling, and later ones use the fastest.
///
/// # Errors
///
/// If a view's length is not that of its matrix, a view is on another device, or the device fails.
pub fn gemm<T: Element>(
    stream: &Stream,
    shape: Shape,
    a: View<'_, T>,
    b: View<'_, T>,
    mut c: ViewMut<'_, T>,
) -> Result<()> {
    let Shape { m, n, k } = shape;
    for (name, len, rows, columns) in
        [("a", a.len(), m, k), ("b", b.len(), k, n), ("c", c.len(), m, n)]
    {
        if rows.checked_mul(columns) != Some(len) {
            let message = format!("`{name}` has {len} elements, not {rows} by {columns}");
            return Err(Error::InvalidArgument(message));
        }
    }
    if c.is_empty() {
        return Ok(());
    }
    let size = [m, n, k].map(usize::checked_ilog2);
    // SAFETY: the lengths have been checked.
    stream.tune(size, &[Tile::Small, Tile::Large], |tile| unsafe {
        match tile {
            Tile::Small => tiled::<T, 16, 1>(stream, shape, a, b, &mut c),
            Tile::Large => tiled::<T, 8, 4>(stream, shape, a, b, &mut c),
        }
    })?;
    Ok(())
}

/// # Safety
///
/// Each view has the length of its matrix.
unsafe fn tiled<T: DeviceCopy, const SIDE: u32, const WORK: u32>(
    stream: &Stream,
    Shape { m, n, k }: Shape,
    a: View<'_, T>,
    b: View<'_, T>,
    c: &mut ViewMut<'_, T>,
) -> Result<()>
where
    kernels::gemm<T, SIDE, WORK>: Instance,
{
    let tile = (SIDE * WORK) as usize;
    // The launch refuses a grid that is too large.
    let blocks = u32::try_from(m.div_ceil(tile) * n.div_ceil(tile)).unwrap_or(u32::MAX);
    let config = LaunchConfig::new(blocks, (SIDE, SIDE));
    // SAFETY: the kernel stays within the shape, each tile has one block, and `c` is borrowed alone.
    unsafe { kernels::gemm::<T, SIDE, WORK>::launch(stream, config, m, n, k, a, b, c) }
}
