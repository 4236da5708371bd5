//! Copies and memsets.

use super::context::{Context, stream};
use super::entry::api;
use crate::ffi::In;
use crate::model::{Code, Copy, Fill, Result, Rows, Work, memory, not_supported};

/// `CUmemorytype`.
const HOST: u32 = 1;
const DEVICE: u32 = 2;
const ARRAY: u32 = 3;
const UNIFIED: u32 = 4;

#[derive(Clone, Copy)]
#[repr(C)]
struct Place {
    kind: u32,
    host: u64,
    device: u64,
    array: usize,
}

#[repr(C)]
struct End2D {
    position: [usize; 2],
    place: Place,
    pitch: usize,
}

#[repr(C)]
struct End3D {
    position: [usize; 3],
    level: usize,
    place: Place,
    reserved: usize,
    pitch: usize,
    height: usize,
}

/// `CUDA_MEMCPY2D`: the source, the destination and the extent.
#[repr(C)]
struct Copy2D(End2D, End2D, [usize; 2]);

/// `CUDA_MEMCPY3D`, likewise.
#[repr(C)]
pub(super) struct Copy3D(End3D, End3D, [usize; 3]);

impl End3D {
    /// Its first address, and its pitches.
    fn locate(&self, [width, height, depth]: [usize; 3]) -> Result<(u64, [usize; 2])> {
        let Self { position: [x, y, z], place, pitch, height: rows, .. } = *self;
        let base = match place.kind {
            HOST => place.host,
            DEVICE | UNIFIED => place.device,
            ARRAY => return Err(not_supported("a copy of an array with the driver API")),
            _ => return Err(Code::INVALID_VALUE.into()),
        };
        let located = || {
            let layer = pitch.checked_mul(rows)?;
            let fits = (x.checked_add(width)? <= pitch || (height, depth) == (1, 1))
                && (y.checked_add(height)? <= rows || depth == 1);
            let offset =
                z.checked_mul(layer)?.checked_add(y.checked_mul(pitch)?)?.checked_add(x)?;
            fits.then_some((base.checked_add(offset as u64)?, [pitch, layer]))
        };
        let (address, pitches) = located().filter(|_| base != 0).ok_or(Code::INVALID_VALUE)?;
        memory::check_range(address, (place.kind == DEVICE).into())?;
        Ok((address, pitches))
    }
}

impl Copy3D {
    pub fn copy(&self) -> Result<Copy> {
        let extent = self.2;
        if extent.contains(&0) {
            return Ok(Copy::plain(0, 0, 0));
        }
        let (from, to) = (self.0.locate(extent)?, self.1.locate(extent)?);
        Ok(Copy { to: to.0, from: from.0, rows: Rows { extent, to: to.1, from: from.1 } })
    }
}

impl Copy2D {
    fn copy(&self) -> Result<Copy> {
        let deepen = |&End2D { position: [x, y], place, pitch }: &End2D| End3D {
            position: [x, y, 0],
            level: 0,
            place,
            reserved: 0,
            pitch,
            height: 0,
        };
        Copy3D(deepen(&self.0), deepen(&self.1), [self.2[0], self.2[1], 1]).copy()
    }
}

/// A copy, of which the ends in `known` must be memory that kernels can use.
fn plain(to: u64, from: u64, size: usize, known: &[u64]) -> Result<Copy> {
    known.iter().try_for_each(|&address| memory::check_range(address, size))?;
    Ok(Copy::plain(to, from, size))
}

fn peer(to: u64, from: u64, size: usize, contexts: [usize; 2]) -> Result<Copy> {
    contexts.into_iter().try_for_each(|handle| Context::find(handle).map(drop))?;
    plain(to, from, size, &[to, from])
}

fn now(copy: Result<Copy>) -> Result<()> {
    stream(0)?.copy_and_wait(copy?)
}

fn later(copy: Result<Copy>, handle: usize) -> Result<()> {
    stream(handle)?.submit(&Work::Copy(copy?))
}

fn fill<T: Into<u32>>(
    to: u64,
    pitch: usize,
    value: T,
    size: [usize; 2],
    handle: usize,
) -> Result<()> {
    let stream = stream(handle)?;
    stream.submit(&Work::Fill(Fill::rows(to, pitch, value.into(), size_of::<T>(), size)?))
}

api!(
    #[twin("_ptds")]
    fn cuMemcpy(to: u64, from: u64, size: usize) {
        now(plain(to, from, size, &[]))
    }

    #[twin("_ptds")]
    fn cuMemcpyHtoD_v2(to: u64, from: u64, size: usize) {
        now(plain(to, from, size, &[to]))
    }

    #[twin("_ptds")]
    fn cuMemcpyDtoH_v2(to: u64, from: u64, size: usize) {
        now(plain(to, from, size, &[from]))
    }

    #[twin("_ptds")]
    fn cuMemcpyDtoD_v2(to: u64, from: u64, size: usize) {
        now(plain(to, from, size, &[to, from]))
    }

    #[twin("_ptds")]
    fn cuMemcpyPeer(to: u64, there: usize, from: u64, here: usize, size: usize) {
        now(peer(to, from, size, [there, here]))
    }

    #[twin("_ptds")]
    fn cuMemcpy2D_v2(rows: In<Copy2D>) {
        now(rows.get()?.copy())
    }

    #[twin("_ptds")]
    fn cuMemcpy2DUnaligned_v2(rows: In<Copy2D>) {
        now(rows.get()?.copy())
    }

    #[twin("_ptds")]
    fn cuMemcpy3D_v2(rows: In<Copy3D>) {
        now(rows.get()?.copy())
    }

    #[twin("_ptsz")]
    fn cuMemcpyAsync(to: u64, from: u64, size: usize, stream: usize) {
        later(plain(to, from, size, &[]), stream)
    }

    #[twin("_ptsz")]
    fn cuMemcpyHtoDAsync_v2(to: u64, from: u64, size: usize, stream: usize) {
        later(plain(to, from, size, &[to]), stream)
    }

    #[twin("_ptsz")]
    fn cuMemcpyDtoHAsync_v2(to: u64, from: u64, size: usize, stream: usize) {
        later(plain(to, from, size, &[from]), stream)
    }

    #[twin("_ptsz")]
    fn cuMemcpyDtoDAsync_v2(to: u64, from: u64, size: usize, stream: usize) {
        later(plain(to, from, size, &[to, from]), stream)
    }

    #[twin("_ptsz")]
    fn cuMemcpyPeerAsync(
        to: u64,
        there: usize,
        from: u64,
        here: usize,
        size: usize,
        stream: usize,
    ) {
        later(peer(to, from, size, [there, here]), stream)
    }

    #[twin("_ptsz")]
    fn cuMemcpy2DAsync_v2(rows: In<Copy2D>, stream: usize) {
        later(rows.get()?.copy(), stream)
    }

    #[twin("_ptsz")]
    fn cuMemcpy3DAsync_v2(rows: In<Copy3D>, stream: usize) {
        later(rows.get()?.copy(), stream)
    }

    #[twin("_ptds")]
    fn cuMemsetD8_v2(to: u64, value: u8, count: usize) {
        fill(to, 0, value, [count, 1], 0)
    }

    #[twin("_ptsz")]
    fn cuMemsetD8Async(to: u64, value: u8, count: usize, stream: usize) {
        fill(to, 0, value, [count, 1], stream)
    }

    #[twin("_ptds")]
    fn cuMemsetD2D8_v2(to: u64, pitch: usize, value: u8, width: usize, height: usize) {
        fill(to, pitch, value, [width, height], 0)
    }

    #[twin("_ptsz")]
    fn cuMemsetD2D8Async(to: u64, pitch: usize, value: u8, x: usize, y: usize, stream: usize) {
        fill(to, pitch, value, [x, y], stream)
    }

    #[twin("_ptds")]
    fn cuMemsetD16_v2(to: u64, value: u16, count: usize) {
        fill(to, 0, value, [count, 1], 0)
    }

    #[twin("_ptsz")]
    fn cuMemsetD16Async(to: u64, value: u16, count: usize, stream: usize) {
        fill(to, 0, value, [count, 1], stream)
    }

    #[twin("_ptds")]
    fn cuMemsetD2D16_v2(to: u64, pitch: usize, value: u16, width: usize, height: usize) {
        fill(to, pitch, value, [width, height], 0)
    }

    #[twin("_ptsz")]
    fn cuMemsetD2D16Async(to: u64, pitch: usize, value: u16, x: usize, y: usize, stream: usize) {
        fill(to, pitch, value, [x, y], stream)
    }

    #[twin("_ptds")]
    fn cuMemsetD32_v2(to: u64, value: u32, count: usize) {
        fill(to, 0, value, [count, 1], 0)
    }

    #[twin("_ptsz")]
    fn cuMemsetD32Async(to: u64, value: u32, count: usize, stream: usize) {
        fill(to, 0, value, [count, 1], stream)
    }

    #[twin("_ptds")]
    fn cuMemsetD2D32_v2(to: u64, pitch: usize, value: u32, width: usize, height: usize) {
        fill(to, pitch, value, [width, height], 0)
    }

    #[twin("_ptsz")]
    fn cuMemsetD2D32Async(to: u64, pitch: usize, value: u32, x: usize, y: usize, stream: usize) {
        fill(to, pitch, value, [x, y], stream)
    }
);
