//! The arguments of a launch by name.

use std::mem::MaybeUninit;
use std::sync::{Arc, Mutex};
use std::{fmt, ptr, slice};

use smallvec::SmallVec;

use crate::api::{
    Aliased, Buffer, Surface, SurfaceRef, SvmBuffer, Texel, Texture, TextureRef, View, ViewMut,
};
use crate::memory::RawPointer;
use crate::typed::generated::{Field, Kind, Shape, Writer};
use crate::typed::{DeviceCopy, KernelArg, Null, Spelling};
use crate::util::lock;

/// One argument of [`Kernel::launch`](crate::Kernel::launch).
///
/// `Arg::from` takes a number, a `bool` or any other [`DeviceCopy`] value; a borrowed buffer or a
/// view, which must be mutable unless the parameter points to `const`; a borrowed texture or
/// surface; and [`NULL`](crate::NULL).
/// A parameter accepts the types that it would in a `#[kernel]` declaration, so `3i32` does not
/// pass for an `unsigned`. It also accepts any array or struct of its size, and a number if it
/// holds nothing but that number, as a `long[1]` does.
pub struct Arg<'a>(Value<'a>);

enum Value<'a> {
    Single(&'static Shape, Piece<'a>),
    Fields(Vec<Arg<'a>>),
}

enum Piece<'a> {
    Bytes(SmallVec<[MaybeUninit<u8>; 16]>),
    Bool(bool),
    Pointer(RawPointer<'a>),
}

impl<'a> Arg<'a> {
    /// A struct or an array that holds pointers, from one argument for each field or element, in
    /// order. A base class with data counts as a field.
    pub fn fields(fields: impl IntoIterator<Item = Arg<'a>>) -> Self {
        Self(Value::Fields(fields.into_iter().collect()))
    }

    /// The memory for a `local` pointer parameter of an OpenCL C kernel, by its size in bytes.
    pub fn local(bytes: usize) -> Self {
        const LOCAL: &Shape = &Shape::of::<u64>("Arg::local", Kind::Local(None));
        Self::bytes(LOCAL, bytes as u64)
    }

    fn bytes<T: Copy>(shape: &'static Shape, value: T) -> Self {
        // SAFETY: these are the value's own bytes, and `MaybeUninit` allows for padding.
        let bytes = unsafe { slice::from_raw_parts((&raw const value).cast(), size_of::<T>()) };
        Self(Value::Single(shape, Piece::Bytes(SmallVec::from_slice(bytes))))
    }

    /// Its type, which for fields is that of a `KernelArg` struct whose fields have no names.
    pub(super) fn shape(&self) -> &'static Shape {
        /// Each list of types that the program has used; they live as long as those of Rust's.
        static LISTS: Mutex<Vec<&'static Shape>> = Mutex::new(Vec::new());
        let args = match &self.0 {
            Value::Single(shape, _) => return shape,
            Value::Fields(args) => args,
        };
        let field = |arg: &Self| Field { name: "", offset: 0, shape: arg.shape() };
        let fields: Vec<_> = args.iter().map(field).collect();
        let mut lists = lock(&LISTS);
        lists.iter().copied().find(|list| self.has_shape(list)).unwrap_or_else(|| {
            let name = format!("Arg::fields of {}", fields.len()).leak();
            let list = &*Box::leak(Box::new(Shape::new(name, 0, Kind::Flattened(fields.leak()))));
            lists.push(list);
            list
        })
    }

    pub(super) fn has_shape(&self, shape: &Shape) -> bool {
        match (&self.0, &shape.kind) {
            (&Value::Single(own, _), _) => ptr::eq(own, shape) || own == shape,
            (Value::Fields(args), Kind::Flattened(fields)) => {
                args.len() == fields.len()
                    && args.iter().zip(*fields).all(|(arg, field)| arg.has_shape(field.shape))
            }
            (Value::Fields(_), _) => false,
        }
    }

    pub(super) fn write(&self, writer: &mut Writer<'_>) {
        match &self.0 {
            Value::Single(shape, Piece::Bytes(bytes)) => writer.bytes(&bytes[..], shape),
            Value::Single(_, Piece::Bool(value)) => value.write(writer),
            Value::Single(_, Piece::Pointer(pointer)) => writer.raw_pointer(*pointer),
            Value::Fields(args) => args.iter().for_each(|arg| arg.write(writer)),
        }
    }
}

impl<T: DeviceCopy> From<T> for Arg<'_> {
    fn from(value: T) -> Self {
        Self::bytes(T::SHAPE, value)
    }
}

impl From<bool> for Arg<'_> {
    fn from(value: bool) -> Self {
        Self(Value::Single(bool::ARGUMENT, Piece::Bool(value)))
    }
}

impl From<Null> for Arg<'_> {
    fn from(_: Null) -> Self {
        Self(Value::Single(Null::ARGUMENT, Piece::Pointer(RawPointer::NULL)))
    }
}

macro_rules! pointers {
    ($($source:ty => $raw:ident,)*) => {$(
        impl<'a, T: DeviceCopy> From<$source> for Arg<'a> {
            fn from(source: $source) -> Self {
                Self(Value::Single(<$source>::ARGUMENT, Piece::Pointer(source.$raw())))
            }
        }
    )*};
}

pointers! {
    &'a Buffer<T> => raw,
    &'a mut Buffer<T> => raw_mut,
    &'a Arc<Buffer<T>> => raw,
    &'a SvmBuffer<T> => raw,
    &'a mut SvmBuffer<T> => raw_mut,
    View<'a, T> => raw,
    &'a View<'_, T> => raw,
    ViewMut<'a, T> => raw_mut,
    &'a ViewMut<'_, T> => raw,
    &'a mut ViewMut<'_, T> => raw_mut,
    Aliased<'a, T> => raw_mut,
}

macro_rules! handles {
    ($($object:ident $reference:ident),*) => {$(
        impl<'a, T: Texel> From<&'a $object<T>> for Arg<'a> {
            fn from(object: &'a $object<T>) -> Self {
                Self::bytes(<&$object<T>>::ARGUMENT, object.handle())
            }
        }

        impl<'a> From<$reference<'a>> for Arg<'a> {
            fn from(reference: $reference<'a>) -> Self {
                Self::bytes($reference::ARGUMENT, reference.0)
            }
        }
    )*};
}

handles!(Texture TextureRef, Surface SurfaceRef);

/// The type of what was given.
impl fmt::Debug for Arg<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Value::Single(shape, _) => f.write_str(Spelling::of(shape).as_str()),
            Value::Fields(args) => f.debug_list().entries(args).finish(),
        }
    }
}
