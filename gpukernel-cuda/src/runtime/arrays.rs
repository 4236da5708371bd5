//! CUDA arrays, and their copies in one and two dimensions.

use std::ffi::{c_int, c_uint};

use gpukernel_rt::__private::raw::{Format, Number};

use super::copies::{Direction, rectangle, run};
use super::last_error::call;
use super::per_thread::per_thread;
use super::volumes::Extent;
use crate::ffi::{In, Out};
use crate::model::{self, Array, Code, Result, format_of};

/// `cudaChannelFormatDesc`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Channels {
    bits: [c_int; 4],
    kind: c_int,
}

impl Channels {
    pub fn format(&self) -> Result<Format> {
        format_of(self.bits, self.kind)
    }
}

impl From<Format> for Channels {
    fn from(Format { number, bits, channels }: Format) -> Self {
        let kind = match number {
            Number::Signed => 0,
            Number::Unsigned => 1,
            Number::Float => 2,
        };
        Self { bits: [0, 1, 2, 3].map(|at| if at < channels { bits as c_int } else { 0 }), kind }
    }
}

#[unsafe(no_mangle)]
extern "C" fn cudaCreateChannelDesc(
    x: c_int,
    y: c_int,
    z: c_int,
    w: c_int,
    kind: c_int,
) -> Channels {
    Channels { bits: [x, y, z, w], kind }
}

#[unsafe(no_mangle)]
extern "C" fn cudaMalloc3DArray(
    to: Out<usize>,
    channels: In<Channels>,
    extent: Extent,
    flags: c_uint,
) -> Code {
    call(|| to.set_with(|| Array::create(channels.get()?.format()?, extent.0, flags)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMallocArray(
    to: Out<usize>,
    channels: In<Channels>,
    width: usize,
    height: usize,
    flags: c_uint,
) -> Code {
    cudaMalloc3DArray(to, channels, Extent([width, height, 0]), flags)
}

#[unsafe(no_mangle)]
extern "C" fn cudaFreeArray(array: usize) -> Code {
    call(|| if array == 0 { Ok(()) } else { Array::destroy(array) })
}

#[unsafe(no_mangle)]
extern "C" fn cudaArrayGetInfo(
    channels: Out<Channels>,
    extent: Out<Extent>,
    flags: Out<c_uint>,
    array: usize,
) -> Code {
    call(|| {
        let array = Array::find(array)?;
        channels.offer(array.format.into());
        extent.offer(Extent(array.sizes));
        flags.offer(array.flags);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetChannelDesc(to: Out<Channels>, array: usize) -> Code {
    call(|| to.set_with(|| Ok(Array::find(array)?.format.into())))
}

/// One side of a copy.
#[derive(Clone, Copy)]
enum End {
    /// A handle, a byte in a row, and the row.
    Array(usize, usize, usize),
    /// An address and a pitch.
    Memory(u64, usize),
}

impl End {
    fn of_rectangle(self, width: usize, height: usize) -> Result<(u64, usize)> {
        match self {
            Self::Memory(address, pitch) => Ok((address, if height == 1 { width } else { pitch })),
            Self::Array(array, x, y) => {
                let (address, [pitch, _]) =
                    Array::find(array)?.locate([x, y, 0], [width, height, 1])?;
                Ok((address, pitch))
            }
        }
    }

    fn of_run(self, size: usize) -> Result<u64> {
        match self {
            Self::Memory(address, _) => Ok(address),
            Self::Array(array, x, y) => Array::find(array)?.locate_run([x, y], size),
        }
    }
}

/// An array is a device's memory, whatever the other side is.
fn check_direction(to: End, from: End, direction: Direction) -> Result<()> {
    direction.allows(match (to, from) {
        (End::Memory(..), _) => Direction::TO_HOST,
        (_, End::Memory(..)) => Direction::TO_DEVICE,
        _ => Direction::ON_DEVICE,
    })
}

fn copy_rectangle(
    to: End,
    from: End,
    [width, height]: [usize; 2],
    direction: Direction,
    stream: Option<usize>,
) -> Code {
    call(|| {
        check_direction(to, from, direction)?;
        let [to, from] = [to, from].map(|end| end.of_rectangle(width, height));
        run(rectangle(to?, from?, width, height)?, direction, stream)
    })
}

fn copy_run(to: End, from: End, size: usize, direction: Direction, stream: Option<usize>) -> Code {
    call(|| {
        check_direction(to, from, direction)?;
        run(model::Copy::plain(to.of_run(size)?, from.of_run(size)?, size), direction, stream)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpyToArray(
    array: usize,
    x: usize,
    y: usize,
    from: u64,
    size: usize,
    direction: Direction,
) -> Code {
    copy_run(End::Array(array, x, y), End::Memory(from, size), size, direction, None)
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpyFromArray(
    to: u64,
    array: usize,
    x: usize,
    y: usize,
    size: usize,
    direction: Direction,
) -> Code {
    copy_run(End::Memory(to, size), End::Array(array, x, y), size, direction, None)
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpy2DToArray(
    array: usize,
    x: usize,
    y: usize,
    from: u64,
    pitch: usize,
    width: usize,
    height: usize,
    direction: Direction,
) -> Code {
    copy_rectangle(
        End::Array(array, x, y),
        End::Memory(from, pitch),
        [width, height],
        direction,
        None,
    )
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpy2DFromArray(
    to: u64,
    pitch: usize,
    array: usize,
    x: usize,
    y: usize,
    width: usize,
    height: usize,
    direction: Direction,
) -> Code {
    copy_rectangle(
        End::Memory(to, pitch),
        End::Array(array, x, y),
        [width, height],
        direction,
        None,
    )
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpyToArrayAsync(
    array: usize,
    x: usize,
    y: usize,
    from: u64,
    size: usize,
    direction: Direction,
    stream: usize,
) -> Code {
    copy_run(End::Array(array, x, y), End::Memory(from, size), size, direction, Some(stream))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpyFromArrayAsync(
    to: u64,
    array: usize,
    x: usize,
    y: usize,
    size: usize,
    direction: Direction,
    stream: usize,
) -> Code {
    copy_run(End::Memory(to, size), End::Array(array, x, y), size, direction, Some(stream))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpy2DToArrayAsync(
    array: usize,
    x: usize,
    y: usize,
    from: u64,
    pitch: usize,
    width: usize,
    height: usize,
    direction: Direction,
    stream: usize,
) -> Code {
    copy_rectangle(
        End::Array(array, x, y),
        End::Memory(from, pitch),
        [width, height],
        direction,
        Some(stream),
    )
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpy2DFromArrayAsync(
    to: u64,
    pitch: usize,
    array: usize,
    x: usize,
    y: usize,
    width: usize,
    height: usize,
    direction: Direction,
    stream: usize,
) -> Code {
    copy_rectangle(
        End::Memory(to, pitch),
        End::Array(array, x, y),
        [width, height],
        direction,
        Some(stream),
    )
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpyArrayToArray(
    array: usize,
    x: usize,
    y: usize,
    source: usize,
    u: usize,
    v: usize,
    size: usize,
    direction: Direction,
) -> Code {
    copy_run(End::Array(array, x, y), End::Array(source, u, v), size, direction, None)
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpy2DArrayToArray(
    array: usize,
    x: usize,
    y: usize,
    source: usize,
    u: usize,
    v: usize,
    width: usize,
    height: usize,
    direction: Direction,
) -> Code {
    copy_rectangle(
        End::Array(array, x, y),
        End::Array(source, u, v),
        [width, height],
        direction,
        None,
    )
}

per_thread! {
    cudaMemcpyToArray(array: usize, x: usize, y: usize, from: u64, size: usize, direction: Direction);
    cudaMemcpyFromArray(to: u64, array: usize, x: usize, y: usize, size: usize, direction: Direction);
    cudaMemcpy2DToArray(array: usize, x: usize, y: usize, from: u64, pitch: usize, width: usize, height: usize, direction: Direction);
    cudaMemcpy2DFromArray(to: u64, pitch: usize, array: usize, x: usize, y: usize, width: usize, height: usize, direction: Direction);
    cudaMemcpyToArrayAsync(array: usize, x: usize, y: usize, from: u64, size: usize, direction: Direction, stream: usize);
    cudaMemcpyFromArrayAsync(to: u64, array: usize, x: usize, y: usize, size: usize, direction: Direction, stream: usize);
    cudaMemcpy2DToArrayAsync(array: usize, x: usize, y: usize, from: u64, pitch: usize, width: usize, height: usize, direction: Direction, stream: usize);
    cudaMemcpy2DFromArrayAsync(to: u64, pitch: usize, array: usize, x: usize, y: usize, width: usize, height: usize, direction: Direction, stream: usize);
    cudaMemcpyArrayToArray(array: usize, x: usize, y: usize, source: usize, u: usize, v: usize, size: usize, direction: Direction);
    cudaMemcpy2DArrayToArray(array: usize, x: usize, y: usize, source: usize, u: usize, v: usize, width: usize, height: usize, direction: Direction);
}
