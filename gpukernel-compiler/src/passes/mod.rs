//! The transformations of the IR, one a file. [`pipeline`] lists them in order.

mod arguments;
mod atomics;
mod calls;
mod checked;
mod contract;
mod lower;
mod overflow;
pub mod pipeline;
mod recursion;
mod simplify;
mod spaces;
mod vectors;
mod waits;

pub use calls::too_large;
