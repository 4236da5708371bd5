//! Whether a device's kernels get builds beside their general one.

use std::env;

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tiering {
    Off,
    /// They are built in the background, and kept if they are faster.
    On,
    /// For tests: a launch waits for a build that is told all about it.
    AtOnce,
}

impl Tiering {
    /// This, unless the user has turned it off.
    pub(super) fn unless_turned_off(self) -> Result<Self> {
        match &*env::var_os("GPUKERNEL_SPECIALIZE").unwrap_or_default().to_string_lossy() {
            "" | "1" => Ok(self),
            "0" => Ok(Self::Off),
            other => Err(Error::Environment(format!(
                "GPUKERNEL_SPECIALIZE is `{other}`, but must be 0 or 1"
            ))),
        }
    }
}
