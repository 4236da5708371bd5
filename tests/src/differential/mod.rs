//! Differential testing: random kernels, an oracle that shares nothing with the compiler, and the
//! comparison of the two. `docs/testing.md` describes the whole.

mod control;
mod functions;
mod generator;
mod grammar;
mod report;
mod scope;

pub use self::generator::{Batch, generate};
pub use self::report::{Launch, Report, folder, run_on_host, run_on_host_with};
