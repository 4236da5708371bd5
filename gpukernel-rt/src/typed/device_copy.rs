//! Types that may live in device memory.

use std::marker::PhantomData;

use half::{bf16, f16};

use super::DevicePtr;
use super::shape::{Kind, Scalar, Shape};

/// A type whose values are copied to and from a device byte for byte: a buffer's element, or an
/// argument by value.
///
/// Numbers and arrays implement it, and a `#[repr(C)]` struct of such fields derives it. `bool` and
/// enums do not, because a kernel may store any bits; see [`KernelArg`](crate::KernelArg).
///
/// ```
/// #[derive(Clone, Copy, gpukernel_rt::DeviceCopy)]
/// #[repr(C)]
/// struct Particle {
///     position: [f32; 3],
///     mass: f32,
/// }
/// ```
///
/// # Safety
///
/// Every bit pattern must be a valid value of the type. A type that implements it by hand is
/// compared with its C++ twin only by size, and must have no padding: the derive has padding sent
/// to the device as zeros, but nothing tells where another type's is.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot live in device memory",
    label = "not `DeviceCopy`",
    note = "a struct needs `#[derive(Clone, Copy, DeviceCopy)]` and `#[repr(C)]`",
    note = "a kernel may store any bits, so use `u8` for a `bool` and an integer for an enum",
    note = "a struct that holds views or `bool`s is an argument, and derives `KernelArg`"
)]
pub unsafe trait DeviceCopy: Copy + Send + Sync + 'static {
    #[doc(hidden)]
    const SHAPE: &'static Shape = &Shape::of::<Self>("a DeviceCopy type", Kind::Opaque);
}

macro_rules! numbers {
    ($scalar:ident: $($ty:ident),*) => {$(
        // SAFETY: every bit pattern is a number.
        #[diagnostic::do_not_recommend]
        unsafe impl DeviceCopy for $ty {
            const SHAPE: &'static Shape =
                &Shape::of::<Self>(stringify!($ty), Kind::Scalar(Scalar::$scalar));
        }
    )*};
}

numbers!(Signed: i8, i16, i32, i64, i128, isize);
numbers!(Unsigned: u8, u16, u32, u64, u128, usize);
numbers!(Float: f32, f64);
numbers!(Half: f16);
numbers!(BFloat16: bf16);

// SAFETY: an array holds nothing but its elements.
unsafe impl<T: DeviceCopy, const N: usize> DeviceCopy for [T; N] {
    const SHAPE: &'static Shape = &Shape::array(T::SHAPE, N);
}

// SAFETY: it is a `u64`, which the host never follows.
#[diagnostic::do_not_recommend]
unsafe impl<T: 'static> DeviceCopy for DevicePtr<T> {
    const SHAPE: &'static Shape = &Shape::of::<Self>("DevicePtr", Kind::Address(size_of::<T>()));
}

// SAFETY: it has no bits.
#[diagnostic::do_not_recommend]
unsafe impl DeviceCopy for () {
    const SHAPE: &'static Shape = &Shape::of::<Self>("()", Kind::Struct(&[]));
}

// SAFETY: it has no bits.
#[diagnostic::do_not_recommend]
unsafe impl<T: Send + Sync + 'static> DeviceCopy for PhantomData<T> {
    const SHAPE: &'static Shape = &Shape::of::<Self>("PhantomData", Kind::Struct(&[]));
}
