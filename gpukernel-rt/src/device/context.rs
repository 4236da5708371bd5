//! The one OpenCL context of each device, and the list of devices.

use std::sync::{Mutex, OnceLock};

use cl3::types::cl_device_id;
use gpukernel_abi::wave::Wave;
use opencl3::context::Context as ClContext;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device as ClDevice};

use super::{Info, impose};
use crate::driver::{During, exit, fork, missing_icds};
use crate::error::{Error, Result};
use crate::util::lock;

static ALL: OnceLock<Result<Vec<Context>>> = OnceLock::new();
static UNUSABLE: OnceLock<Vec<String>> = OnceLock::new();

/// What the whole process shares about one device. It lives until the process ends.
pub(crate) struct Context {
    /// Its place in [`Context::all`].
    pub index: usize,
    pub device: ClDevice,
    pub info: Info,
    /// Which of [`Info::waves`] has passed its check, or why none has.
    pub checked_wave: OnceLock<Result<Wave, String>>,
    /// Made on first use, because listing devices should not wake every GPU.
    handle: OnceLock<ClContext>,
    creating: Mutex<()>,
}

/// What a higher layer keeps for each device.
pub(crate) struct PerDevice<T>(OnceLock<Vec<T>>);

impl<T: Default> PerDevice<T> {
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    pub fn get(&self, context: &Context) -> &T {
        let devices = || ALL.get().into_iter().flatten().flatten();
        &self.0.get_or_init(|| devices().map(|_| T::default()).collect())[context.index]
    }
}

impl Context {
    pub fn new(index: usize, device: ClDevice, info: Info) -> Self {
        let (checked_wave, handle) = (OnceLock::new(), OnceLock::new());
        Self { index, device, info, checked_wave, handle, creating: Mutex::default() }
    }

    /// Every usable device; never empty.
    pub fn all() -> Result<&'static [Self]> {
        fork::check()?;
        exit::watch();
        ALL.get_or_init(discover).as_deref().map_err(Error::clone)
    }

    pub fn id(&self) -> cl_device_id {
        self.device.id()
    }

    pub fn handle(&self) -> Result<&ClContext> {
        fork::check()?;
        if let Some(handle) = self.handle.get() {
            return Ok(handle);
        }
        let _alone = lock(&self.creating);
        if let Some(handle) = self.handle.get() {
            return Ok(handle);
        }
        let handle =
            exit::not_before(|| ClContext::from_device(&self.device)).during("clCreateContext")?;
        Ok(self.handle.get_or_init(|| handle))
    }

    /// Fails unless `owner`, the device of `what`, is this one.
    pub fn check_owns(&self, owner: &Self, what: impl std::fmt::Display) -> Result<()> {
        if self.index == owner.index {
            return Ok(());
        }
        Err(Error::WrongDevice(format!(
            "{what} belongs to another device: it is on {owner}, but is used on {self}"
        )))
    }
}

impl std::fmt::Display for Context {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "device {} ({})", self.index, self.info.name)
    }
}

/// A sentence for each device that listing the devices left out, with the reason.
pub fn unusable_devices() -> &'static [String] {
    UNUSABLE.get().map_or(&[], Vec::as_slice)
}

fn discover() -> Result<Vec<Context>> {
    fork::watch();
    if let Err(error) = cl3::load_library() {
        return Err(Error::NoDevice(format!(
            "the OpenCL library could not be loaded ({error}); install an ICD loader and a driver, \
             such as the packages ocl-icd-libopencl1 and pocl-opencl-icd"
        )));
    }
    let (mut found, mut unusable) = (Vec::new(), Vec::new());
    // One broken driver must not hide the others.
    for platform in opencl3::platform::get_platforms().unwrap_or_default() {
        for id in platform.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default() {
            let device = ClDevice::new(id);
            let obstacle = match Info::read(&platform, &device) {
                Ok(mut info) => {
                    impose::from_environment(&mut info, found.len() + unusable.len())?;
                    info.tiering = info.tiering.unless_turned_off()?;
                    info.limits.max_threads = info.max_threads();
                    let Some(obstacle) = info.obstacle(&device) else {
                        found.push(Context::new(found.len(), device, info));
                        continue;
                    };
                    obstacle
                }
                Err(error) => format!("its driver answers a query with {error}"),
            };
            let [name, platform] = [device.name(), platform.name()].map(Result::unwrap_or_default);
            unusable.push(format!("{} ({platform}) cannot be used: {obstacle}", name.trim()));
        }
    }
    let unusable = UNUSABLE.get_or_init(|| unusable);
    if found.is_empty() && !unusable.is_empty() {
        let reasons = unusable.join("; ");
        return Err(Error::NoDevice(format!(
            "no OpenCL device was found that can run kernels: {reasons}"
        )));
    }
    if found.is_empty() {
        let advice = missing_icds().first().map_or_else(
            || "install your GPU's OpenCL driver, or pocl-opencl-icd to run on the CPU".to_owned(),
            ToString::to_string,
        );
        return Err(Error::NoDevice(format!("no OpenCL device was found: {advice}")));
    }
    Ok(found)
}
