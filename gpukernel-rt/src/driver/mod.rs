//! The lowest layer: OpenCL's handles, and what we know of each driver.

pub(crate) mod background;
pub(crate) mod exit;
pub(crate) mod fork;
mod handles;
mod icd;
pub(crate) mod pocl;
mod range;
mod table;

pub(crate) use handles::{ClEvent, ClMem, During, enqueue_kernel, marker};
pub(crate) use icd::hidden_gpu;
pub use icd::{MissingIcd, missing_icds};
pub(crate) use range::NdRange;
pub(crate) use table::{Driver, Identity};
