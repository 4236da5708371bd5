//! The argument for a `local` pointer parameter of OpenCL C.

use std::marker::PhantomData;

use super::shape::{Kind, Shape};
use super::writer::Writer;
use super::{DeviceCopy, KernelArg};

/// Asks for an array in each block's local memory: the argument for a `local T *` parameter of an
/// OpenCL C kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Local<T> {
    len: usize,
    element: PhantomData<T>,
}

impl<T: DeviceCopy> Local<T> {
    /// An array of `len` elements.
    #[must_use]
    pub const fn new(len: usize) -> Self {
        let element = PhantomData;
        Self { len, element }
    }
}

// SAFETY: it takes one step, as its shape says.
#[diagnostic::do_not_recommend]
unsafe impl<T: DeviceCopy> KernelArg for Local<T> {
    const ARGUMENT: &'static Shape = &Shape::of::<u64>("Local<{}>", Kind::Local(Some(T::SHAPE)));

    fn write(&self, writer: &mut Writer<'_>) {
        (self.len.saturating_mul(size_of::<T>()) as u64).write(writer);
    }
}
