//! What a device reports. Programs choose their kernels by this, so sizes are the device's own.

use std::sync::atomic::{AtomicU32, Ordering};

use gpukernel_rt::__private::raw::facts;
use gpukernel_rt::{DeviceKind, Lowering};

use super::device::Device;

/// The shared memory that a kernel may have without asking, and the most that it may ask for.
pub(super) const DEFAULT_SHARED: u32 = 48 << 10;
pub(super) const MOST_SHARED: u32 = 227 << 10;
/// Every GPU with `mma` grants this much, and code that picks a tile by the limit may have none for less.
const LEAST_ON_REQUEST: u32 = 64 << 10;
pub(super) const MOST_BLOCKS_PER_UNIT: u32 = 32;

/// Host code picks kernels by the compute capability, so it must not be below what they were
/// compiled for, nor above what the compiler chooses from a list.
static CAPABILITY: AtomicU32 = AtomicU32::new(80);

impl Device {
    /// Takes note of the architecture of the program's kernels.
    pub fn admit_architecture(arch: u32) {
        CAPABILITY.fetch_max(arch, Ordering::Relaxed);
    }

    pub fn is_cpu(&self) -> bool {
        self.inner.kind() != DeviceKind::Gpu
    }

    /// Whether PTX runs as it is, so that `mma` reaches tensor cores.
    pub fn takes_ptx(&self) -> bool {
        facts(&self.inner).takes_ptx
    }

    /// Whether it has `mma` on both 16-bit floats, and `cp.async`, in hardware.
    pub fn has_tensor_cores(&self) -> bool {
        facts(&self.inner).takes_ptx_80 && self.inner.lowering() == Lowering::Native
    }

    /// The shared memory that a block can have at full speed.
    pub(super) fn shared_bytes(&self) -> u32 {
        self.inner.limits().shared_bytes.min(MOST_SHARED.into()) as u32
    }

    /// The value of a `cudaDeviceAttr`, whose numbers the driver API shares.
    pub fn attribute(&self, which: i32) -> Option<i32> {
        let (limits, device) = (self.inner.limits(), &self.inner);
        let capability = CAPABILITY.load(Ordering::Relaxed) as i32;
        let ask = |answer: u64| answer.min(i32::MAX as u64) as i32;
        Some(match which {
            1..=3 => 1024,                                       // threads of a block; its x and y
            4 => 64,                                             // its z
            5 | 11 => i32::MAX,                                  // the grid's x; a copy's pitch
            6 | 7 => 65535,                                      // the grid's y and z
            8 => self.shared_bytes().min(DEFAULT_SHARED) as i32, // shared memory of a block
            81 | 97 => self.shared_bytes().max(LEAST_ON_REQUEST) as i32, // of a unit; on request
            9 | 12 | 82 => 65536,                                // constant memory; registers
            10 => 32,                                            // the warp's size
            13 => ask(facts(device).clock_khz),
            14 | 30 => 512, // the alignment of textures and surfaces
            16 => limits.compute_units as i32,
            18 => facts(device).integrated.into(),
            21 | 22 | 55 | 56 | 70 => 1 << 17, // widths of textures and surfaces
            23 | 57 => 1 << 16,                // their heights
            24..=26 | 58..=60 => 1 << 14,      // their sizes in 3D
            27 | 28 | 42 | 45 | 46 | 61 | 63 | 64 => 1 << 15, // layered and gathered
            29 | 43 | 62 | 65 => 2048,         // layers
            51 => 32,                          // a pitch's alignment
            69 => 1 << 28,                     // texels of a linear texture
            71 => 65_000,                      // rows of a pitched one
            72 => (1 << 21) - 32,              // its pitch
            33 => self.ordinal as i32,         // the PCI bus, which tells devices apart
            38 => ask(facts(device).cache_bytes),
            39 if self.is_cpu() => 1024, // threads of a unit
            39 => 2048,
            106 if self.is_cpu() => 1, // blocks of a unit
            106 => MOST_BLOCKS_PER_UNIT as i32,
            75 => capability / 10,
            76 => capability % 10,
            87 if limits.fp64 => 2, // how much faster floats are than doubles
            87 => 64,
            // Overlap, mapped memory, concurrent kernels, copy engines, unified addresses, caches,
            // managed memory, registered memory and its pointers, cooperative launches and pools.
            15 | 19 | 31 | 40 | 41 | 79 | 80 | 83 | 91 | 95 | 99 | 115 => 1,
            // The features that it lacks, and the facts that OpenCL does not tell.
            _ if (1..=147).contains(&which) => 0,
            _ => return None,
        })
    }

    /// The same in every run, and different for each visible device.
    pub fn uuid(&self) -> [u8; 16] {
        let mix = |hash: u128, byte: u8| (hash ^ u128::from(byte)).wrapping_mul((1 << 88) + 0x13b);
        self.name().bytes().fold(self.inner.index() as u128 + 1, mix).to_be_bytes()
    }

    pub fn pci_bus_id(&self) -> String {
        format!("0000:{:02X}:00.0", self.ordinal)
    }
}
