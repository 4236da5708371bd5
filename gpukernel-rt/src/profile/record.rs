//! What the runtime records when profiling is on, and the command reads back.

use serde::{Deserialize, Serialize};

/// Names the folder in which each process writes `<pid>.jsonl`, one [`Record`] a line.
pub const VARIABLE: &str = "GPUKERNEL_PROFILE";

/// One finished command of a stream.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// The kernel's C++ name, or what the copy does, such as `host to device`.
    pub name: String,
    pub kind: Kind,
    /// The device's index and name, such as `0: NVIDIA H100`.
    pub device: String,
    /// Counted for each device; 0 is the default stream.
    pub stream: u32,
    /// By the device's own clock, whose origin is arbitrary.
    pub start_ns: u64,
    pub end_ns: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Kernel,
    /// A copy or a fill.
    Copy,
}
