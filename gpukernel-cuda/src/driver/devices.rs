//! Initialisation, devices and contexts.

use std::ffi::{c_char, c_void};
use std::sync::atomic::{AtomicI32, Ordering};

use super::context::{self, Context, INVALID_CONTEXT, change_stack, device, usable, with_stack};
use super::entry::api;
use crate::ffi::{In, Out};
use crate::model::{self, Code, Device, Result, not_supported};

/// It is a hint, which OpenCL has no way to pass on.
static CACHE_CONFIG: AtomicI32 = AtomicI32::new(0);

/// `CUctxCreateParams`.
#[repr(C)]
struct ContextParameters {
    affinities: *const c_void,
    affinity_count: i32,
    graphics: *const c_void,
}

fn create_context(out: Out<usize>, flags: u32, ordinal: i32, is_plain: bool) -> Result<()> {
    let device = device(ordinal)?;
    Context::check_flags(flags)?;
    if !is_plain {
        return Err(not_supported("a context with an execution affinity or shared with graphics"));
    }
    out.set_with(|| {
        let context = Context::create(device)?;
        context.set_flags(flags)?;
        change_stack(|stack| {
            stack.push(context.handle);
            Ok(context.handle)
        })
    })
}

fn uuid(out: Out<[u8; 16]>, ordinal: i32) -> Result<()> {
    out.set(device(ordinal)?.uuid())
}

api!(
    fn cuInit(flags: u32) {
        Code::INVALID_VALUE.unless(flags == 0).and_then(|()| context::initialize())
    }

    fn cuDriverGetVersion(out: Out<i32>) {
        out.set(model::VERSION)
    }

    /// With no profiler attached, these two do nothing in CUDA either.
    fn cuProfilerStart() {
        usable().map(drop)
    }

    fn cuProfilerStop() {
        usable().map(drop)
    }

    fn cuDeviceGet(out: Out<i32>, ordinal: i32) {
        device(ordinal).and_then(|_| out.set(ordinal))
    }

    fn cuDeviceGetCount(out: Out<i32>) {
        context::check_initialized()?;
        out.set(Device::all()?.len() as i32)
    }

    fn cuDeviceGetName(out: Out<c_char>, room: i32, ordinal: i32) {
        out.set_text(device(ordinal)?.name(), room)
    }

    fn cuDeviceGetUuid(out: Out<[u8; 16]>, ordinal: i32) {
        uuid(out, ordinal)
    }

    fn cuDeviceGetUuid_v2(out: Out<[u8; 16]>, ordinal: i32) {
        uuid(out, ordinal)
    }

    fn cuDeviceGetAttribute(out: Out<i32>, which: i32, ordinal: i32) {
        out.set(device(ordinal)?.attribute(which).ok_or(Code::INVALID_VALUE)?)
    }

    fn cuDeviceGetPCIBusId(out: Out<c_char>, room: i32, ordinal: i32) {
        out.set_text(&device(ordinal)?.pci_bus_id(), room)
    }

    fn cuDeviceTotalMem_v2(out: Out<usize>, ordinal: i32) {
        out.set(device(ordinal)?.total_memory())
    }

    fn cuDeviceComputeCapability(major: Out<i32>, minor: Out<i32>, ordinal: i32) {
        let device = device(ordinal)?;
        let [high, low] = [75, 76].map(|which| device.attribute(which).unwrap_or(0));
        major.set(high).and(minor.set(low))
    }

    fn cuDeviceCanAccessPeer(out: Out<i32>, ordinal: i32, peer: i32) {
        device(ordinal).and(device(peer)).and_then(|_| out.set(0))
    }

    fn cuDevicePrimaryCtxRetain(out: Out<usize>, ordinal: i32) {
        let device = device(ordinal)?;
        out.set_with(|| Ok(context::retain_primary(device)))
    }

    fn cuDevicePrimaryCtxRelease_v2(ordinal: i32) {
        context::release_primary(device(ordinal)?)
    }

    fn cuDevicePrimaryCtxReset_v2(ordinal: i32) {
        context::reset_primary(device(ordinal)?)
    }

    fn cuDevicePrimaryCtxSetFlags_v2(ordinal: i32, flags: u32) {
        Context::find(context::primary(device(ordinal)?))?.set_flags(flags)
    }

    fn cuDevicePrimaryCtxGetState(ordinal: i32, flags: Out<u32>, is_active: Out<i32>) {
        let device = device(ordinal)?;
        flags.set(device.flags.load(Ordering::Relaxed))?;
        is_active.set(context::is_primary_active(device).into())
    }

    fn cuCtxCreate_v2(out: Out<usize>, flags: u32, ordinal: i32) {
        create_context(out, flags, ordinal, true)
    }

    fn cuCtxCreate_v3(out: Out<usize>, _all: In<c_void>, count: i32, flags: u32, ordinal: i32) {
        create_context(out, flags, ordinal, count == 0)
    }

    fn cuCtxCreate_v4(out: Out<usize>, more: In<ContextParameters>, flags: u32, ordinal: i32) {
        let is_plain = |it: &ContextParameters| it.affinity_count == 0 && it.graphics.is_null();
        create_context(out, flags, ordinal, more.get().ok().is_none_or(is_plain))
    }

    fn cuCtxDestroy_v2(handle: usize) {
        Code::INVALID_VALUE.unless(handle != 0)?;
        Context::find(handle)?.destroy()
    }

    fn cuCtxGetCurrent(out: Out<usize>) {
        out.set(with_stack(|stack| Ok(stack.last().copied().unwrap_or(0)))?)
    }

    fn cuCtxSetCurrent(handle: usize) {
        let context = (handle != 0).then(|| Context::find(handle)).transpose()?;
        change_stack(|stack| {
            stack.pop();
            stack.extend(context.map(|context| context.handle));
            Ok(())
        })
    }

    fn cuCtxPushCurrent_v2(handle: usize) {
        Code::INVALID_VALUE.unless(handle != 0)?;
        Context::find(handle)?;
        change_stack(|stack| {
            stack.push(handle);
            Ok(())
        })
    }

    fn cuCtxPopCurrent_v2(out: Out<usize>) {
        change_stack(|stack| Ok(stack.pop().ok_or(INVALID_CONTEXT)?)).map(|top| out.offer(top))
    }

    fn cuCtxGetDevice(out: Out<i32>) {
        out.set(Context::current()?.device.ordinal as i32)
    }

    fn cuCtxGetFlags(out: Out<u32>) {
        out.set(Context::current()?.flags().load(Ordering::Relaxed))
    }

    fn cuCtxSetFlags(flags: u32) {
        Context::current()?.set_flags(flags)
    }

    /// The version in which contexts last changed.
    fn cuCtxGetApiVersion(handle: usize, out: Out<u32>) {
        if handle == 0 { Context::current() } else { Context::find(handle) }?;
        out.set(3020)
    }

    fn cuCtxGetLimit(out: Out<usize>, which: i32) {
        out.set(usable()?.limit(which)?)
    }

    fn cuCtxSetLimit(which: i32, value: usize) {
        usable()?.set_limit(which, value)
    }

    fn cuCtxGetCacheConfig(out: Out<i32>) {
        usable().and_then(|_| out.set(CACHE_CONFIG.load(Ordering::Relaxed)))
    }

    fn cuCtxSetCacheConfig(config: i32) {
        usable()?;
        Code::INVALID_VALUE.unless((0..4).contains(&config))?;
        CACHE_CONFIG.store(config, Ordering::Relaxed);
        Ok(())
    }

    fn cuCtxGetStreamPriorityRange(least: Out<i32>, greatest: Out<i32>) {
        usable().map(|_| [least, greatest].iter().for_each(|out| out.offer(0)))
    }

    fn cuCtxEnablePeerAccess(peer: usize, _flags: u32) {
        usable().and(Context::find(peer))?;
        Err(Code::PEER_ACCESS_UNSUPPORTED.into())
    }

    fn cuCtxDisablePeerAccess(peer: usize) {
        usable().and(Context::find(peer))?;
        Err(Code::PEER_ACCESS_NOT_ENABLED.into())
    }

    fn cuCtxSynchronize() {
        let device = Context::current()?.device;
        model::capture::forbid_device_wait()?;
        model::synchronize(device)
    }
);
