//! Allocations, and what can be asked of a pointer.

use std::ffi::{c_int, c_uint};

use super::last_error::call;
use super::per_thread::per_thread;
use super::volumes::{Extent, PitchedPointer};
use crate::ffi::{Location, Out};
use crate::model::capture::forbid_unsafe_call;
use crate::model::{Code, Device, Kind, Result, Stream, addresses, memory};

#[repr(C)]
struct PointerAttributes {
    /// A `cudaMemoryType`.
    kind: c_int,
    device: c_int,
    on_device: u64,
    on_host: u64,
}

/// The current device, for a call that no capture allows.
fn allocator() -> Result<&'static Device> {
    forbid_unsafe_call().and_then(|()| Device::usable())
}

#[unsafe(no_mangle)]
extern "C" fn cudaMalloc(to: Out<u64>, size: usize) -> Code {
    call(|| to.set_with(|| memory::allocate(allocator()?, size)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMallocPitch(
    to: Out<u64>,
    pitch: Out<usize>,
    width: usize,
    height: usize,
) -> Code {
    call(|| {
        to.set(0).and(pitch.set(0))?;
        let (start, bytes) = memory::allocate_rows(allocator()?, width, height)?;
        to.set(start).and(pitch.set(bytes))
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMalloc3D(
    to: Out<PitchedPointer>,
    Extent([width, height, depth]): Extent,
) -> Code {
    call(|| {
        to.set_with(|| {
            let (start, pitch) =
                memory::allocate_rows(allocator()?, width, height.saturating_mul(depth))?;
            Ok(PitchedPointer { start, pitch, width, height })
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMallocManaged(to: Out<u64>, size: usize, flags: c_uint) -> Code {
    call(|| {
        Code::INVALID_VALUE.unless(matches!(flags, 1 | 2))?;
        to.set_with(|| memory::allocate_managed(allocator()?, size))
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMallocHost(to: Out<u64>, size: usize) -> Code {
    cudaHostAlloc(to, size, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cudaHostAlloc(to: Out<u64>, size: usize, flags: c_uint) -> Code {
    call(|| to.set_with(|| memory::allocate_pinned(allocator()?, size, flags)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaFree(start: u64) -> Code {
    call(|| allocator().and_then(|_| memory::free(start, &[Kind::Device, Kind::Managed])))
}

#[unsafe(no_mangle)]
extern "C" fn cudaFreeHost(start: u64) -> Code {
    call(|| allocator().and_then(|_| memory::free(start, &[Kind::Pinned])))
}

#[unsafe(no_mangle)]
extern "C" fn cudaHostRegister(start: u64, size: usize, flags: c_uint) -> Code {
    call(|| memory::register(Device::current()?, start, size, flags))
}

#[unsafe(no_mangle)]
extern "C" fn cudaHostUnregister(start: u64) -> Code {
    call(|| memory::unregister(start))
}

#[unsafe(no_mangle)]
extern "C" fn cudaHostGetDevicePointer(to: Out<u64>, address: u64, flags: c_uint) -> Code {
    call(|| {
        memory::host_flags(address)?;
        Code::INVALID_VALUE.unless(flags == 0).and_then(|()| to.set(address))
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaHostGetFlags(to: Out<c_uint>, address: u64) -> Code {
    call(|| to.set(memory::host_flags(address)?))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemGetInfo(free: Out<usize>, total: Out<usize>) -> Code {
    call(|| {
        let device = Device::usable()?;
        free.offer(device.free_memory());
        total.offer(device.total_memory());
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaPointerGetAttributes(to: Out<PointerAttributes>, address: u64) -> Code {
    let Some(region) = addresses::find(address) else {
        let unknown = PointerAttributes { kind: 0, device: -2, on_device: 0, on_host: address };
        return call(|| to.set(unknown));
    };
    let (kind, on_host) = match region.kind {
        Kind::Pinned | Kind::Registered => (1, address),
        Kind::Device | Kind::Borrowed => (2, 0),
        Kind::Managed | Kind::ManagedVariable => (3, address),
    };
    let device = region.device as c_int;
    call(|| to.set(PointerAttributes { kind, device, on_device: address, on_host }))
}

/// Managed memory moves at each launch that needs it, so advice and prefetches change nothing.
fn take_hint(start: u64, size: usize, device: Option<c_int>) -> Result<()> {
    Device::usable()?;
    device.filter(|&device| device != -1).map(Device::get).transpose()?;
    memory::check_managed(start, size)
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemAdvise(start: u64, size: usize, advice: c_int, device: c_int) -> Code {
    cudaMemAdvise_v2(start, size, advice, Location::of_device(device))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemAdvise_v2(start: u64, size: usize, advice: c_int, place: Location) -> Code {
    call(|| {
        Code::INVALID_VALUE.unless((1..=6).contains(&advice))?;
        take_hint(start, size, place.device().filter(|_| matches!(advice, 3 | 5 | 6)))
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemPrefetchAsync(start: u64, size: usize, device: c_int, stream: usize) -> Code {
    cudaMemPrefetchAsync_v2(start, size, Location::of_device(device), 0, stream)
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemPrefetchAsync_v2(
    start: u64,
    size: usize,
    place: Location,
    flags: c_uint,
    stream: usize,
) -> Code {
    call(|| {
        Stream::find(stream).and(Code::INVALID_VALUE.unless(flags == 0))?;
        take_hint(start, size, place.device())
    })
}

per_thread! {
    cudaMemPrefetchAsync(start: u64, size: usize, device: c_int, stream: usize);
    cudaMemPrefetchAsync_v2(start: u64, size: usize, place: Location, flags: c_uint, stream: usize);
}
