//! Facts about a module. An analysis changes nothing, and is stale after any edit.

mod access;
mod calls;
mod cfg;
mod constants;
mod defs;
mod doubles;
mod invariants;
mod liveness;
mod provenance;
mod spaces;
mod turns;
mod uniformity;
mod verify;

pub use access::{Accesses, Root};
pub use calls::Calls;
pub use cfg::{Cfg, Loop};
pub use constants::Constants;
pub use defs::Defs;
pub use doubles::double_lines;
pub use invariants::{invariants, is_harmless};
pub use liveness::live_in;
pub use provenance::{Base, Provenance, Reach};
pub use spaces::{SpaceSet, Spaces};
pub use turns::Turns;
pub use uniformity::{Group, Uniformity};
pub use verify::{Legal, Stage, verify};
