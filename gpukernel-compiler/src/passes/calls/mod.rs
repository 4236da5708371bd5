//! The passes that make a module's functions into ones that OpenCL C allows: without recursion,
//! sync points, a way to end the thread, generic pointers, or names for what the kernel was given.

pub mod clone;
pub mod context;
pub mod exits;
mod frame;
pub mod inline;
pub mod recursion;
mod repair;
pub mod share;
mod steps;
pub mod summarise;

use crate::ir::{Op, SYNC_WEIGHT};

/// About what a driver spends on an operation, where an ordinary one counts 1.
fn weight(op: &Op) -> usize {
    if matches!(op, Op::Sync(_) | Op::Matrix(_)) || op.is_volatile() { SYNC_WEIGHT } else { 1 }
}
