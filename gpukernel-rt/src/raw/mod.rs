//! The core without types, as `gpukernel-cuda` needs it. It may change in any release.

mod bytes;
mod launch;
mod memory;
mod streams;

pub use bytes::{Bytes, TextureHandle};
pub use launch::{artifact, is_valid, launch, load, set_pointer};
pub use memory::{HostMemory, Memory};
pub use streams::{Facts, Gate, Progress, facts, follow, hold, is_idle, progress, wait_for_event};
pub use streams::{time_of, wait_for_stream, wait_quietly};

pub use crate::launch::{Packer, Way};
pub use crate::memory::{Blocks, Rows, block_size};
pub use crate::texture::{Format, Number};
