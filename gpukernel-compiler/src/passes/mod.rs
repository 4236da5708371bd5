//! The transformations of the IR, one a file. [`pipeline`] lists them in order.

pub mod alignment;
pub mod arguments;
pub mod atomics;
pub mod calls;
pub mod checked;
pub mod contract;
pub mod lower;
pub mod machine;
pub mod matrices;
pub mod named_barriers;
pub mod overflow;
pub mod own_maths;
pub mod phases;
pub mod pipeline;
pub mod reducible;
pub mod repeatable;
pub mod shared_addresses;
pub mod simplify;
pub mod spaces;
pub mod textures;
pub mod unread;
pub mod vectors;
pub mod waits;
