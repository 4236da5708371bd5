//! The pointer fields of generated structs.

use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;

use super::pointer::sealed::Points;
use super::shape::{Grant, Kind, Shape};
use super::writer::Writer;
use super::{DeviceCopy, KernelArg, Like, Null, NullableArg, NullableMutArg};
use crate::memory::RawPointer;

/// A `const T*` in a generated struct: null by default, or made with `into()` from a reference to a
/// buffer, from a view, or from an `Option` of one.
pub struct Ptr<'a, T> {
    raw: RawPointer<'a>,
    element: PhantomData<T>,
}

/// A `T*` in a generated struct: null by default, or made with `into()` from a mutable reference to
/// a buffer, from a mutable or aliased view, or from an `Option` of one.
pub struct PtrMut<'a, T> {
    raw: RawPointer<'a>,
    element: PhantomData<T>,
}

impl<T> Clone for Ptr<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Ptr<'_, T> {}

/// What a pointer may point to.
#[doc(hidden)]
pub trait Pointee {
    /// Absent for `void`.
    const ELEMENT: Option<&'static Shape>;
}

impl<T: DeviceCopy> Pointee for T {
    const ELEMENT: Option<&'static Shape> = Some(T::SHAPE);
}

impl<T: DeviceCopy> Pointee for Like<T> {
    const ELEMENT: Option<&'static Shape> = Some(T::SHAPE);
}

impl Pointee for Like<c_void> {
    const ELEMENT: Option<&'static Shape> = None;
}

macro_rules! pointer {
    ($name:ident, $grant:ident) => {
        impl<'a, T> $name<'a, T> {
            pub(crate) fn new(raw: RawPointer<'a>) -> Self {
                let element = PhantomData;
                Self { raw, element }
            }
        }

        impl<T> Default for $name<'_, T> {
            fn default() -> Self {
                Self::new(RawPointer::NULL)
            }
        }

        impl<T> From<Null> for $name<'_, T> {
            fn from(_: Null) -> Self {
                Self::default()
            }
        }

        impl<T, P: Into<Self>> From<Option<P>> for $name<'_, T> {
            fn from(pointer: Option<P>) -> Self {
                pointer.map(P::into).unwrap_or_default()
            }
        }

        impl<T> fmt::Debug for $name<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self.raw.span {
                    Some(span) => write!(f, "{}({} bytes)", stringify!($name), span.size),
                    None => f.write_str("NULL"),
                }
            }
        }

        impl<T> Points<T> for $name<'_, T> {
            fn raw(&self) -> RawPointer<'_> {
                self.raw
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T> NullableArg<T> for $name<'_, T> {}

        // SAFETY: it takes one step, as its shape says.
        #[diagnostic::do_not_recommend]
        unsafe impl<T: Pointee> KernelArg for $name<'_, T> {
            const ARGUMENT: &'static Shape = &Shape::of::<u64>(
                concat!(stringify!($name), "<'_, {}>"),
                Kind::View(T::ELEMENT, Grant::$grant),
            );

            #[inline]
            fn write(&self, writer: &mut Writer<'_>) {
                writer.pointer(self);
            }
        }
    };
}

pointer!(Ptr, Read);
pointer!(PtrMut, ReadOrWrite);

#[diagnostic::do_not_recommend]
impl<T> NullableMutArg<T> for PtrMut<'_, T> {}
