//! Work that is timed and then undone, as the trials of tuning are.
//!
//! Every command [orders](super::Command::order) itself by the bytes that it touches. While a thread
//! rehearses, that is also where the bytes which it is about to write are first copied aside.

pub(super) mod journal;
pub(crate) mod stage;
mod take;
mod undo;

pub(crate) use take::{Run, Take, expect, rehearse};
