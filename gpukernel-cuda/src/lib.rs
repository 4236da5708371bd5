//! CUDA's runtime, driver and library APIs on any OpenCL device.
//!
//! As a shared library, this is what `cargo gpukernel nvcc` links programs to. As a dependency of a
//! Rust program, it puts the same C functions in the program itself, where they share devices,
//! streams and memory with `gpukernel_rt`:
//!
//! ```
//! use std::ffi::c_void;
//!
//! use gpukernel_cuda::{CudaPtr, CudaStream};
//! use gpukernel_rt::{Buffer, Device};
//!
//! unsafe extern "C" {
//!     fn cudaMemsetAsync(to: *mut u8, value: i32, size: usize, stream: *mut c_void) -> i32;
//! }
//!
//! let stream = Device::open_default()?.new_stream()?;
//! let mut bytes = Buffer::<u8>::zeroed(&stream, 4)?;
//! let (pointer, handle) = (CudaPtr::new_mut(bytes.slice_mut(1..))?, CudaStream::new(&stream)?);
//! assert_eq!(unsafe { cudaMemsetAsync(pointer.as_raw(), 7, 2, handle.as_raw()) }, 0);
//! drop(pointer);
//! assert_eq!(bytes.to_vec(&stream)?, [0, 7, 7, 0]);
//! # Ok::<(), gpukernel_rt::Error>(())
//! ```

#![warn(missing_docs)]
#![allow(non_snake_case, reason = "the functions have CUDA's names")]

mod annotations;
mod blas;
mod driver;
mod ffi;
mod interop;
mod missing;
mod model;
mod random;
mod rtc;
mod runtime;

pub use interop::{CudaMemory, CudaPtr, CudaStream};
