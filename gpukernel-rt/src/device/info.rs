//! What a device is and can do, read once from its driver.

use gpukernel_abi::convention::MAX_THREADS;
use gpukernel_abi::wave::{Spelling, Wave};
use opencl3::device::{self as cl, Device as ClDevice};
use opencl3::platform::Platform;

use super::{Fences, Tiering, waves};
use crate::driver::{Driver, Identity};

/// What sort of processor a device is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DeviceKind {
    /// A graphics processor, discrete or integrated.
    Gpu,
    /// A machine's own cores.
    Cpu,
    /// Another accelerator, or a simulator.
    Other,
}

impl std::fmt::Display for DeviceKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
            Self::Other => "other",
        })
    }
}

/// A device's sizes and optional features.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Multiprocessors or cores.
    pub compute_units: u32,
    /// All of its memory.
    pub memory_bytes: u64,
    /// The largest single buffer.
    pub max_allocation_bytes: u64,
    /// Its own shared memory, static and dynamic, for one block. A CUDA kernel's block may have up
    /// to 1 MiB on any device, but then keeps all of it in global memory, which is slower on a GPU.
    pub shared_bytes: u64,
    /// The largest block that the device's default lowering runs as it is. A CUDA kernel's block may
    /// have 1024 threads on any device, which then take turns.
    pub max_threads: u32,
    /// Whether its hardware has `double`. Without, kernels compute with it in software.
    pub fp64: bool,
    /// Whether it has 64-bit atomics.
    pub atomics64: bool,
    /// Whether it has [`SvmBuffer`](crate::SvmBuffer)s.
    pub svm: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Info {
    pub name: String,
    pub platform: String,
    pub driver_version: String,
    pub driver: &'static Driver,
    pub vendor_id: u32,
    pub address_bits: u32,
    /// Whether variables live in shared virtual memory, so that kernels can be told of them.
    pub declares_variables: bool,
    /// Whether memory that needs an address is better made as a plain buffer.
    pub costly_svm: bool,
    /// The compute capability, such as 90, if the driver takes inline PTX.
    pub ptx: Option<u32>,
    pub kind: DeviceKind,
    /// Whether its default lowering is `cpu`.
    pub prefers_thread_loops: bool,
    pub limits: Limits,
    /// Whether it shares the host's memory, as an integrated GPU does.
    pub integrated: bool,
    pub clock_khz: u64,
    pub cache_bytes: u64,
    pub max_work_group: usize,
    pub max_work_items: [usize; 3],
    /// The most work-items along one axis of an enqueue.
    pub max_axis: u64,
    /// For tests, the largest work-group of a kernel without and with a required size.
    pub imposed_on_kernels: [usize; 2],
    pub max_parameter_bytes: usize,
    pub exact_divide: bool,
    /// Whether its `fma` on floats is right, if that is known without trying it.
    pub sound_fma: Option<bool>,
    /// Whether its `fma` on floats is known to be emulated.
    pub slow_fma: bool,
    pub fences: Fences,
    /// The build options for sub-group shuffles, if the device has shuffles that we trust.
    pub sub_group_options: Option<&'static str>,
    /// The ways in which it claims to run wave programs, best first.
    pub waves: Vec<Wave>,
    pub tiering: Tiering,
    /// Everything that a built program depends on.
    pub identity: String,
}

/// Compared field by field.
type Rank = (bool, bool, bool, bool, bool, u32);

impl Info {
    pub fn read(platform: &Platform, device: &ClDevice) -> opencl3::Result<Self> {
        let (name, platform_name) = (device.name()?.trim().to_owned(), platform.name()?);
        let (version, driver_version) = (device.version()?, device.driver_version()?);
        let extensions = device.extensions()?;
        let has = |wanted| extensions.split_whitespace().any(|found| found == wanted);

        let types = device.dev_type()?;
        let vendor_id = device.vendor_id()?;
        let driver = Driver::of(&Identity {
            platform: &platform_name,
            vendor_id,
            is_cpu: types & cl::CL_DEVICE_TYPE_CPU != 0,
        });
        let ptx = match driver.ptx {
            true => Some(
                device.compute_capability_major_nv()? * 10
                    + device.compute_capability_minor_nv()?,
            ),
            false => None,
        };
        let kind = match types {
            _ if driver.simulator => DeviceKind::Other,
            bits if bits & cl::CL_DEVICE_TYPE_GPU != 0 => DeviceKind::Gpu,
            bits if bits & cl::CL_DEVICE_TYPE_CPU != 0 => DeviceKind::Cpu,
            _ => DeviceKind::Other,
        };
        let sub_group_options = match driver.unfit_sub_groups {
            Some(_) => None,
            _ if !has("cl_khr_subgroup_shuffle") => has("cl_intel_subgroups").then_some(""),
            _ if version.starts_with("OpenCL 2.") => Some("-cl-std=CL2.0"),
            _ => Some("-cl-std=CL3.0"),
        };
        let width = match driver.own_waves {
            Some(Spelling::Amd) => device.wavefront_width_amd().ok(),
            Some(Spelling::Ptx) => Some(32),
            _ => None,
        };
        let offers = |name| driver.unfit_sub_groups.is_none() && has(name);
        let waves = waves::advertised(driver.own_waves, width, offers);

        let sizes = device.max_work_item_sizes()?;
        let max_work_group = driver.max_work_group(device.max_work_group_size()?, &sizes);
        let memory_bytes = device.global_mem_size()?;
        let limits = Limits {
            compute_units: device.max_compute_units()?,
            memory_bytes,
            max_allocation_bytes: match driver.understates_allocations {
                true => memory_bytes,
                false => device.max_mem_alloc_size()?,
            },
            shared_bytes: device.local_mem_size()?,
            max_threads: MAX_THREADS,
            fp64: has("cl_khr_fp64"),
            atomics64: has("cl_khr_int64_base_atomics"),
            svm: device.svm_mem_capability() & cl::CL_DEVICE_SVM_COARSE_GRAIN_BUFFER != 0,
        };
        let platform_version = platform.version()?;
        Ok(Self {
            identity: format!("{name}\n{version}\n{driver_version}\n{platform_version}"),
            name,
            platform: platform_name,
            driver_version,
            driver,
            vendor_id,
            address_bits: device.address_bits()?,
            declares_variables: driver.declared_residency && limits.svm,
            costly_svm: driver.costly_svm,
            ptx,
            kind,
            prefers_thread_loops: kind == DeviceKind::Cpu,
            limits,
            integrated: device.host_unified_memory().unwrap_or(false),
            clock_khz: u64::from(device.max_clock_frequency().unwrap_or(0)) * 1000,
            cache_bytes: device.global_mem_cache_size().unwrap_or(0),
            max_work_group,
            max_work_items: std::array::from_fn(|axis| sizes.get(axis).copied().unwrap_or(1)),
            max_axis: driver.max_axis,
            imposed_on_kernels: [usize::MAX; 2],
            max_parameter_bytes: device.max_parameter_size()?,
            exact_divide: device.single_fp_config()? & cl::CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0,
            slow_fma: driver.tells_fma && device.single_fp_config()? & cl::CL_FP_FMA == 0,
            sound_fma: (kind != DeviceKind::Gpu || device.single_fp_config()? & cl::CL_FP_FMA != 0)
                .then_some(true),
            fences: Fences::new(
                driver,
                types & cl::CL_DEVICE_TYPE_CPU != 0,
                &version,
                device.atomic_fence_capabilities().unwrap_or(0),
            ),
            sub_group_options,
            waves,
            // A simulator's times mean nothing, and it crashes under several threads.
            tiering: if driver.simulator { Tiering::Off } else { Tiering::On },
        })
    }

    /// Why the device cannot run our programs: they are built from source, and their ABI is
    /// little-endian with 64-bit pointers.
    pub fn obstacle(&self, device: &ClDevice) -> Option<String> {
        if !device.available().unwrap_or(false) {
            Some("its driver says that it is not available".into())
        } else if !device.compiler_available().unwrap_or(false) {
            Some("its driver has no compiler".into())
        } else if !device.endian_little().unwrap_or(false) {
            Some("it is big-endian".into())
        } else if self.address_bits != 64 {
            let advice = self.driver.wide_addresses.map(|it| format!("; try with {it}"));
            let (bits, advice) = (self.address_bits, advice.unwrap_or_default());
            Some(format!("it has {bits}-bit addresses, and CUDA's pointers need 64{advice}"))
        } else {
            None
        }
    }

    /// What [`Limits::max_threads`] says.
    pub fn max_threads(&self) -> u32 {
        match self.prefers_thread_loops {
            true => MAX_THREADS,
            false => self.max_work_group.min(MAX_THREADS as usize) as u32,
        }
    }

    /// Greater for a device that makes a better default among `all`.
    pub fn rank<'a>(&self, mut all: impl Iterator<Item = &'a Self>) -> Rank {
        let gpu = self.kind == DeviceKind::Gpu;
        // Drivers count one card's compute units differently, and may disagree on its memory.
        let is_own = |other: &Self| {
            (other.kind, other.vendor_id) == (self.kind, self.vendor_id)
                && !other.driver.second_choice
        };
        let has_own_driver = self.driver.second_choice && all.any(is_own);
        (
            gpu,
            self.kind == DeviceKind::Cpu,
            !has_own_driver,
            gpu && !self.integrated,
            // The same card may also appear through a driver that has no inline PTX.
            self.ptx.is_some(),
            if gpu { self.limits.compute_units } else { 0 },
        )
    }
}
