//! Textures and surfaces without types: memory, a descriptor for the kernel's own sampling code,
//! and a handle that stands for both.

mod descriptor;
mod extent;
mod objects;
mod sampler;

pub use descriptor::{Format, Number};
pub use extent::Extent;
pub(crate) use objects::{Handle, Object};
pub use sampler::{AddressMode, FilterMode, Sampler};
