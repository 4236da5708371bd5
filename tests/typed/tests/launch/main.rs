//! Typed launches, in both forms.

#![deny(warnings, missing_docs)]

mod allocation;
mod arguments;
mod by_name;
mod generated;
mod generic;
mod padding;
mod structs;
mod textures;

use gpukernel_rt::{Device, Stream};

fn stream() -> Stream {
    let device = Device::open_default().expect("an OpenCL device");
    device.new_stream().expect("a stream")
}

/// Launches one block, and returns early with any error.
macro_rules! run {
    ($($kernel:ident)::+, $stream:ident, $threads:literal $(, $argument:expr)*) => {
        let config = gpukernel_rt::LaunchConfig::new(1, $threads);
        // SAFETY: each test gives its kernel buffers that are long enough for these threads.
        unsafe { $($kernel)::+::launch(&$stream, config, $($argument),*)? };
    };
}
use run;
