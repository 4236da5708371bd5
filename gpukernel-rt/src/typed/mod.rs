//! The traits behind generated `launch` functions.

#[doc(hidden)]
mod check;
#[doc(hidden)]
pub mod cxx;
mod device_copy;
mod device_ptr;
mod kernel_arg;
mod local;
mod padding;
mod pointer;
mod ptr;
#[doc(hidden)]
mod raw;
#[doc(hidden)]
mod shape;
#[doc(hidden)]
mod writer;

pub(crate) use check::{Matcher, Spelling};
pub use device_copy::DeviceCopy;
pub use device_ptr::DevicePtr;
pub use kernel_arg::KernelArg;
pub use local::Local;
pub(crate) use pointer::sealed::Points;
pub use pointer::{Like, NULL, Null, NullableArg, NullableMutArg, SliceArg, SliceMutArg};
pub use ptr::{Ptr, PtrMut};

/// What only generated code names.
pub(crate) mod generated {
    pub use super::check::Binding;
    pub use super::cxx;
    pub use super::pointer::StandsFor;
    pub use super::raw::{Padding, read_bits, write_bits, zeroed};
    pub use super::shape::{Field, Grant, Kind, Scalar, Shape};
    pub use super::writer::{Step, Writer};
}
