//! In-order queues: their commands, the order between them, and who hears of their faults.

mod claims;
mod command;
mod copies;
mod decode;
mod event;
mod gate;
mod handle;
mod kernel;
mod lease;
mod mapping;
mod pinned;
mod printf;
pub(crate) mod rehearsal;
mod report;
mod rows;
mod staging;
mod status;
mod svm;
mod timeline;
mod transfer;
mod uploads;
mod watches;

pub(crate) use command::{Command, Scratch};
pub(crate) use event::Marker;
pub(crate) use gate::Gate;
pub(crate) use handle::Queue;
pub(crate) use kernel::{Role, Status, Touch};
pub(crate) use lease::Lease;
pub(crate) use mapping::Mapping;
pub(crate) use pinned::Pinned;
pub(crate) use report::after_each_wait;
pub use rows::Rows;
pub(crate) use svm::SharedAllocation;
pub(crate) use watches::Reporter;
