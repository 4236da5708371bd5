//! The kernels that both the GPU's and the CPU's benchmark time: their sources, launches and data.

pub mod arguments;
pub mod cases;
mod host;
pub mod sources;
