//! Untyped device memory: allocations, the map of their addresses, and what has been done to them.

mod addresses;
mod allocation;
mod blocks;
mod history;
mod mirror;
mod region;
mod rows;
mod span;

pub(crate) use addresses::{AddressMap, SharedMemory, SvmAddress};
pub(crate) use allocation::{Allocation, Storage, checked_size, create, fresh_id, padded};
pub use blocks::{Blocks, block_size};
pub(crate) use history::{Point, Record, Use};
pub(crate) use mirror::Mirror;
pub(crate) use region::Region;
pub use rows::Rows;
pub use span::RawPointer;
pub(crate) use span::Span;
