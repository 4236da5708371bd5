//! The OpenCL drivers and their quirks. Other files read a row's fields, and never ask which row
//! it is.

use gpukernel_abi::wave::Spelling;

use super::range::{NdRange, Setting, ranges_for_pocl};

/// What a device says of itself.
pub(crate) struct Identity<'a> {
    pub platform: &'a str,
    pub vendor_id: u32,
    pub is_cpu: bool,
}

#[derive(Debug)]
pub(crate) struct Driver {
    pub name: &'static str,
    recognises: fn(&Identity<'_>) -> bool,
    /// Its library on Linux, and the usual name of the `.icd` file that should name it.
    pub(super) library: Option<(&'static str, &'static str)>,
    /// The node that its kernel driver makes, if only a compute stack has it.
    pub(super) device_node: Option<&'static str>,
    /// It takes inline PTX, and tells the device's compute capability.
    pub ptx: bool,
    /// It is a simulator, which claims to be every type of device.
    pub simulator: bool,
    /// Why its sub-groups are not used, whatever it advertises.
    pub unfit_sub_groups: Option<&'static str>,
    /// The wave primitives that its compiler takes, although no extension says so.
    pub own_waves: Option<Spelling>,
    /// One buffer may take all of the memory, although it reports a smaller limit.
    pub understates_allocations: bool,
    /// Kernels run with more threads and shared memory than its reports on them leave room for, and
    /// it refuses the launches that it cannot run.
    pub understates_work_groups: bool,
    /// It reports a preferred work-group size as the largest. A kernel that requires its size may
    /// have as many work-items as one axis may, and each build reports its own limit.
    reports_preferred_work_group: bool,
    /// The most work-items along one axis of an enqueue.
    pub max_axis: u64,
    /// A kernel can reach only its arguments, and the shared virtual memory that it is told of.
    pub declared_residency: bool,
    /// Its shared virtual memory takes as much pinned memory of the host's, and is slow to allocate.
    /// Its buffers stay where they are, and every kernel can reach them.
    pub costly_svm: bool,
    /// It serves several vendors' cards, and a card's own driver is preferred.
    pub second_choice: bool,
    /// The nanoseconds in a unit of its events' times, as a fraction.
    tick: (u128, u128),
    /// How to give its devices 64-bit addresses.
    pub wide_addresses: Option<&'static str>,
    /// It starts a kernel without waiting for `clFlush`.
    pub starts_unflushed: bool,
    /// It makes machine code when a kernel is enqueued, for that work-group alone.
    pub compiles_at_enqueue: bool,
    /// The prelude has its compiler's own fences, and its volatile accesses reach other blocks.
    pub own_fences: bool,
    /// It has fences of the device's scope, although it may report only the work-group's.
    pub understates_fences: bool,
    /// It takes `x * 0.0f` for 0 and `x + 0.0f` for `x`.
    pub folds_zeros: bool,
    /// Its `tgamma` and `lgamma` on floats are out of CUDA's bounds.
    pub faulty_gamma: bool,
    /// A device for which it reports no fma has none. Mesa reports none for any device.
    pub tells_fma: bool,
    /// Build options for the programs that we generate.
    pub options: &'static str,
    /// More of them, for the scheduler with its shared memory in a buffer.
    pub buffered_scheduler_options: &'static str,
    /// The room for `printf` records in a status buffer.
    pub log_bytes: usize,
    /// While it turns a binary into machine code, it holds a lock that launches and waits take too. It
    /// keeps that code in a cache of its own.
    pub locks_while_loading: bool,
    /// It makes machine code for each kind of enqueue when it meets one, unless it is told of them so.
    pub ranges_to_build: Option<fn(&[NdRange]) -> Setting>,
}

/// A driver that has no row. Each row lists how it differs from this one.
const OTHER: Driver = Driver {
    name: "an unknown driver",
    recognises: |_| true,
    library: None,
    device_node: None,
    ptx: false,
    simulator: false,
    unfit_sub_groups: None,
    own_waves: None,
    understates_allocations: false,
    understates_work_groups: false,
    reports_preferred_work_group: false,
    max_axis: u64::MAX,
    declared_residency: false,
    costly_svm: false,
    second_choice: false,
    tick: (1, 1),
    wide_addresses: None,
    starts_unflushed: false,
    compiles_at_enqueue: false,
    own_fences: false,
    understates_fences: false,
    folds_zeros: false,
    faulty_gamma: false,
    tells_fma: false,
    options: "",
    buffered_scheduler_options: "",
    log_bytes: 8 << 20,
    locks_while_loading: false,
    ranges_to_build: None,
};

/// The first row that recognises a device is its driver's.
pub(super) static DRIVERS: [Driver; 11] = [
    Driver {
        name: "PoCL",
        recognises: |device| device.platform.contains("Portable Computing Language"),
        // It advertises shuffles, but they are wrong when only one warp makes them.
        unfit_sub_groups: Some("PoCL's sub-groups, where it has any, do not behave as warps"),
        starts_unflushed: true,
        compiles_at_enqueue: true,
        own_fences: true,
        // PoCL 7 would default to 3.0, where an unqualified pointer is a generic one.
        options: "-cl-std=CL1.2",
        ranges_to_build: Some(ranges_for_pocl),
        ..OTHER
    },
    Driver {
        name: "Oclgrind",
        recognises: |device| device.platform.contains("Oclgrind"),
        simulator: true,
        own_fences: true,
        unfit_sub_groups: Some("Oclgrind has no sub-group shuffles"),
        // It can run neither the integer types that its optimiser makes, nor the intrinsic that
        // inlining makes of a `restrict` parameter.
        options: "-cl-opt-disable -Drestrict=",
        // Its race detector keeps records for every byte of every buffer.
        log_bytes: 64 << 10,
        ..OTHER
    },
    Driver {
        name: "NVIDIA",
        recognises: |device| device.platform.contains("NVIDIA") && device.vendor_id == 0x10de,
        library: Some(("libnvidia-opencl.so.1", "nvidia.icd")),
        device_node: Some("/dev/nvidiactl"),
        ptx: true,
        costly_svm: true,
        locks_while_loading: true,
        own_fences: true,
        unfit_sub_groups: Some("NVIDIA's driver has no sub-group built-ins"),
        own_waves: Some(Spelling::Ptx),
        // It reports a quarter of its memory.
        understates_allocations: true,
        // It answers 256 for kernels that run with 1024 threads.
        understates_work_groups: true,
        // With its optimiser, one such kernel gives wrong results or corrupts the process's heap.
        buffered_scheduler_options: "-cl-nv-opt-level=0",
        starts_unflushed: true,
        ..OTHER
    },
    Driver {
        name: "AMD",
        recognises: |device| device.platform.contains("AMD Accelerated Parallel Processing"),
        library: Some(("libamdocl64.so", "amdocl64.icd")),
        device_node: Some("/dev/kfd"),
        own_fences: true,
        own_waves: Some(Spelling::Amd),
        reports_preferred_work_group: true,
        max_axis: u32::MAX as u64,
        declared_residency: cfg!(windows),
        ..OTHER
    },
    Driver {
        name: "Intel's CPU runtime",
        recognises: |device| device.platform.contains("Intel") && device.is_cpu,
        ..OTHER
    },
    Driver {
        name: "Intel",
        recognises: |device| device.platform.contains("Intel"),
        library: Some(("libigdrcl.so", "intel.icd")),
        // Its compiler gives that scope on every generation.
        understates_fences: true,
        declared_residency: true,
        ..OTHER
    },
    Driver {
        name: "Apple silicon",
        recognises: |device| {
            device.platform.contains("Apple") && device.vendor_id == 0x102_7f00 && !device.is_cpu
        },
        tick: (125, 3),
        ..OTHER
    },
    Driver { name: "Apple", recognises: |device| device.platform.contains("Apple"), ..OTHER },
    Driver {
        name: "Qualcomm",
        recognises: |device| device.platform.contains("QUALCOMM"),
        tells_fma: true,
        ..OTHER
    },
    Driver {
        name: "Mesa",
        recognises: |device| matches!(device.platform, "rusticl" | "Clover"),
        // Its back ends serve Vulkan too, which needs that scope.
        understates_fences: true,
        folds_zeros: true,
        faulty_gamma: true,
        second_choice: true,
        ..OTHER
    },
    Driver {
        name: "clvk",
        recognises: |device| device.platform == "clvk",
        second_choice: true,
        wide_addresses: Some("CLVK_SPIRV_ARCH=spir64 CLVK_PHYSICAL_ADDRESSING=1"),
        ..OTHER
    },
];

impl Driver {
    pub fn of(device: &Identity<'_>) -> &'static Self {
        DRIVERS.iter().find(|driver| (driver.recognises)(device)).unwrap_or(&OTHER)
    }

    /// The time of an event, from what the driver gives.
    pub fn nanoseconds(&self, ticks: u64) -> u64 {
        (u128::from(ticks) * self.tick.0 / self.tick.1) as u64
    }

    /// The largest work-group of any kernel, from the sizes that a device reports.
    pub fn max_work_group(&self, reported: usize, axes: &[usize]) -> usize {
        match axes.first() {
            Some(&row) if self.reports_preferred_work_group => row.max(reported),
            _ => reported,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_driver_is_known_by_its_platform_and_not_by_the_card() {
        let cases = [
            ("NVIDIA CUDA", 0x10de, false, "NVIDIA"),
            ("Portable Computing Language", 0x10de, false, "PoCL"),
            ("rusticl", 0x10de, false, "Mesa"),
            ("Clover", 0x1002, false, "Mesa"),
            ("Oclgrind", 0x42, true, "Oclgrind"),
            ("AMD Accelerated Parallel Processing", 0x1002, false, "AMD"),
            ("Intel(R) OpenCL Graphics", 0x8086, false, "Intel"),
            ("Intel(R) OpenCL", 0x8086, true, "Intel's CPU runtime"),
            ("Apple", 0x1027f00, false, "Apple silicon"),
            ("Apple", 0x1021c00, false, "Apple"),
            ("clvk", 0x1002, false, "clvk"),
            ("QUALCOMM Snapdragon(TM)", 0x5143, false, "Qualcomm"),
            ("OpenCLOn12", 0x10de, false, "an unknown driver"),
        ];
        for (platform, vendor_id, is_cpu, expected) in cases {
            assert_eq!(Driver::of(&Identity { platform, vendor_id, is_cpu }).name, expected);
        }
    }

    #[test]
    fn what_a_driver_reports_is_corrected() {
        let of = |platform, vendor_id| Driver::of(&Identity { platform, vendor_id, is_cpu: false });
        let (apple, amd) = (of("Apple", 0x1027f00), of("AMD Accelerated Parallel Processing", 0));
        assert_eq!(apple.nanoseconds(24_000_000), 1_000_000_000);
        assert_eq!(apple.nanoseconds(3 << 56), 125 << 56);
        assert_eq!(amd.nanoseconds(24_000_000), 24_000_000);
        assert_eq!(amd.max_work_group(256, &[1024; 3]), 1024);
        assert_eq!(apple.max_work_group(256, &[1024; 3]), 256);
    }
}
