//! Arguments that are passed by value.

use super::DeviceCopy;
use super::shape::{Kind, Scalar, Shape};
use super::writer::Writer;

/// A kernel's argument by value, or a field of one.
///
/// Every [`DeviceCopy`] type implements it, and so do `bool`, views, references to buffers and
/// `Option`s of those. An enum without fields derives it, and so does a struct of such fields and
/// of arrays of them. The struct needs no `#[repr(C)]`: its fields are paired in order with those
/// of the C++ struct, and each is written where C++ has it.
///
/// ```
/// use gpukernel_rt::{KernelArg, View, ViewMut};
///
/// // struct Job { const float* inputs[2]; float* output; bool negate; };
/// #[derive(KernelArg)]
/// struct Job<'a> {
///     inputs: [View<'a, f32>; 2],
///     output: Option<ViewMut<'a, f32>>,
///     negate: bool,
/// }
/// ```
///
/// # Safety
///
/// Only the derive may implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed to a kernel",
    label = "not a kernel argument",
    note = "a struct derives `DeviceCopy`, or `KernelArg` if it holds views or `bool`s; an enum \
            derives `KernelArg`",
    note = "a pointer is `&[T]` or `&mut [T]` as a parameter, and `View<'a, T>` or \
            `ViewMut<'a, T>` as a field"
)]
pub unsafe trait KernelArg {
    #[doc(hidden)]
    const ARGUMENT: &'static Shape;

    /// Takes as many steps as [`Self::ARGUMENT`] has.
    #[doc(hidden)]
    fn write(&self, writer: &mut Writer<'_>);
}

// SAFETY: the shape of a `DeviceCopy` type has one step, or none if it has no bytes.
#[diagnostic::do_not_recommend]
unsafe impl<T: DeviceCopy> KernelArg for T {
    const ARGUMENT: &'static Shape = T::SHAPE;

    #[inline]
    fn write(&self, writer: &mut Writer<'_>) {
        writer.bytes(self, T::SHAPE);
    }
}

// SAFETY: it takes one step, as its shape says.
#[diagnostic::do_not_recommend]
unsafe impl KernelArg for bool {
    const ARGUMENT: &'static Shape = &Shape::of::<Self>("bool", Kind::Scalar(Scalar::Bool));

    #[inline]
    fn write(&self, writer: &mut Writer<'_>) {
        writer.integer((*self).into());
    }
}
