//! CUDA's runtime, driver and library APIs on any OpenCL device.

#![allow(non_snake_case, reason = "the functions have CUDA's names")]

mod ffi;
mod model;
mod runtime;
