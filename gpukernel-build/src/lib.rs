//! What the macro, the command and the compiler share: the way from a `#[kernel]` declaration to a
//! request, and from a request to its artifact.
//!
//! This crate is internal to gpukernel. Its Rust interface may change in any release.

#![forbid(unsafe_code)]

mod batch;
pub mod cccl;
pub mod declaration;
pub mod includes;
pub mod json;
pub mod paths;
pub mod prune;
pub mod render;
mod request;
pub mod store;
mod unit;
pub mod warnings;
mod written;

pub use batch::*;
pub use request::*;
pub use written::{Link, Written};
