//! Typed launches of CUDA kernels on any OpenCL device.
//!
//! A [`Device`] has [`Stream`]s, which run copies and kernels in order. [`Buffer`]s hold device
//! memory, and each stream waits by itself for what other streams do to a buffer. Kernels are
//! declared with `#[kernel]`, or found by name in a [`Module`].
//!
//! ```
//! use gpukernel_rt::{Buffer, Device};
//!
//! let device = Device::open_default()?;
//! let stream = device.default_stream();
//! let mut numbers = Buffer::<u32>::zeroed(&stream, 4)?;
//! numbers.slice_mut(1..3).copy_from_slice(&stream, &[7, 8])?;
//! assert_eq!(numbers.to_vec(&stream)?, [0, 7, 8, 0]);
//! # Ok::<(), gpukernel_rt::Error>(())
//! ```
//!
//! | Variable | Effect |
//! |---|---|
//! | `GPUKERNEL_DEVICE` | the default device: an index into [`Device::all`], or part of a name |
//! | `GPUKERNEL_LOWERING` | forces a [`Lowering`]: `native`, `portable` or `cpu` |
//! | `GPUKERNEL_SPECIALIZE` | `0` keeps every kernel on its general build |
//! | `GPUKERNEL_CACHE` | the folder that keeps built programs and the results of [tuning](Stream::tune) |

#![warn(missing_docs)]

// From the top down, each imports only those after it: raw is for the C APIs; tuning, module, api and typed are the
// typed API; launch, texture, queue, memory, blame, device and driver are the untyped core. See docs/runtime.md.
mod api;
mod blame;
mod config;
mod device;
mod driver;
mod error;
mod launch;
mod memory;
mod module;
mod profile;
mod queue;
mod raw;
mod texture;
mod tuning;
mod typed;
mod util;

pub use gpukernel_macros::{DeviceCopy, KernelArg, kernel};
pub use half;
pub use opencl3;

pub use api::{
    Aliased, Buffer, BufferPool, CopyRect, Device, Event, PinnedBuffer, Stream, Surface,
    SurfaceRef, SvmBuffer, Texel, Texture, TextureRef, View, ViewMut,
};
pub use config::{Dim3, LaunchConfig};
pub use device::{DeviceKind, Limits};
pub use error::{Error, ErrorKind, Fault, FaultKind, Result};
pub use launch::Lowering;
pub use module::{Arg, HasInstance, Instance, Kernel, Module, Variable};
pub use texture::{AddressMode, Extent, FilterMode, Sampler};
pub use typed::{
    DeviceCopy, DevicePtr, KernelArg, Like, Local, NULL, Null, NullableArg, NullableMutArg, Ptr,
    PtrMut, SliceArg, SliceMutArg,
};

/// What generated code, `cargo gpukernel` and `gpukernel-cuda` need. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::device::unusable_devices;
    pub use crate::driver::{MissingIcd, missing_icds};
    pub use crate::launch::Packer;
    pub use crate::memory::RawPointer;
    pub use crate::module::{CompiledInstance, EmbeddedModule};
    pub use crate::profile::record as profile;
    pub use crate::typed::generated::*;

    pub mod raw {
        pub use crate::raw::*;
    }
}
