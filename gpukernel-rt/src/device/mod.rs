//! Finding and describing devices.

mod choice;
mod context;
mod fences;
pub(crate) mod impose;
mod info;
mod tiering;
mod waves;

pub(crate) use choice::default_context;
pub use context::unusable_devices;
pub(crate) use context::{Context, PerDevice};
pub(crate) use fences::{DeviceFence, Fences};
pub(crate) use info::Info;
pub use info::{DeviceKind, Limits};
pub(crate) use tiering::Tiering;
