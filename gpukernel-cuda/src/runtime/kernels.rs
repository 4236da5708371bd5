//! Kernels' attributes and occupancy.

use std::ffi::{c_int, c_uint};

use super::last_error::call;
use super::registry::function;
use crate::ffi::Out;
use crate::model::{Code, Device};

#[repr(C)]
struct Attributes {
    /// Of shared, constant and local memory.
    bytes: [usize; 3],
    /// From the most threads of a block on, in the order of `CUfunction_attribute`.
    others: [c_int; 13],
    reserved: [c_int; 16],
}

#[unsafe(no_mangle)]
extern "C" fn cudaFuncGetAttributes(to: Out<Attributes>, stub: usize) -> Code {
    call(|| {
        to.set_with(|| {
            let function = Device::usable().and_then(|_| function(stub))?;
            let ask = |which| function.attribute(which).unwrap_or(0);
            let others = [0, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 15, 14].map(ask);
            Ok(Attributes {
                bytes: [1, 2, 3].map(|it| ask(it) as usize),
                others,
                reserved: [0; 16],
            })
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaFuncSetAttribute(stub: usize, which: c_int, value: c_int) -> Code {
    call(|| Device::usable().and_then(|_| function(stub))?.set_attribute(which, value))
}

/// A hint, which OpenCL has no way to pass on.
#[unsafe(no_mangle)]
extern "C" fn cudaFuncSetCacheConfig(stub: usize, config: c_uint) -> Code {
    call(|| function(stub).and(Code::INVALID_VALUE.unless(config <= 3)))
}

/// Another.
#[unsafe(no_mangle)]
extern "C" fn cudaFuncSetSharedMemConfig(stub: usize, config: c_uint) -> Code {
    call(|| function(stub).and(Code::INVALID_VALUE.unless(config <= 2)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaOccupancyMaxActiveBlocksPerMultiprocessor(
    to: Out<c_int>,
    stub: usize,
    threads: c_int,
    shared: usize,
) -> Code {
    cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(to, stub, threads, shared, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    to: Out<c_int>,
    stub: usize,
    threads: c_int,
    shared: usize,
    flags: c_uint,
) -> Code {
    call(|| {
        Code::INVALID_VALUE.unless(flags <= 1)?;
        to.set_with(|| function(stub)?.occupancy(Device::usable()?, threads, shared))
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaOccupancyAvailableDynamicSMemPerBlock(
    to: Out<usize>,
    stub: usize,
    blocks: c_int,
    threads: c_int,
) -> Code {
    call(|| to.set_with(|| function(stub)?.available_shared(Device::usable()?, blocks, threads)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetFuncBySymbol(to: Out<usize>, stub: usize) -> Code {
    call(|| to.set_with(|| Ok(function(stub)?.handle())))
}
