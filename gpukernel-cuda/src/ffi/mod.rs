//! The shapes in which C passes arguments.

mod pointers;
mod shared;

pub(crate) use pointers::{In, Out};
pub(crate) use shared::*;
