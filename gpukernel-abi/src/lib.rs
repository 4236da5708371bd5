//! The artifact format: what a compiled source holds, its bytes, and the conventions between
//! generated code and the runtime. `docs/artifacts.md` says how it may change.
//!
//! This crate is internal to gpukernel. Its Rust interface may change in any release.

#![forbid(unsafe_code)]

mod artifact;
pub mod convention;
mod diagnostic;
mod encoding;
mod error;
pub mod image;
mod signature;
mod text;
pub mod texture;
mod validate;
pub mod wave;

pub use artifact::*;
pub use diagnostic::*;
pub use encoding::{FORMAT_VERSION, MAGIC, format_version};
pub use error::DecodeError;
pub use signature::*;
pub use text::{Compressed, Text};
