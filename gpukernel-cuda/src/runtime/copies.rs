//! Copies and memsets in one and two dimensions, and those of variables.

use std::ffi::c_int;

use super::last_error::call;
use super::per_thread::per_thread;
use super::registry;
use crate::ffi::Out;
use crate::model::{Code, Copy, Device, Fill, Result, Rows, Stream, Work, addresses};

/// `cudaMemcpyKind`.
#[derive(Clone, std::marker::Copy, PartialEq)]
#[repr(transparent)]
pub(super) struct Direction(c_int);

impl Direction {
    pub const HOST_TO_HOST: Self = Self(0);
    pub const TO_DEVICE: Self = Self(1);
    pub const TO_HOST: Self = Self(2);
    pub const ON_DEVICE: Self = Self(3);
    pub const INFERRED: Self = Self(4);

    /// A side that it calls the device's must be known memory. The other may be anything.
    pub fn check(self, copy: &Copy) -> Result<()> {
        let is_known = |address| addresses::find(address).is_some();
        let fits = match self {
            _ if copy.is_empty() => true,
            Self::HOST_TO_HOST | Self::INFERRED => true,
            Self::TO_DEVICE => is_known(copy.to),
            Self::TO_HOST => is_known(copy.from),
            Self::ON_DEVICE => is_known(copy.to) && is_known(copy.from),
            _ => return Err(Code::INVALID_DIRECTION.into()),
        };
        Code::INVALID_VALUE.unless(fits)
    }

    /// Fails unless it is `wanted`, within devices, or left to the addresses.
    pub fn allows(self, wanted: Self) -> Result<()> {
        Code::INVALID_DIRECTION.unless([wanted, Self::ON_DEVICE, Self::INFERRED].contains(&self))
    }
}

/// Without a stream it is the synchronous form.
pub(super) fn run(copy: Copy, direction: Direction, stream: Option<usize>) -> Result<()> {
    Device::usable()?;
    direction.check(&copy)?;
    match stream {
        Some(stream) => Stream::find(stream)?.submit(&Work::Copy(copy)),
        None => Stream::find(0)?.copy_and_wait(copy),
    }
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpy(to: u64, from: u64, size: usize, direction: Direction) -> Code {
    call(|| run(Copy::plain(to, from, size), direction, None))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpyAsync(
    to: u64,
    from: u64,
    size: usize,
    direction: Direction,
    stream: usize,
) -> Code {
    call(|| run(Copy::plain(to, from, size), direction, Some(stream)))
}

fn between_peers(copy: Copy, devices: [c_int; 2], stream: Option<usize>) -> Result<()> {
    devices.into_iter().try_for_each(|device| Device::get(device).map(drop))?;
    run(copy, Direction::ON_DEVICE, stream)
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpyPeer(to: u64, there: c_int, from: u64, here: c_int, size: usize) -> Code {
    call(|| between_peers(Copy::plain(to, from, size), [there, here], None))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpyPeerAsync(
    to: u64,
    there: c_int,
    from: u64,
    here: c_int,
    size: usize,
    stream: usize,
) -> Code {
    call(|| between_peers(Copy::plain(to, from, size), [there, here], Some(stream)))
}

/// Each side is an address and a pitch.
pub(super) fn rectangle(
    to: (u64, usize),
    from: (u64, usize),
    width: usize,
    height: usize,
) -> Result<Copy> {
    let misfit = if height == 1 { Code::INVALID_VALUE } else { Code::INVALID_PITCH };
    misfit.unless(height == 0 || width <= to.1.min(from.1))?;
    let rows = Rows { extent: [width, height, 1], to: [to.1, 0], from: [from.1, 0] };
    Ok(Copy { to: to.0, from: from.0, rows })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpy2D(
    to: u64,
    to_pitch: usize,
    from: u64,
    from_pitch: usize,
    width: usize,
    height: usize,
    direction: Direction,
) -> Code {
    call(|| run(rectangle((to, to_pitch), (from, from_pitch), width, height)?, direction, None))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpy2DAsync(
    to: u64,
    to_pitch: usize,
    from: u64,
    from_pitch: usize,
    width: usize,
    height: usize,
    direction: Direction,
    stream: usize,
) -> Code {
    call(|| {
        run(rectangle((to, to_pitch), (from, from_pitch), width, height)?, direction, Some(stream))
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemset(to: u64, value: c_int, size: usize) -> Code {
    cudaMemsetAsync(to, value, size, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemsetAsync(to: u64, value: c_int, size: usize, stream: usize) -> Code {
    cudaMemset2DAsync(to, size, value, size, 1, stream)
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemset2D(
    to: u64,
    pitch: usize,
    value: c_int,
    width: usize,
    height: usize,
) -> Code {
    cudaMemset2DAsync(to, pitch, value, width, height, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemset2DAsync(
    to: u64,
    pitch: usize,
    value: c_int,
    width: usize,
    height: usize,
    stream: usize,
) -> Code {
    let fill =
        Fill { extent: [width, height, 1], pitches: [pitch, 0], ..Fill::bytes(to, value as u8, 0) };
    call(|| Stream::find(stream)?.submit(&Work::Fill(fill)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetSymbolAddress(to: Out<u64>, variable: usize) -> Code {
    call(|| to.set_with(|| Ok(registry::variable(variable)?.exposed_start())))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetSymbolSize(to: Out<usize>, variable: usize) -> Code {
    call(|| to.set_with(|| Ok(registry::variable(variable)?.size)))
}

/// The address of a part of a variable.
fn part(variable: usize, offset: usize, size: usize) -> Result<u64> {
    let region = registry::variable(variable)?;
    let address = region.start.saturating_add(offset as u64);
    region.offset_of(address, size).map(|_| address)
}

pub(super) fn to_symbol(
    variable: usize,
    from: u64,
    size: usize,
    offset: usize,
    direction: Direction,
) -> Result<Copy> {
    let to = part(variable, offset, size)?;
    direction.allows(Direction::TO_DEVICE).map(|()| Copy::plain(to, from, size))
}

pub(super) fn from_symbol(
    to: u64,
    variable: usize,
    size: usize,
    offset: usize,
    direction: Direction,
) -> Result<Copy> {
    let from = part(variable, offset, size)?;
    direction.allows(Direction::TO_HOST).map(|()| Copy::plain(to, from, size))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpyToSymbol(
    variable: usize,
    from: u64,
    size: usize,
    offset: usize,
    direction: Direction,
) -> Code {
    call(|| run(to_symbol(variable, from, size, offset, direction)?, direction, None))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpyToSymbolAsync(
    variable: usize,
    from: u64,
    size: usize,
    offset: usize,
    direction: Direction,
    stream: usize,
) -> Code {
    call(|| run(to_symbol(variable, from, size, offset, direction)?, direction, Some(stream)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpyFromSymbol(
    to: u64,
    variable: usize,
    size: usize,
    offset: usize,
    direction: Direction,
) -> Code {
    call(|| run(from_symbol(to, variable, size, offset, direction)?, direction, None))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpyFromSymbolAsync(
    to: u64,
    variable: usize,
    size: usize,
    offset: usize,
    direction: Direction,
    stream: usize,
) -> Code {
    call(|| run(from_symbol(to, variable, size, offset, direction)?, direction, Some(stream)))
}

per_thread! {
    cudaMemcpy(to: u64, from: u64, size: usize, direction: Direction);
    cudaMemcpyAsync(to: u64, from: u64, size: usize, direction: Direction, stream: usize);
    cudaMemcpyPeer(to: u64, there: c_int, from: u64, here: c_int, size: usize);
    cudaMemcpyPeerAsync(to: u64, there: c_int, from: u64, here: c_int, size: usize, stream: usize);
    cudaMemcpy2D(to: u64, to_pitch: usize, from: u64, from_pitch: usize, width: usize, height: usize, direction: Direction);
    cudaMemcpy2DAsync(to: u64, to_pitch: usize, from: u64, from_pitch: usize, width: usize, height: usize, direction: Direction, stream: usize);
    cudaMemset(to: u64, value: c_int, size: usize);
    cudaMemsetAsync(to: u64, value: c_int, size: usize, stream: usize);
    cudaMemset2D(to: u64, pitch: usize, value: c_int, width: usize, height: usize);
    cudaMemset2DAsync(to: u64, pitch: usize, value: c_int, width: usize, height: usize, stream: usize);
    cudaMemcpyToSymbol(variable: usize, from: u64, size: usize, offset: usize, direction: Direction);
    cudaMemcpyToSymbolAsync(variable: usize, from: u64, size: usize, offset: usize, direction: Direction, stream: usize);
    cudaMemcpyFromSymbol(to: u64, variable: usize, size: usize, offset: usize, direction: Direction);
    cudaMemcpyFromSymbolAsync(to: u64, variable: usize, size: usize, offset: usize, direction: Direction, stream: usize);
}
