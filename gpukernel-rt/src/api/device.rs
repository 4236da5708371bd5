//! A handle of a device.

use std::fmt;
use std::sync::Arc;

use crate::device::{Context, DeviceFence, DeviceKind, Limits, default_context};
use crate::error::Result;
use crate::launch::{Heap, Lowering, waves};
use crate::queue::{Lease, Queue};

/// An OpenCL device. Handles are cheap to clone, and all the handles of one device share its
/// memory and its default stream.
///
/// Dropping the last handle of a device and of its streams waits for the default stream.
#[derive(Clone)]
pub struct Device {
    pub(crate) context: &'static Context,
    pub(crate) forced: Option<Lowering>,
    pub(super) default_lease: Arc<Lease>,
}

impl Device {
    /// Every device that can run kernels. It is an error if there is none.
    pub fn all() -> Result<Vec<Self>> {
        Context::all()?.iter().map(Self::open).collect()
    }

    /// The device that `GPUKERNEL_DEVICE` names, by index or by part of its name. Without that
    /// variable it is the best GPU, or else a CPU.
    pub fn open_default() -> Result<Self> {
        Self::open(default_context()?)
    }

    fn open(context: &'static Context) -> Result<Self> {
        Ok(Self {
            context,
            forced: Lowering::from_environment()?,
            default_lease: Arc::new(Lease::open(context)?),
        })
    }

    /// Its place in [`Device::all`].
    pub fn index(&self) -> usize {
        self.context.index
    }

    /// The name that its driver gives it.
    pub fn name(&self) -> &str {
        &self.context.info.name
    }

    /// The name of its OpenCL platform, such as `NVIDIA CUDA`.
    pub fn platform(&self) -> &str {
        &self.context.info.platform
    }

    /// The version of its driver.
    pub fn driver_version(&self) -> &str {
        &self.context.info.driver_version
    }

    /// Whether it is a GPU or a CPU.
    pub fn kind(&self) -> DeviceKind {
        self.context.info.kind
    }

    /// Its sizes and optional features.
    pub fn limits(&self) -> &Limits {
        &self.context.info.limits
    }

    /// The bytes that its kernels can allocate with `malloc` and `new`, in all. The default is 8 MiB.
    pub fn heap_size(&self) -> usize {
        Heap::of(self.context).size()
    }

    /// Chooses [`heap_size`](Self::heap_size) for the whole process. As in CUDA, it is an error to
    /// change it once a kernel that allocates or frees has been launched on the device.
    pub fn set_heap_size(&self, bytes: usize) -> Result<()> {
        Heap::of(self.context).set_size(self.context, bytes)
    }

    /// The lowering that its launches prefer: the one `GPUKERNEL_LOWERING` forces, or else its
    /// default. [`Kernel::lowering`](crate::Kernel::lowering) tells what one launch gets.
    pub fn lowering(&self) -> Lowering {
        self.forced.unwrap_or_else(|| Lowering::checked_default(self.context))
    }

    /// The spelling and the width of the wave primitives that have passed their check on this
    /// device, or why none have.
    #[doc(hidden)]
    pub fn waves(&self) -> Result<String, &str> {
        waves::trusted(self.context).map(|wave| wave.to_string())
    }

    /// A handle whose streams force `lowering`, as `GPUKERNEL_LOWERING` does for a whole process.
    #[doc(hidden)]
    #[must_use]
    pub fn with_lowering(&self, lowering: Lowering) -> Self {
        Self { forced: Some(lowering), ..self.clone() }
    }

    /// Whether its driver rounds division and square root correctly, so that programs need not.
    #[doc(hidden)]
    pub fn divides_exactly(&self) -> bool {
        self.context.info.exact_divide
    }

    /// Whether its fences are built as OpenCL C 2.0's.
    #[doc(hidden)]
    pub fn has_scoped_fences(&self) -> bool {
        let info = &self.context.info;
        matches!(info.fences.device, DeviceFence::Scoped(_)) && !info.driver.own_fences
    }

    /// Whether its `native` lowering is inline PTX.
    #[doc(hidden)]
    pub fn takes_ptx(&self) -> bool {
        self.context.info.ptx.is_some()
    }

    /// Waits for every stream of the device, and reports as
    /// [`Stream::synchronize`](crate::Stream::synchronize) does.
    pub fn synchronize(&self) -> Result<()> {
        let outcomes: Vec<_> = self.default_lease.0.all()?.map(Queue::synchronize).collect();
        outcomes.into_iter().collect()
    }

    /// The OpenCL device.
    pub fn cl_device(&self) -> opencl3::device::Device {
        self.context.device
    }

    /// The OpenCL context of its buffers and streams, which lives until the process ends.
    pub fn cl_context(&self) -> Result<&opencl3::context::Context> {
        self.context.handle()
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        self.index() == other.index()
    }
}

impl Eq for Device {}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Device")
            .field("index", &self.index())
            .field("name", &self.name())
            .finish_non_exhaustive()
    }
}
