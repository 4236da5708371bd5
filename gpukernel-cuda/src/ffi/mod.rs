//! The shapes in which C passes arguments.

pub(crate) mod graphs;
mod pointers;
mod shared;

pub(crate) use pointers::{In, Out};
pub(crate) use shared::*;
