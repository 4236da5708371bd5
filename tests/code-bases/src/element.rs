//! Element types as values. References compute in `f64`, which holds every number that they use.

use gpukernel_rt::half::{bf16, f16};
use gpukernel_rt::{Arg, Buffer, DeviceCopy, Result, Stream};

#[derive(Clone, Copy)]
pub struct Element {
    /// The suffix of its kernels' names.
    pub name: &'static str,
    /// The distance from 1 to the next value, or zero for an integer type, whose results are exact.
    pub epsilon: f64,
    /// The nearest value of a float type. An integer type truncates and wraps.
    pub round: fn(f64) -> f64,
    pub argument: fn(f64) -> Arg<'static>,
    pub upload: fn(&Stream, &[f64]) -> Result<Uploaded>,
}

pub type Uploaded = Box<dyn DeviceArray>;

/// A buffer of any element type.
pub trait DeviceArray {
    fn argument(&mut self) -> Arg<'_>;
    fn download(&self, stream: &Stream) -> Result<Vec<f64>>;
}

/// A buffer, and how to widen its elements.
impl<T: DeviceCopy> DeviceArray for (Buffer<T>, fn(T) -> f64) {
    fn argument(&mut self) -> Arg<'_> {
        Arg::from(&mut self.0)
    }

    fn download(&self, stream: &Stream) -> Result<Vec<f64>> {
        Ok(self.0.to_vec(stream)?.into_iter().map(self.1).collect())
    }
}

macro_rules! elements {
    ($($constant:ident: $ty:ty, $epsilon:expr, $narrow:expr, $widen:expr;)*) => {$(
        pub const $constant: Element = {
            const NARROW: fn(f64) -> $ty = $narrow;
            const WIDEN: fn($ty) -> f64 = $widen;
            Element {
                name: stringify!($ty),
                epsilon: $epsilon,
                round: |x| WIDEN(NARROW(x)),
                argument: |x| NARROW(x).into(),
                upload: |stream, values| {
                    let values: Vec<_> = values.iter().copied().map(NARROW).collect();
                    Ok(Box::new((Buffer::from_slice(stream, &values)?, WIDEN)))
                },
            }
        };
    )*};
}

elements! {
    F16: f16, f16::EPSILON.to_f64_const(), f16::from_f64, f64::from;
    BF16: bf16, bf16::EPSILON.to_f64_const(), bf16::from_f64, f64::from;
    F32: f32, f32::EPSILON as f64, |x| x as f32, f64::from;
    F64: f64, f64::EPSILON, |x| x, |x| x;
    U8: u8, 0.0, |x| x as i64 as u8, f64::from;
    I16: i16, 0.0, |x| x as i64 as i16, f64::from;
    I32: i32, 0.0, |x| x as i64 as i32, f64::from;
    U32: u32, 0.0, |x| x as i64 as u32, f64::from;
    I64: i64, 0.0, |x| x as i64, |x| x as f64;
    U64: u64, 0.0, |x| x as u64, |x| x as f64;
}

/// 64-bit integers, each given as its low and its high word, since an `f64` cannot hold them.
pub const U64_AS_WORDS: Element = Element {
    upload: |stream, words| {
        let wide = words.chunks(2).map(|pair| pair[0] as u64 | (pair[1] as u64) << 32);
        Ok(Box::new(Buffer::from_slice(stream, &Vec::from_iter(wide))?))
    },
    ..U32
};

impl DeviceArray for Buffer<u64> {
    fn argument(&mut self) -> Arg<'_> {
        Arg::from(self)
    }

    fn download(&self, stream: &Stream) -> Result<Vec<f64>> {
        let words = |wide: u64| [wide as u32, (wide >> 32) as u32].map(f64::from);
        Ok(self.to_vec(stream)?.into_iter().flat_map(words).collect())
    }
}

impl Element {
    /// Values of this type between `low` and `high`, the same ones for the same seed.
    pub fn random(self, seed: u64, len: usize, low: f64, high: f64) -> Vec<f64> {
        let mut random = fastrand::Rng::with_seed(seed);
        let values = (0..len).map(|_| (self.round)(low + (high - low) * random.f64()));
        values.collect()
    }
}
