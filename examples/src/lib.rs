//! The examples are the binaries. This library makes the manual's Rust code into doctests, which
//! find their sources in `kernels/`.

#![cfg(doctest)]

#[doc = include_str!("../../README.md")]
mod readme {}

#[doc = include_str!("../../docs/guide.md")]
mod guide {}

#[doc = include_str!("../../docs/reference.md")]
mod reference {}

#[doc = include_str!("../../docs/memory.md")]
mod memory {}

#[doc = include_str!("../../docs/tuning.md")]
mod tuning {}

#[doc = include_str!("../../docs/run-time.md")]
mod run_time {}
