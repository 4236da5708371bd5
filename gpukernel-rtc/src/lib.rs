//! Compiles CUDA text while a program runs, to a [`Module`] whose kernels are launched by name.
//!
//! The work is done by `cargo-gpukernel`, in a process of its own, and is kept in the cache that
//! builds use. The tool is the one that `GPUKERNEL_TOOL` names, or else the one on `PATH`.
//!
//! ```no_run
//! use gpukernel_rt::{Buffer, Device, LaunchConfig};
//!
//! let module = gpukernel_rtc::compile("__global__ void one(int *out) { *out = 1; }")?;
//! let stream = Device::open_default()?.default_stream();
//! let mut out = Buffer::<i32>::zeroed(&stream, 1)?;
//! let config = LaunchConfig::new(1, 1);
//! // SAFETY: one thread writes the one element.
//! unsafe { module.kernel("one")?.launch(&stream, config, &[(&mut out).into()])? };
//! assert_eq!(out.to_vec(&stream)?, [1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod error;
mod obtain;
mod source;

use gpukernel_rt::Module;

pub use error::{Diagnostic, Error, ErrorKind};
pub use source::{Compiled, Source};

/// Compiles every kernel of the text with the default options, and drops the warnings. A [`Source`]
/// has the options.
///
/// # Errors
///
/// As [`Source::compile`].
pub fn compile(code: &str) -> Result<Module, Error> {
    Ok(Source::new(code).compile()?.module)
}
