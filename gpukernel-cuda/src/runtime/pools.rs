//! Stream-ordered allocation and its pools.

use std::ffi::{c_int, c_void};

use super::last_error::call;
use super::per_thread::per_thread;
use crate::ffi::{In, Location, Out, PoolProperties, get_pool_attribute, set_pool_attribute};
use crate::model::{Code, Device, Pool, Stream};

/// `cudaMemAccessFlagsProtReadWrite`.
const READ_WRITE: c_int = 3;

#[repr(C)]
struct Access {
    place: Location,
    flags: c_int,
}

#[unsafe(no_mangle)]
extern "C" fn cudaMallocAsync(to: Out<u64>, size: usize, stream: usize) -> Code {
    call(|| to.set_with(|| Stream::find(stream)?.allocate(None, size)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMallocFromPoolAsync(
    to: Out<u64>,
    size: usize,
    pool: usize,
    stream: usize,
) -> Code {
    call(|| to.set_with(|| Stream::find(stream)?.allocate(Some(Pool::find(pool)?), size)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaFreeAsync(start: u64, stream: usize) -> Code {
    call(|| Stream::find(stream)?.free(start))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetDefaultMemPool(to: Out<usize>, device: c_int) -> Code {
    call(|| to.set(Pool::default_of(Device::get(device)?)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetMemPool(to: Out<usize>, device: c_int) -> Code {
    call(|| to.set(Pool::current(Device::get(device)?).0))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceSetMemPool(device: c_int, pool: usize) -> Code {
    call(|| Pool::choose(Device::get(device)?, pool))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemPoolCreate(to: Out<usize>, properties: In<PoolProperties>) -> Code {
    call(|| to.set_with(|| properties.get()?.create()))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemPoolDestroy(pool: usize) -> Code {
    call(|| Pool::destroy(pool))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemPoolTrimTo(pool: usize, bytes: usize) -> Code {
    call(|| Pool::find(pool)?.trim_to(bytes as u64))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemPoolGetAttribute(pool: usize, which: c_int, to: Out<c_void>) -> Code {
    call(|| get_pool_attribute(pool, which, to))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemPoolSetAttribute(pool: usize, which: c_int, value: In<c_void>) -> Code {
    call(|| set_pool_attribute(pool, which, value))
}

/// A pool's own device has all access, and no other has any.
fn access(pool: &Pool, place: Location) -> c_int {
    if place.device() == Some(pool.device.ordinal as c_int) { READ_WRITE } else { 0 }
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemPoolGetAccess(to: Out<c_int>, pool: usize, place: In<Location>) -> Code {
    call(|| to.set(access(&*Pool::find(pool)?, *place.get()?)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemPoolSetAccess(pool: usize, wanted: In<Access>, count: usize) -> Code {
    call(|| {
        let pool = Pool::find(pool)?;
        let has = |wanted: &Access| wanted.flags == access(&pool, wanted.place);
        Code::INVALID_DEVICE.unless(wanted.slice(count)?.iter().all(has))
    })
}

per_thread! {
    cudaMallocAsync(to: Out<u64>, size: usize, stream: usize);
    cudaMallocFromPoolAsync(to: Out<u64>, size: usize, pool: usize, stream: usize);
    cudaFreeAsync(start: u64, stream: usize);
}
