//! A launch without types: check its shape, choose and build a program, and enqueue it.

mod apart;
mod blueprint;
mod build;
mod constants;
mod facts;
mod fit;
mod geometry;
mod globals;
mod heap;
mod instance;
mod loaded;
mod locate;
mod lowering;
mod notice;
mod packer;
mod phases;
mod quirks;
mod raw;
mod routine;
mod textures;
mod tiers;
mod variants;
pub(crate) mod waves;

pub(crate) use globals::Globals;
pub(crate) use heap::Heap;
pub(crate) use loaded::Loaded;
pub(crate) use locate::address_of;
pub use lowering::Lowering;
pub use packer::{Packer, Way};
pub(crate) use raw::Launch;
