//! Launches, and what a function reports.

use std::ffi::c_void;
use std::{ptr, slice};

use gpukernel_rt::LaunchConfig;

use super::context::{stream, usable};
use super::entry::api;
use crate::ffi::{CDim3, In, LaunchAttribute, Out};
use crate::model::{Arguments, Code, Function, KernelCall, Result};

/// An array of addresses, such as `kernelParams`.
pub(super) type Addresses = *const *const c_void;
type SharedForBlock = Option<extern "C" fn(i32) -> usize>;

/// The grid, the block and the bytes of dynamic shared memory, as several structs hold them.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Shape(pub CDim3, pub CDim3, pub u32);

/// `CUlaunchConfig`.
#[repr(C)]
struct Config {
    shape: Shape,
    stream: usize,
    attributes: In<LaunchAttribute>,
    count: u32,
}

impl Shape {
    fn config(self) -> LaunchConfig {
        LaunchConfig::new(self.0, self.1).shared_bytes(self.2)
    }
}

/// The buffer that an `extra` list names.
///
/// # Safety
///
/// The list is one of keys and values that ends with a null key, and outlives the result.
unsafe fn buffer<'a>(mut extra: Addresses) -> Result<&'a [u8]> {
    let (mut start, mut size) = (ptr::null(), ptr::null());
    // SAFETY: the caller vouches for the list, whose values are the buffer and its size's address.
    unsafe {
        loop {
            match extra.read() as usize {
                0 => break,
                1 => start = extra.add(1).read(),
                2 => size = extra.add(1).read(),
                _ => return Err(Code::INVALID_VALUE.into()),
            }
            extra = extra.add(2);
        }
        let size = size.cast::<usize>().as_ref().copied().unwrap_or(0);
        Ok(if start.is_null() { &[] } else { slice::from_raw_parts(start.cast(), size) })
    }
}

/// Gives `body` a kernel's arguments, from whichever of C's two forms they have.
fn with_arguments<T>(
    function: &Function,
    (addresses, extra): (Addresses, Addresses),
    body: impl FnOnce(Arguments<'_>) -> Result<T>,
) -> Result<T> {
    if extra.is_null() {
        // SAFETY: C has an address for each parameter there.
        return body(unsafe { function.addresses(addresses) }?);
    }
    // SAFETY: C has such a list there.
    let (buffer, mut end) = (unsafe { buffer(extra) }?, 0_usize);
    Code::INVALID_VALUE.unless(addresses.is_null())?;
    let types = &function.module.artifact.types;
    let values = function.kernel().signature.params.iter().map(|param| {
        let start = end.next_multiple_of(types[param.ty].align.max(1) as usize);
        end = start + types[param.ty].size as usize;
        buffer.get(start..end).ok_or(Code::INVALID_VALUE.into())
    });
    body(Arguments::Values(&values.collect::<Result<Vec<_>>>()?))
}

pub(super) fn bind(
    function: usize,
    shape: Shape,
    from: (Addresses, Addresses),
) -> Result<KernelCall> {
    let function = Function::find(function)?;
    with_arguments(&function, from, |arguments| function.bind(shape.config(), arguments))
}

fn launch(
    function: usize,
    shape: Shape,
    handle: usize,
    from: (Addresses, Addresses),
) -> Result<()> {
    let (stream, function) = (stream(handle)?, Function::find(function)?);
    with_arguments(&function, from, |values| stream.launch(&function, shape.config(), values))
}

fn occupancy(out: Out<i32>, function: usize, threads: i32, shared: usize) -> Result<()> {
    out.set(Function::find(function)?.occupancy(usable()?, threads, shared)?)
}

/// The largest block of those that keep the most threads on a unit, and the grid that fills all.
fn best_block(
    (grid, block): (Out<i32>, Out<i32>),
    function: usize,
    shared: impl Fn(i32) -> usize,
    limit: i32,
) -> Result<()> {
    let (device, function) = (usable()?, Function::find(function)?);
    Code::INVALID_VALUE.unless(limit >= 0)?;
    let most = function.attribute(0)?.min(if limit == 0 { i32::MAX } else { limit });
    let (mut best_blocks, mut best_threads) = (0, 0);
    for threads in (1..=most).rev().filter(|&threads| threads == most || threads % 32 == 0) {
        let blocks = function.occupancy(device, threads, shared(threads))?;
        if blocks * threads > best_blocks * best_threads {
            (best_blocks, best_threads) = (blocks, threads);
        }
    }
    grid.set(best_blocks * device.inner.limits().compute_units as i32).and(block.set(best_threads))
}

api!(
    #[twin("_ptsz")]
    fn cuLaunchKernel(
        function: usize,
        grid_x: u32,
        grid_y: u32,
        grid_z: u32,
        x: u32,
        y: u32,
        z: u32,
        shared: u32,
        stream: usize,
        addresses: Addresses,
        extra: Addresses,
    ) {
        let shape = Shape(CDim3(grid_x, grid_y, grid_z), CDim3(x, y, z), shared);
        launch(function, shape, stream, (addresses, extra))
    }

    #[twin("_ptsz")]
    fn cuLaunchCooperativeKernel(
        function: usize,
        grid_x: u32,
        grid_y: u32,
        grid_z: u32,
        x: u32,
        y: u32,
        z: u32,
        shared: u32,
        stream: usize,
        addresses: Addresses,
    ) {
        let shape = Shape(CDim3(grid_x, grid_y, grid_z), CDim3(x, y, z), shared);
        Function::check_cooperative(&shape.config())?;
        launch(function, shape, stream, (addresses, ptr::null()))
    }

    #[twin("_ptsz")]
    fn cuLaunchKernelEx(
        config: In<Config>,
        function: usize,
        addresses: Addresses,
        extra: Addresses,
    ) {
        let config = config.get()?;
        if LaunchAttribute::read_all(config.attributes.slice(config.count as usize)?)? {
            Function::check_cooperative(&config.shape.config())?;
        }
        launch(function, config.shape, config.stream, (addresses, extra))
    }

    fn cuFuncGetAttribute(out: Out<i32>, which: i32, function: usize) {
        out.set(Function::find(function)?.attribute(which)?)
    }

    fn cuFuncSetAttribute(function: usize, which: i32, value: i32) {
        Function::find(function)?.set_attribute(which, value)
    }

    /// It is a hint, which OpenCL has no way to pass on.
    fn cuFuncSetCacheConfig(function: usize, config: i32) {
        Function::find(function).and(Code::INVALID_VALUE.unless((0..4).contains(&config)))
    }

    fn cuOccupancyMaxActiveBlocksPerMultiprocessor(
        out: Out<i32>,
        function: usize,
        threads: i32,
        shared: usize,
    ) {
        occupancy(out, function, threads, shared)
    }

    fn cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        out: Out<i32>,
        function: usize,
        threads: i32,
        shared: usize,
        flags: u32,
    ) {
        Code::INVALID_VALUE.unless(flags <= 1)?;
        occupancy(out, function, threads, shared)
    }

    fn cuOccupancyMaxPotentialBlockSize(
        grid: Out<i32>,
        block: Out<i32>,
        function: usize,
        each: SharedForBlock,
        shared: usize,
        limit: i32,
    ) {
        best_block((grid, block), function, |threads| each.map_or(shared, |f| f(threads)), limit)
    }

    fn cuOccupancyMaxPotentialBlockSizeWithFlags(
        grid: Out<i32>,
        block: Out<i32>,
        function: usize,
        each: SharedForBlock,
        shared: usize,
        limit: i32,
        flags: u32,
    ) {
        Code::INVALID_VALUE.unless(flags <= 1)?;
        best_block((grid, block), function, |threads| each.map_or(shared, |f| f(threads)), limit)
    }

    fn cuOccupancyAvailableDynamicSMemPerBlock(
        out: Out<usize>,
        function: usize,
        blocks: i32,
        threads: i32,
    ) {
        out.set(Function::find(function)?.available_shared(usable()?, blocks, threads)?)
    }
);
