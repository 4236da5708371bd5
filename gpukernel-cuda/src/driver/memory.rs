//! Allocations, pools, and what is known of a pointer.

use std::ffi::c_void;
use std::sync::Arc;

use super::context::{self, Context, device, stream, usable};
use super::entry::api;
use crate::ffi::{self, In, Location, Out, PoolProperties};
use crate::model::capture::forbid_unsafe_call;
use crate::model::memory;
use crate::model::{Code, Device, Kind, Pool, Region, Result, addresses, not_supported};

/// `CU_DEVICE_CPU`.
const HOST: i32 = -1;
const FREED_AS_DEVICE: &[Kind] = &[Kind::Device, Kind::Managed];
const MANAGED: [Kind; 2] = [Kind::Managed, Kind::ManagedVariable];

/// Makes an allocation that the current context owns.
fn allocate(out: Out<u64>, make: impl FnOnce(&Device) -> Result<u64>) -> Result<()> {
    let context = Context::current()?;
    forbid_unsafe_call()?;
    out.set_with(|| {
        let address = make(context.device)?;
        let region = addresses::find(address).ok_or(Code::INVALID_VALUE)?;
        let region = Arc::downgrade(&region);
        // Once it is freed, its address may be another's.
        context.own(address, move || {
            let kind = region.upgrade().map(|region| region.kind);
            kind.map_or(Ok(()), |kind| memory::free(address, &[kind]))
        });
        Ok(address)
    })
}

fn free(address: u64, kinds: &[Kind]) -> Result<()> {
    usable().and_then(|_| forbid_unsafe_call())?;
    memory::free(address, kinds).map(|()| context::disown(address))
}

/// Managed memory moves when it is needed, so a hint about it is only checked.
fn check_hint(address: u64, size: usize, place: Option<i32>) -> Result<()> {
    usable().and(place.filter(|&it| it != HOST).map(device).transpose())?;
    memory::check_managed(address, size)
}

fn advise(address: u64, size: usize, advice: i32, place: Option<i32>) -> Result<()> {
    Code::INVALID_VALUE.unless((1..=6).contains(&advice))?;
    check_hint(address, size, place.filter(|_| matches!(advice, 3 | 5 | 6)))
}

/// Writes a `CUpointer_attribute`. Those of an unknown address are zero.
fn describe(out: Out<c_void>, which: i32, address: u64, region: Option<&Region>) -> Result<()> {
    let wide = |value: &dyn Fn(&Region) -> u64| out.cast().set(region.map_or(0, value));
    let narrow = |value: &dyn Fn(&Region) -> u32| out.cast().set(region.map_or(0, value));
    let owner = |it: &Region| Device::get(it.device as i32).map(|at| context::owner(it.start, at));
    match which {
        1 => wide(&|it| owner(it).unwrap_or(0) as u64),
        2 => narrow(&|it| if matches!(it.kind, Kind::Pinned | Kind::Registered) { 1 } else { 2 }),
        3 => wide(&|_| address),
        4 => wide(&|it| if it.is_on_device() { 0 } else { address }),
        8 => narrow(&|it| MANAGED.contains(&it.kind).into()),
        9 => out.cast().set(region.map_or(-2, |it| it.device as i32)),
        11 => wide(&|it| it.start),
        12 => wide(&|it| it.size as u64),
        // Whether it is mapped.
        13 => narrow(&|_| 1),
        // Whether its operations are synchronous, and whether it can be shared in three ways.
        6 | 10 | 15 => narrow(&|_| 0),
        14 => wide(&|_| 0),
        5..=20 => Err(not_supported(&format!("pointer attribute {which}"))),
        _ => Err(Code::INVALID_VALUE.into()),
    }
}

api!(
    fn cuMemAlloc_v2(out: Out<u64>, size: usize) {
        allocate(out, |device| memory::allocate(device, size))
    }

    fn cuMemAllocPitch_v2(out: Out<u64>, pitch: Out<usize>, width: usize, rows: usize, unit: u32) {
        allocate(out, |device| {
            Code::INVALID_VALUE.unless(matches!(unit, 4 | 8 | 16) && !pitch.is_null())?;
            let (address, bytes) = memory::allocate_rows(device, width, rows)?;
            pitch.offer(bytes);
            Ok(address)
        })
    }

    fn cuMemAllocManaged(out: Out<u64>, size: usize, flags: u32) {
        Code::INVALID_VALUE.unless(matches!(flags, 1 | 2))?;
        allocate(out, |device| memory::allocate_managed(device, size))
    }

    fn cuMemAllocHost_v2(out: Out<u64>, size: usize) {
        allocate(out, |device| memory::allocate_pinned(device, size, 0))
    }

    fn cuMemHostAlloc(out: Out<u64>, size: usize, flags: u32) {
        if size == 0 {
            return usable().and_then(|_| out.set(0));
        }
        allocate(out, |device| memory::allocate_pinned(device, size, flags))
    }

    fn cuMemHostGetDevicePointer_v2(out: Out<u64>, address: u64, flags: u32) {
        usable()?;
        let is_known = addresses::find(address).is_some_and(|region| !region.is_on_device());
        Code::INVALID_VALUE.unless(is_known && flags == 0).and_then(|()| out.set(address))
    }

    fn cuMemHostGetFlags(out: Out<u32>, address: u64) {
        usable().and_then(|_| out.set(memory::host_flags(address)?))
    }

    fn cuMemHostRegister_v2(address: u64, size: usize, flags: u32) {
        memory::register(usable()?, address, size, flags)
    }

    fn cuMemHostUnregister(address: u64) {
        usable().and_then(|_| memory::unregister(address))
    }

    fn cuMemFree_v2(address: u64) {
        free(address, FREED_AS_DEVICE)
    }

    fn cuMemFreeHost(address: u64) {
        free(address, &[Kind::Pinned])
    }

    fn cuMemGetInfo_v2(free: Out<usize>, total: Out<usize>) {
        let device = usable()?;
        free.offer(device.free_memory());
        total.offer(device.total_memory());
        Ok(())
    }

    fn cuMemGetAddressRange_v2(start: Out<u64>, size: Out<usize>, address: u64) {
        usable()?;
        let region = addresses::find(address).ok_or(Code::NOT_FOUND)?;
        start.offer(region.start);
        size.offer(region.size);
        Ok(())
    }

    fn cuMemAdvise(address: u64, size: usize, advice: i32, ordinal: i32) {
        advise(address, size, advice, Some(ordinal))
    }

    fn cuMemAdvise_v2(address: u64, size: usize, advice: i32, location: Location) {
        advise(address, size, advice, location.device())
    }

    #[twin("_ptsz")]
    fn cuMemPrefetchAsync(address: u64, size: usize, ordinal: i32, handle: usize) {
        stream(handle).and_then(|_| check_hint(address, size, Some(ordinal)))
    }

    #[twin("_ptsz")]
    fn cuMemPrefetchAsync_v2(address: u64, size: usize, to: Location, flags: u32, handle: usize) {
        Code::INVALID_VALUE.unless(flags == 0)?;
        stream(handle).and_then(|_| check_hint(address, size, to.device()))
    }

    #[twin("_ptsz")]
    fn cuStreamAttachMemAsync(handle: usize, address: u64, size: usize, flags: u32) {
        Code::INVALID_VALUE.unless(matches!(flags, 1 | 2 | 4))?;
        stream(handle).and_then(|_| check_hint(address, size.max(1), None))
    }

    fn cuPointerGetAttribute(out: Out<c_void>, which: i32, address: u64) {
        context::check_initialized()?;
        let region = addresses::find(address).ok_or(Code::INVALID_VALUE)?;
        Code::INVALID_VALUE.unless(which != 4 || !region.is_on_device())?;
        describe(out, which, address, Some(&region))
    }

    fn cuPointerGetAttributes(count: u32, which: In<i32>, outs: In<Out<c_void>>, address: u64) {
        context::check_initialized()?;
        let (count, region) = (count as usize, addresses::find(address));
        let mut wanted = which.slice(count)?.iter().zip(outs.slice(count)?);
        wanted.try_for_each(|(&which, out)| describe(out.cast(), which, address, region.as_deref()))
    }

    #[twin("_ptsz")]
    fn cuMemAllocAsync(out: Out<u64>, size: usize, handle: usize) {
        out.set_with(|| stream(handle)?.allocate(None, size))
    }

    #[twin("_ptsz")]
    fn cuMemAllocFromPoolAsync(out: Out<u64>, size: usize, pool: usize, handle: usize) {
        out.set_with(|| stream(handle)?.allocate(Some(Pool::find(pool)?), size))
    }

    #[twin("_ptsz")]
    fn cuMemFreeAsync(address: u64, handle: usize) {
        stream(handle)?.free(address)
    }

    fn cuDeviceGetDefaultMemPool(out: Out<usize>, ordinal: i32) {
        out.set(Pool::default_of(device(ordinal)?))
    }

    fn cuDeviceGetMemPool(out: Out<usize>, ordinal: i32) {
        out.set(Pool::current(device(ordinal)?).0)
    }

    fn cuDeviceSetMemPool(ordinal: i32, pool: usize) {
        Pool::choose(device(ordinal)?, pool)
    }

    fn cuMemPoolCreate(out: Out<usize>, properties: In<PoolProperties>) {
        context::check_initialized().and_then(|()| out.set_with(|| properties.get()?.create()))
    }

    fn cuMemPoolDestroy(pool: usize) {
        Pool::destroy(pool)
    }

    fn cuMemPoolGetAttribute(pool: usize, which: i32, out: Out<c_void>) {
        ffi::get_pool_attribute(pool, which, out)
    }

    fn cuMemPoolSetAttribute(pool: usize, which: i32, value: In<c_void>) {
        ffi::set_pool_attribute(pool, which, value)
    }

    fn cuMemPoolTrimTo(pool: usize, bytes: usize) {
        Pool::find(pool)?.trim_to(bytes as u64)
    }
);
