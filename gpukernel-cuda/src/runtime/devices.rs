//! Versions, devices and their settings.

use std::ffi::{c_char, c_int, c_uint};
use std::sync::atomic::Ordering;

use super::last_error::call;
use crate::ffi::{In, Out};
use crate::model::{self, Code, Device, Result, VERSION, capture};

/// `cudaDeviceMapHost`, which is always on.
const MAP_HOST: c_uint = 8;

#[unsafe(no_mangle)]
extern "C" fn cudaRuntimeGetVersion(to: Out<c_int>) -> Code {
    call(|| to.set(VERSION))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDriverGetVersion(to: Out<c_int>) -> Code {
    cudaRuntimeGetVersion(to)
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetDeviceCount(to: Out<c_int>) -> Code {
    call(|| to.set(0).and_then(|()| to.set(Device::all()?.len() as c_int)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetDevice(to: Out<c_int>) -> Code {
    call(|| to.set_with(|| Ok(Device::current()?.ordinal as c_int)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaSetDevice(device: c_int) -> Code {
    call(|| Device::get(device).map(Device::make_current))
}

/// They say how the host waits, which is the driver's choice in OpenCL.
fn set_flags(device: &Device, flags: c_uint) -> Result<()> {
    Code::INVALID_VALUE.unless(flags < 0x100 && (flags & 7).count_ones() <= 1)?;
    device.flags.store(flags, Ordering::Relaxed);
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn cudaInitDevice(device: c_int, device_flags: c_uint, are_valid: c_uint) -> Code {
    call(|| {
        let device = Device::get(device)?;
        Code::INVALID_VALUE.unless(are_valid <= 1)?;
        if are_valid == 1 { set_flags(device, device_flags) } else { Ok(()) }
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaSetDeviceFlags(flags: c_uint) -> Code {
    call(|| set_flags(Device::current()?, flags))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetDeviceFlags(to: Out<c_uint>) -> Code {
    call(|| to.set_with(|| Ok(Device::current()?.flags.load(Ordering::Relaxed) | MAP_HOST)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceSynchronize() -> Code {
    call(|| {
        let device = Device::current()?;
        capture::forbid_device_wait().and_then(|()| model::synchronize(device))
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaThreadSynchronize() -> Code {
    cudaDeviceSynchronize()
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceReset() -> Code {
    call(|| model::reset(Device::current()?))
}

#[unsafe(no_mangle)]
extern "C" fn cudaThreadExit() -> Code {
    cudaDeviceReset()
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetAttribute(to: Out<c_int>, which: c_int, device: c_int) -> Code {
    call(|| to.set_with(|| Ok(Device::get(device)?.attribute(which).ok_or(Code::INVALID_VALUE)?)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetLimit(to: Out<usize>, which: c_int) -> Code {
    call(|| to.set_with(|| Device::usable()?.limit(which)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceSetLimit(which: c_int, value: usize) -> Code {
    call(|| Device::usable()?.set_limit(which, value))
}

#[unsafe(no_mangle)]
extern "C" fn cudaThreadGetLimit(to: Out<usize>, which: c_int) -> Code {
    cudaDeviceGetLimit(to, which)
}

#[unsafe(no_mangle)]
extern "C" fn cudaThreadSetLimit(which: c_int, value: usize) -> Code {
    cudaDeviceSetLimit(which, value)
}

#[unsafe(no_mangle)]
extern "C" fn cudaThreadGetCacheConfig(to: Out<c_uint>) -> Code {
    cudaDeviceGetCacheConfig(to)
}

#[unsafe(no_mangle)]
extern "C" fn cudaThreadSetCacheConfig(config: c_uint) -> Code {
    cudaDeviceSetCacheConfig(config)
}

/// A device whose caches cannot be set has no preference, whatever it is told.
#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetCacheConfig(to: Out<c_uint>) -> Code {
    call(|| to.set_with(|| Device::usable().map(|_| 0)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceSetCacheConfig(config: c_uint) -> Code {
    call(|| Device::usable().and(Code::INVALID_VALUE.unless(config <= 3)))
}

/// Likewise, banks are always of four bytes.
#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetSharedMemConfig(to: Out<c_uint>) -> Code {
    call(|| to.set_with(|| Device::usable().map(|_| 1)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceSetSharedMemConfig(config: c_uint) -> Code {
    call(|| Device::usable().and(Code::INVALID_VALUE.unless(config <= 2)))
}

/// No line of the cache is ever set aside.
#[unsafe(no_mangle)]
extern "C" fn cudaCtxResetPersistingL2Cache() -> Code {
    call(|| Device::usable().map(drop))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetPCIBusId(to: Out<c_char>, room: c_int, device: c_int) -> Code {
    call(|| to.set_text(&Device::get(device)?.pci_bus_id(), room))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetByPCIBusId(to: Out<c_int>, id: In<c_char>) -> Code {
    call(|| {
        let id = id.text()?.to_bytes();
        let has_it = |device: &Device| device.pci_bus_id().as_bytes().eq_ignore_ascii_case(id);
        to.set(Device::all()?.iter().position(has_it).ok_or(Code::INVALID_DEVICE)? as c_int)
    })
}

/// Streams have one priority.
#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetStreamPriorityRange(least: Out<c_int>, greatest: Out<c_int>) -> Code {
    call(|| Device::usable().map(|_| [least, greatest].iter().for_each(|to| to.offer(0))))
}

/// No kernel reaches another device's memory. Copies do, by way of the host.
#[unsafe(no_mangle)]
extern "C" fn cudaDeviceCanAccessPeer(to: Out<c_int>, device: c_int, peer: c_int) -> Code {
    call(|| to.set_with(|| Device::get(device).and(Device::get(peer)).map(|_| 0)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetP2PAttribute(
    to: Out<c_int>,
    which: c_int,
    device: c_int,
    peer: c_int,
) -> Code {
    call(|| {
        Device::get(device).and(Device::get(peer))?;
        Code::INVALID_DEVICE.unless(device != peer)?;
        Code::INVALID_VALUE.unless((1..=4).contains(&which)).and_then(|()| to.set(0))
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceEnablePeerAccess(peer: c_int, _flags: c_uint) -> Code {
    call(|| Device::get(peer).and(Err(Code::PEER_ACCESS_UNSUPPORTED.into())))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceDisablePeerAccess(peer: c_int) -> Code {
    call(|| Device::get(peer).and(Err(Code::PEER_ACCESS_NOT_ENABLED.into())))
}
