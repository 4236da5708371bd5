//! Launches of the kernels in `kernels/memory.cu`.

use std::sync::{Arc, LazyLock};

use gpukernel_rt::__private::raw::Rows;
use gpukernel_rt::{LaunchConfig, kernel};

use super::error::Result;
use super::function::Arguments;
use super::lane::Lane;
use super::module::Module;

#[kernel(source = "kernels/memory.cu")]
mod memory {}

/// The most bytes that [`upload`] takes.
pub(super) const PAYLOAD_BYTES: usize = 256;

/// Whether a kernel moves that many bytes sooner than OpenCL's command does. On NVIDIA's driver, a
/// command of a queue that can time its events costs as much as two or three launches.
pub(super) fn is_quicker(lane: &Lane, bytes: usize) -> bool {
    bytes <= 1 << 20 && lane.device.takes_ptx()
}

fn launch(lane: &Lane, name: &str, config: LaunchConfig, values: &[&[u8]]) -> Result<()> {
    static MODULE: LazyLock<Arc<Module>> = LazyLock::new(|| Module::of(&memory::module()));
    MODULE.function(name)?.run(lane, config, Arguments::Values(values))
}

fn bytes<const N: usize>(sizes: [usize; N]) -> [[u8; 8]; N] {
    sizes.map(|size| (size as u64).to_ne_bytes())
}

/// The `Shape` of the widest unit that fits the rows at these addresses, and a thread for each.
fn shape(rows: Rows, addresses: u64) -> ([[u8; 8]; 4], LaunchConfig) {
    let Rows { extent: [width, height, depth], to, from } = rows;
    let all = addresses as usize | width | to[0] | to[1] | from[0] | from[1];
    let unit = [16, 4].into_iter().find(|&unit| all.is_multiple_of(unit)).unwrap_or(1);
    let count = width / unit * height * depth;
    (bytes([unit, width / unit, height, count]), LaunchConfig::for_num_elems(count))
}

pub(super) fn copy(lane: &Lane, to: u64, from: u64, rows: Rows) -> Result<()> {
    let (shape, config) = shape(rows, to | from);
    let (pitches, ends) = ([rows.to, rows.from].map(bytes), [to, from].map(u64::to_ne_bytes));
    let [to, from] = pitches.each_ref().map(|it| it.as_flattened());
    launch(lane, "gpukernel_copy", config, &[shape.as_flattened(), &ends[0], to, &ends[1], from])
}

pub(super) fn fill(lane: &Lane, to: u64, rows: Rows, word: [u8; 4]) -> Result<()> {
    let ((shape, config), pitches) = (shape(rows, to), bytes(rows.to));
    let values = [shape.as_flattened(), &to.to_ne_bytes(), pitches.as_flattened(), &word];
    launch(lane, "gpukernel_fill", config, &values)
}

pub(super) fn upload(
    lane: &Lane,
    to: u64,
    size: usize,
    payload: &[u8; PAYLOAD_BYTES],
) -> Result<()> {
    let config = LaunchConfig::new(1, PAYLOAD_BYTES as u32 / 4);
    launch(
        lane,
        "gpukernel_upload",
        config,
        &[&to.to_ne_bytes(), &(size as u32).to_ne_bytes(), payload],
    )
}
