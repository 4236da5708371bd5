//! A kernel's arguments, each held once for gpukernel and once for its peer.

use gpukernel_rt::half::f16;
use gpukernel_rt::{Arg, Buffer, DeviceCopy, NULL, Null, Stream};

use super::host::HostArray;
use crate::cuda::{Cuda, Memory};
use crate::{Result, check_close};

pub type Arguments = Vec<Box<dyn Argument>>;

pub trait Argument {
    fn for_gpukernel(&mut self) -> Arg<'_>;

    fn for_peer(&self) -> Vec<u8>;

    /// Compares an output with the peer's, and gives gpukernel's its first contents again.
    fn check_and_reset(&mut self) -> Result<()> {
        Ok(())
    }

    /// The bytes of gpukernel's output.
    fn output(&self) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }

    /// Gives gpukernel's output its first contents again.
    fn reset(&mut self) -> Result<()> {
        Ok(())
    }
}

macro_rules! numbers {
    ($($ty:ty),*) => {$(
        impl Argument for $ty {
            fn for_gpukernel(&mut self) -> Arg<'_> {
                Arg::from(*self)
            }

            fn for_peer(&self) -> Vec<u8> {
                self.to_le_bytes().into()
            }
        }
    )*};
}

numbers!(i32, i64, u64, f32);

impl Argument for Null {
    fn for_gpukernel(&mut self) -> Arg<'_> {
        Arg::from(NULL)
    }

    fn for_peer(&self) -> Vec<u8> {
        vec![0; 8]
    }
}

/// The fields of a struct without padding.
impl Argument for Arguments {
    fn for_gpukernel(&mut self) -> Arg<'_> {
        Arg::fields(self.iter_mut().map(|field| field.for_gpukernel()))
    }

    fn for_peer(&self) -> Vec<u8> {
        let mut bytes = Vec::from_iter(self.iter().flat_map(|field| field.for_peer()));
        // An empty struct takes one byte.
        bytes.resize(bytes.len().max(1), 0);
        bytes
    }
}

/// Both ways to the one GPU.
pub struct Gpu {
    pub stream: Stream,
    pub cuda: &'static Cuda,
}

/// Where a case makes its arrays.
#[derive(Clone, Copy)]
pub enum Data<'a> {
    /// Nowhere: the case tells only its shape on a GPU.
    Shape,
    Gpu(&'a Gpu),
    /// On a CPU device, and in the host's memory for the peer.
    Cpu(&'a Stream),
}

/// Takes gpukernel's values and the peer's.
pub type Check<T> = fn(&[T], &[T]) -> Result<()>;

impl Data<'_> {
    pub fn input<T: DeviceCopy>(&self, values: &[T]) -> Result<Option<Array<T>>> {
        let (stream, theirs) = match *self {
            Self::Shape => return Ok(None),
            Self::Gpu(Gpu { stream, cuda }) => (stream, Theirs::Cuda(cuda.memory(values)?)),
            Self::Cpu(stream) => (stream, Theirs::Host(HostArray::new(values))),
        };
        let ours = Buffer::from_slice(stream, values)?;
        Ok(Some(Array { ours, theirs, stream: stream.clone() }))
    }

    /// An array that starts as `initial`, which should show an element that is never written.
    pub fn output<T: Element>(&self, initial: Vec<T>) -> Result<Option<Output<T>>> {
        self.output_with(initial, self.on::<Check<T>>(T::check, T::check_reordered))
    }

    /// An output that `check` compares with the peer's.
    pub fn output_with<T: Element>(
        &self,
        initial: Vec<T>,
        check: Check<T>,
    ) -> Result<Option<Output<T>>> {
        Ok(self.input(&initial)?.map(|array| Output { array, initial, check }))
    }

    /// Chooses by the kind of device.
    pub fn on<T>(&self, gpu: T, cpu: T) -> T {
        if matches!(self, Self::Cpu(_)) { cpu } else { gpu }
    }
}

/// An array that was not made is a null pointer.
impl<T: Argument> Argument for Option<T> {
    fn for_gpukernel(&mut self) -> Arg<'_> {
        self.as_mut().map_or(Arg::from(NULL), T::for_gpukernel)
    }

    fn for_peer(&self) -> Vec<u8> {
        self.as_ref().map_or(NULL.for_peer(), T::for_peer)
    }

    fn check_and_reset(&mut self) -> Result<()> {
        self.as_mut().map_or(Ok(()), T::check_and_reset)
    }

    fn output(&self) -> Result<Vec<u8>> {
        self.as_ref().map_or(Ok(Vec::new()), T::output)
    }

    fn reset(&mut self) -> Result<()> {
        self.as_mut().map_or(Ok(()), T::reset)
    }
}

pub struct Array<T> {
    ours: Buffer<T>,
    theirs: Theirs<T>,
    stream: Stream,
}

enum Theirs<T> {
    Cuda(Memory<T>),
    Host(HostArray<T>),
}

impl<T: DeviceCopy> Argument for Array<T> {
    fn for_gpukernel(&mut self) -> Arg<'_> {
        Arg::from(&mut self.ours)
    }

    fn for_peer(&self) -> Vec<u8> {
        match &self.theirs {
            Theirs::Cuda(memory) => memory.address().for_peer(),
            Theirs::Host(array) => array.address().for_peer(),
        }
    }
}

pub struct Output<T> {
    array: Array<T>,
    initial: Vec<T>,
    check: Check<T>,
}

impl<T: Element> Argument for Output<T> {
    fn for_gpukernel(&mut self) -> Arg<'_> {
        self.array.for_gpukernel()
    }

    fn for_peer(&self) -> Vec<u8> {
        self.array.for_peer()
    }

    fn check_and_reset(&mut self) -> Result<()> {
        let Array { ours, theirs, stream } = &mut self.array;
        let (got, mut want) = (ours.to_vec(stream)?, self.initial.clone());
        match theirs {
            Theirs::Cuda(memory) => memory.download(&mut want)?,
            Theirs::Host(array) => want = array.to_vec(),
        }
        if want == self.initial {
            return Err("the peer left its output as it was".into());
        }
        (self.check)(&got, &want)?;
        self.reset()
    }

    fn output(&self) -> Result<Vec<u8>> {
        let Array { ours, stream, .. } = &self.array;
        Ok(ours.slice(..).cast::<u8>().ok_or("its bytes cannot be read")?.to_vec(stream)?)
    }

    fn reset(&mut self) -> Result<()> {
        Ok(self.array.ours.copy_from_slice(&self.array.stream, &self.initial)?)
    }
}

pub trait Element: DeviceCopy + PartialEq {
    fn check(got: &[Self], want: &[Self]) -> Result<()> {
        match got.iter().zip(want).position(|(got, want)| got != want) {
            Some(index) => Err(format!("value {index} differs").into()),
            None => Ok(()),
        }
    }

    /// Against a peer that adds in another order.
    fn check_reordered(got: &[Self], want: &[Self]) -> Result<()> {
        Self::check(got, want)
    }
}

impl Element for u32 {}

impl Element for f16 {}

/// Atomics add in any order, and `expf` may differ in its last bits.
impl Element for f32 {
    fn check(got: &[f32], want: &[f32]) -> Result<()> {
        check_close(got, want, 2e-5)
    }

    fn check_reordered(got: &[f32], want: &[f32]) -> Result<()> {
        check_close(got, want, 2e-4)
    }
}
