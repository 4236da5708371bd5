//! Textures and surfaces, and what a kernel's parameter accepts for them.

use std::fmt;
use std::marker::PhantomData;

use gpukernel_abi::texture::Kind as Object;
use half::f16;

use crate::error::Result;
use crate::memory::{RawPointer, Span};
use crate::texture::{Extent, Format, Handle, Number, Sampler};
use crate::typed::generated::{Kind, Shape, Writer};
use crate::typed::{DeviceCopy, KernelArg, Null, SliceArg, SliceMutArg};

mod sealed {
    pub trait HasFormat {
        const FORMAT: crate::texture::Format;
    }
}

/// What a [`Texture`] or a [`Surface`] holds: an integer of up to 32 bits, an `f16` or an `f32`, or
/// an array of 2 or 4 of one of those. It is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a texel",
    note = "a texel is an integer of up to 32 bits, an `f16` or an `f32`, or an array of 2 or 4 of those",
    note = "`view.cast()` gives a view of such arrays"
)]
pub trait Texel: DeviceCopy + sealed::HasFormat {}

macro_rules! texels {
    ($number:ident: $($ty:ty),*) => {$(
        texels!($number, $ty, $ty, 1);
        texels!($number, $ty, [$ty; 2], 2);
        texels!($number, $ty, [$ty; 4], 4);
    )*};
    ($number:ident, $channel:ty, $ty:ty, $channels:literal) => {
        #[diagnostic::do_not_recommend]
        impl Texel for $ty {}

        impl sealed::HasFormat for $ty {
            const FORMAT: Format = Format {
                number: Number::$number,
                bits: 8 * size_of::<$channel>() as u32,
                channels: $channels,
            };
        }
    };
}

texels!(Signed: i8, i16, i32);
texels!(Unsigned: u8, u16, u32);
texels!(Float: f16, f32);

/// A `cudaTextureObject_t`: device memory that kernels read with `tex2D` and its kin. A kernel takes
/// `&texture`.
///
/// It shares the memory that it is made from and keeps it alive, so it sees what is written there
/// later. Streams order its uses with all others of that memory.
///
/// ```
/// use gpukernel_rt::{Buffer, Device, Extent, FilterMode, Sampler, Texture};
///
/// let stream = Device::open_default()?.default_stream();
/// let pixels = Buffer::from_slice(&stream, &[[0u8, 0, 0, 255]; 6])?;
/// let sampler = Sampler::default().filter(FilterMode::Linear).normalized_reads(true);
/// let image = Texture::new(&pixels, Extent::D2 { width: 3, height: 2 }, sampler)?;
/// # Ok::<(), gpukernel_rt::Error>(())
/// ```
pub struct Texture<T> {
    handle: Handle,
    extent: Extent,
    texel: PhantomData<T>,
}

/// A `cudaSurfaceObject_t`: device memory that kernels use with `surf2Dread`, `surf2Dwrite` and their
/// kin. A kernel takes `&surface`.
///
/// It shares its memory as a [`Texture`] does, so the buffer has what kernels write.
pub struct Surface<T> {
    handle: Handle,
    extent: Extent,
    texel: PhantomData<T>,
}

fn span(memory: RawPointer<'_>) -> Span<'_> {
    memory.span.expect("a slice is never null")
}

impl<T: Texel> Texture<T> {
    /// A texture over a buffer or a view. It queues no work.
    ///
    /// # Errors
    ///
    /// If the memory does not have that extent, or if CUDA would reject the extent or the sampler.
    pub fn new(texels: impl SliceArg<T>, extent: Extent, sampler: Sampler) -> Result<Self> {
        let handle = Handle::texture(span(texels.raw()), T::FORMAT, extent, &sampler)?;
        Ok(Self { handle, extent, texel: PhantomData })
    }
}

impl<T: Texel> Surface<T> {
    /// A surface over a buffer or a view. It queues no work.
    ///
    /// # Errors
    ///
    /// If the memory does not have that extent, or if the extent is not that of an array.
    pub fn new(texels: impl SliceMutArg<T>, extent: Extent) -> Result<Self> {
        let handle = Handle::surface(span(texels.raw()), T::FORMAT, extent)?;
        Ok(Self { handle, extent, texel: PhantomData })
    }
}

macro_rules! argument {
    ([$($generics:tt)*] $ty:ty, $name:expr, $texel:expr, $kind:ident, $handle:expr) => {
        // SAFETY: it takes one step, as its shape says.
        #[diagnostic::do_not_recommend]
        unsafe impl<$($generics)*> KernelArg for $ty {
            const ARGUMENT: &'static Shape = &Shape::of::<u64>($name, Kind::Handle($texel, Object::$kind));

            #[inline]
            fn write(&self, writer: &mut Writer<'_>) {
                let handle: fn(&Self) -> u64 = $handle;
                handle(self).write(writer);
            }
        }
    };
}

macro_rules! object {
    ($name:ident, $reference:ident) => {
        impl<T> $name<T> {
            /// The number that kernels know it by, to be stored in a variable or a buffer. A kernel
            /// that is launched after this is dropped gets a fault if it uses the number.
            pub fn handle(&self) -> u64 {
                self.handle.get()
            }

            /// Its shape.
            pub fn extent(&self) -> Extent {
                self.extent
            }
        }

        impl<T> fmt::Debug for $name<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.extent).finish()
            }
        }

        #[doc = concat!("A [`", stringify!($name), "`] of any texel, or none: a field of a generated struct.")]
        /// It is null by default, or made with `into()` from a reference or an `Option` of one.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct $reference<'a>(pub(crate) u64, PhantomData<&'a ()>);

        impl<'a, T> From<&'a $name<T>> for $reference<'a> {
            fn from(object: &'a $name<T>) -> Self {
                Self(object.handle(), PhantomData)
            }
        }

        impl<'a, T> From<Option<&'a $name<T>>> for $reference<'a> {
            fn from(object: Option<&'a $name<T>>) -> Self {
                object.map(Self::from).unwrap_or_default()
            }
        }

        impl From<Null> for $reference<'_> {
            fn from(_: Null) -> Self {
                Self::default()
            }
        }

        argument!([] $reference<'_>, stringify!($reference), None, $name, |it| it.0);
        argument!([T: Texel] &$name<T>, concat!("&", stringify!($name), "<{}>"), Some(T::SHAPE), $name, |it| it.handle());
        argument!([T: Texel] Option<&$name<T>>, concat!("Option<&", stringify!($name), "<{}>>"), Some(T::SHAPE), $name, |it| it.map_or(0, $name::handle));
    };
}

object!(Texture, TextureRef);
object!(Surface, SurfaceRef);
