//! What a pointer parameter accepts.

use std::ffi::c_void;
use std::marker::PhantomData;

use half::{bf16, f16};

use super::DeviceCopy;

/// The type of [`NULL`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Null;

/// A null pointer, as a kernel's argument.
pub const NULL: Null = Null;

pub(super) mod sealed {
    use crate::memory::RawPointer;

    /// It can be the value of a pointer to `T`.
    pub trait Points<T> {
        #[doc(hidden)]
        fn raw(&self) -> RawPointer<'_>;
    }
}

/// What a parameter declared as `&[T]` accepts: `&buffer`, `&mut buffer`, `&Arc<Buffer>`, or any
/// view. It is sealed.
#[diagnostic::on_unimplemented(
    message = "expected device memory that holds `{T}`, found `{Self}`",
    label = "the kernel's parameter is `&[{T}]`",
    note = "pass `&buffer`, `buffer.slice(range)` or `buffer.aliased()`, of a `Buffer<{T}>`",
    note = "`buffer.slice(..).cast().unwrap()` views a buffer of another element as this one",
    note = "`NULL` and `None` need the parameter to be declared as an `Option`"
)]
pub trait SliceArg<T>: sealed::Points<T> {}

/// What a parameter declared as `&mut [T]` accepts: `&mut buffer`, a [`ViewMut`](crate::ViewMut) or
/// an [`Aliased`](crate::Aliased). It is sealed.
#[diagnostic::on_unimplemented(
    message = "expected mutable device memory that holds `{T}`, found `{Self}`",
    label = "the kernel's parameter is `&mut [{T}]`",
    note = "pass `&mut buffer`, `buffer.slice_mut(range)` or `buffer.aliased()`, of a `Buffer<{T}>`",
    note = "`buffer.slice_mut(..).cast().unwrap()` views a buffer of another element as this one",
    note = "`NULL` and `None` need the parameter to be declared as an `Option`"
)]
pub trait SliceMutArg<T>: sealed::Points<T> {}

/// What `Option<&[T]>` and a `const T*` of the `mod` form accept: all that [`SliceArg`] does,
/// [`NULL`](crate::NULL), `None` and `Some(&buffer)`. It is sealed.
#[diagnostic::on_unimplemented(
    message = "expected device memory that holds `{T}`, or null, found `{Self}`",
    label = "the kernel reads `{T}`s through this pointer",
    note = "pass `&buffer`, `buffer.slice(range)`, `Some(&buffer)`, `None` or `NULL`",
    note = "`buffer.slice(..).cast().unwrap()` views a buffer of another element as this one",
    note = "an `Option` of a view goes through `Ptr::from`"
)]
pub trait NullableArg<T>: sealed::Points<T> {}

/// What `Option<&mut [T]>` and a `T*` of the `mod` form accept: all that [`SliceMutArg`] does,
/// [`NULL`](crate::NULL), `None` and `Some(&mut buffer)`. It is sealed.
#[diagnostic::on_unimplemented(
    message = "expected mutable device memory that holds `{T}`, or null, found `{Self}`",
    label = "the kernel may write `{T}`s through this pointer",
    note = "pass `&mut buffer`, `buffer.slice_mut(range)`, `Some(&mut buffer)`, `None` or `NULL`",
    note = "`buffer.slice_mut(..).cast().unwrap()` views a buffer of another element as this one",
    note = "an `Option` of a view goes through `PtrMut::from`"
)]
pub trait NullableMutArg<T>: sealed::Points<T> {}

/// In a generated signature, an element type that several Rust types stand for.
///
/// | C++ | Element | Buffers of |
/// |---|---|---|
/// | `void` | `Like<c_void>` | any type |
/// | `char`, or an integer of LLVM IR | `Like<i8>`, `Like<i32>`, ... | either sign |
/// | `__half`, `__nv_bfloat16` | `Like<f16>`, `Like<bf16>` | that type or `u16` |
/// | `float4`, `int2`, ... | `Like<float4>`, ... | that struct, `[f32; 4]` or `f32`, ... |
///
/// Inside `Some`, the buffer's element must be `T` itself, or `u8` for `void`.
pub struct Like<T>(PhantomData<T>);

/// A buffer of `Self` can be given for a pointer to [`Like<T>`].
#[doc(hidden)]
pub trait StandsFor<T>: DeviceCopy {}

impl<T: DeviceCopy> StandsFor<T> for T {}
impl<T: DeviceCopy> StandsFor<c_void> for T {}
impl StandsFor<i8> for u8 {}
impl StandsFor<i16> for u16 {}
impl StandsFor<i32> for u32 {}
impl StandsFor<i64> for u64 {}
impl StandsFor<f16> for u16 {}
impl StandsFor<bf16> for u16 {}
