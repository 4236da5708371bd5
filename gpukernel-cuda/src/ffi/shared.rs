//! The structs that the runtime and driver APIs have in common.

use std::ffi::{c_int, c_uint, c_void};
use std::sync::Arc;

use super::pointers::{In, Out};
use crate::model::{Code, Device, HostCall, Pool, Result, not_supported};

/// `dim3`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct CDim3(pub u32, pub u32, pub u32);

impl From<CDim3> for gpukernel_rt::Dim3 {
    fn from(CDim3(x, y, z): CDim3) -> Self {
        (x, y, z).into()
    }
}

impl From<gpukernel_rt::Dim3> for CDim3 {
    fn from(size: gpukernel_rt::Dim3) -> Self {
        Self(size.x, size.y, size.z)
    }
}

/// `cudaHostFn_t`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct HostFunction(Option<extern "C" fn(usize)>);

impl HostFunction {
    /// It does not run after a fault.
    pub fn with(self, data: usize) -> Result<HostCall> {
        let function = self.0.ok_or(Code::INVALID_VALUE)?;
        Ok(Arc::new(move |fault| {
            if fault == Code::SUCCESS {
                function(data);
            }
        }))
    }
}

/// `cudaLaunchAttribute`.
#[repr(C, align(8))]
pub(crate) struct LaunchAttribute {
    id: c_int,
    _padding: c_int,
    value: [c_uint; 16],
}

impl LaunchAttribute {
    /// Whether they make the launch cooperative. Fails for one that is more than a hint.
    pub fn read_all(all: &[Self]) -> Result<bool> {
        let mut is_cooperative = false;
        for Self { id, value, .. } in all {
            match id {
                2 => is_cooperative = value[0] != 0,
                4 if value[..3] != [1; 3] => return Err(not_supported("a cluster of blocks")),
                7 | 12 | 13 => {
                    return Err(not_supported("a launch that triggers an event or an update"));
                }
                0..=10 | 14 => {}
                _ => return Err(Code::INVALID_VALUE.into()),
            }
        }
        Ok(is_cooperative)
    }
}

/// `cudaMemLocation`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Location {
    kind: c_int,
    id: c_int,
}

impl Location {
    const DEVICE: c_int = 1;

    pub fn of_device(id: c_int) -> Self {
        Self { kind: Self::DEVICE, id }
    }

    pub fn device(self) -> Option<c_int> {
        (self.kind == Self::DEVICE).then_some(self.id)
    }
}

/// The start of `cudaMemPoolProps`.
#[repr(C)]
pub(crate) struct PoolProperties {
    kind: c_int,
    handle_kinds: c_int,
    place: Location,
}

impl PoolProperties {
    pub fn create(&self) -> Result<usize> {
        Code::INVALID_VALUE.unless(self.kind == 1)?;
        let device = self.place.device().filter(|_| self.handle_kinds == 0);
        let device =
            device.ok_or_else(|| not_supported("a pool on the host or between processes"))?;
        Ok(Pool::create(Device::get(device)?))
    }
}

/// The first three attributes are `int`s, and the others have 64 bits.
pub(crate) fn get_pool_attribute(pool: usize, which: c_int, to: Out<c_void>) -> Result<()> {
    let value = Pool::find(pool)?.attribute(which)?;
    if which <= 3 { to.cast().set(value as c_int) } else { to.cast().set(value) }
}

pub(crate) fn set_pool_attribute(pool: usize, which: c_int, value: In<c_void>) -> Result<()> {
    let value = match which {
        ..=3 => (*value.cast::<c_int>().get()? != 0).into(),
        _ => *value.cast().get()?,
    };
    Pool::find(pool)?.set_attribute(which, value)
}
