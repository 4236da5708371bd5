//! The table of what can be the value of a pointer.
//!
//! The impls are listed type by type, not written once over a trait, so that each names its
//! element. That is what lets a launch infer a buffer's element, and a bare `None` its type.

use std::ffi::c_void;
use std::rc::Rc;
use std::sync::Arc;

use super::{Aliased, Buffer, SvmBuffer, View, ViewMut};
use crate::memory::RawPointer;
use crate::typed::generated::{Grant, Kind, Shape, StandsFor, Writer};
use crate::typed::{
    DeviceCopy, KernelArg, Like, Null, NullableArg, NullableMutArg, Points, Ptr, PtrMut, SliceArg,
    SliceMutArg,
};

/// Lets `$ty` be an argument for `$slice` and `$nullable`, and convert to `$ptr`.
macro_rules! accept {
    ($ty:ty, $writable:literal, $slice:ident, $nullable:ident, $ptr:ident) => {
        #[diagnostic::do_not_recommend]
        impl<'a, T: DeviceCopy> $slice<T> for $ty {}

        #[diagnostic::do_not_recommend]
        impl<'a, T: DeviceCopy> $nullable<T> for $ty {}

        #[diagnostic::do_not_recommend]
        impl<'a, T: StandsFor<E>, E> $nullable<Like<E>> for $ty {}

        impl<'a, T: DeviceCopy> From<$ty> for $ptr<'a, T> {
            fn from(memory: $ty) -> Self {
                Self::new(memory.span().pointer($writable))
            }
        }

        impl<'a, T: StandsFor<E>, E> From<$ty> for $ptr<'a, Like<E>> {
            fn from(memory: $ty) -> Self {
                Self::new(memory.span().pointer($writable))
            }
        }
    };
}

/// Lets `$ty` be read, and be a field of a `KernelArg` struct.
macro_rules! carrier {
    ($ty:ty, $name:literal, $writable:literal, $grant:ident) => {
        accept!($ty, false, SliceArg, NullableArg, Ptr);

        impl<'a, T: DeviceCopy> Points<T> for $ty {
            fn raw(&self) -> RawPointer<'_> {
                self.span().pointer($writable)
            }
        }

        impl<'a, T: StandsFor<E>, E> Points<Like<E>> for $ty {
            fn raw(&self) -> RawPointer<'_> {
                self.span().pointer($writable)
            }
        }

        // SAFETY: it takes one step, as its shape says.
        #[diagnostic::do_not_recommend]
        unsafe impl<'a, T: DeviceCopy> KernelArg for $ty {
            const ARGUMENT: &'static Shape = &Shape::view($name, T::SHAPE, Grant::$grant);

            fn write(&self, writer: &mut Writer<'_>) {
                writer.pointer::<T>(self);
            }
        }

        // SAFETY: likewise.
        #[diagnostic::do_not_recommend]
        unsafe impl<'a, T: DeviceCopy> KernelArg for Option<$ty> {
            const ARGUMENT: &'static Shape =
                &Shape::view(concat!("Option<", $name, ">"), T::SHAPE, Grant::$grant);

            fn write(&self, writer: &mut Writer<'_>) {
                writer.raw_pointer(or_null::<T>(self));
            }
        }
    };
}

macro_rules! readable {
    ($($ty:ty = $name:literal,)*) => {$(
        carrier!($ty, $name, false, Read);
    )*};
}

macro_rules! writable {
    ($($ty:ty = $name:literal,)*) => {$(
        carrier!($ty, $name, true, ReadOrWrite);
        accept!($ty, true, SliceMutArg, NullableMutArg, PtrMut);
    )*};
}

readable! {
    View<'a, T> = "View<'_, {}>",
    &'a View<'_, T> = "&View<'_, {}>",
    &'a ViewMut<'_, T> = "&ViewMut<'_, {}>",
    &'a Buffer<T> = "&Buffer<{}>",
    &'a &Buffer<T> = "&&Buffer<{}>",
    &'a &mut Buffer<T> = "&&mut Buffer<{}>",
    &'a Arc<Buffer<T>> = "&Arc<Buffer<{}>>",
    &'a Rc<Buffer<T>> = "&Rc<Buffer<{}>>",
    &'a SvmBuffer<T> = "&SvmBuffer<{}>",
    &'a Arc<SvmBuffer<T>> = "&Arc<SvmBuffer<{}>>",
}

writable! {
    ViewMut<'a, T> = "ViewMut<'_, {}>",
    &'a mut ViewMut<'_, T> = "&mut ViewMut<'_, {}>",
    Aliased<'a, T> = "Aliased<'_, {}>",
    &'a Aliased<'_, T> = "&Aliased<'_, {}>",
    &'a mut Buffer<T> = "&mut Buffer<{}>",
    &'a mut &mut Buffer<T> = "&mut &mut Buffer<{}>",
    &'a mut SvmBuffer<T> = "&mut SvmBuffer<{}>",
}

fn or_null<T>(memory: &Option<impl Points<T>>) -> RawPointer<'_> {
    memory.as_ref().map_or(RawPointer::NULL, Points::raw)
}

/// Each trait has exactly one `Option` impl for a given element, or a bare `None` would not infer.
macro_rules! optional {
    ($([$($generics:tt)*] $element:ty => $held:ty,)*) => {$(
        optional!([$($generics)*] $element, &Buffer<$held>, $held, NullableArg);
        optional!([$($generics)*] $element, &mut Buffer<$held>, $held, NullableMutArg);
    )*};
    ([$($generics:tt)*] $element:ty, $buffer:ty, $held:ty, $nullable:ident) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $nullable<$element> for Option<$buffer> {}

        impl<$($generics)*> Points<$element> for Option<$buffer> {
            fn raw(&self) -> RawPointer<'_> {
                or_null::<$held>(self)
            }
        }
    };
}

optional! {
    [T: DeviceCopy] T => T,
    [T: DeviceCopy] Like<T> => T,
    [] Like<c_void> => u8,
}

impl<T> Points<T> for Null {
    fn raw(&self) -> RawPointer<'_> {
        RawPointer::NULL
    }
}

#[diagnostic::do_not_recommend]
impl<T> NullableArg<T> for Null {}

#[diagnostic::do_not_recommend]
impl<T> NullableMutArg<T> for Null {}

// SAFETY: it takes one step, as its shape says.
#[diagnostic::do_not_recommend]
unsafe impl KernelArg for Null {
    const ARGUMENT: &'static Shape =
        &Shape::of::<u64>("Null", Kind::View(None, Grant::ReadOrWrite));

    fn write(&self, writer: &mut Writer<'_>) {
        writer.raw_pointer(RawPointer::NULL);
    }
}
