//! The host's access to `__device__` and `__constant__` variables.

use std::marker::PhantomData;
use std::sync::atomic::Ordering;
use std::{fmt, slice};

use gpukernel_abi::TypeId;

use super::Module;
use super::describe::with_types;
use crate::api::Stream;
use crate::error::{Error, Result};
use crate::typed::{DeviceCopy, Matcher, Spelling};

/// A `__device__` or `__constant__` variable, seen as one `T` or as an array of them. Each device
/// has its own copy, which keeps its value between launches.
#[derive(Clone)]
pub struct Variable<T> {
    module: Module,
    index: usize,
    len: usize,
    element: PhantomData<T>,
}

impl<T: DeviceCopy> Variable<T> {
    pub(super) fn checked(module: Module, index: usize, name: &str, ty: TypeId) -> Result<Self> {
        with_types(&module.artifact().types, |types| {
            let mut matcher = Matcher::by_size(types, &mut []);
            match matcher.variable(name, T::SHAPE, ty.0 as usize) {
                true => Ok(()),
                false => Err(Self::refusal(&module, name, ty, matcher.problem.as_str())),
            }
        })?;
        Self::new(module, index, name, ty)
    }

    pub(super) fn new(module: Module, index: usize, name: &str, ty: TypeId) -> Result<Self> {
        let size = module.artifact().types[ty].size as usize;
        if size.checked_rem(size_of::<T>()) != Some(0) {
            return Err(Self::refusal(&module, name, ty, "it is not a whole number of those"));
        }
        Ok(Self { len: size / size_of::<T>(), module, index, element: PhantomData })
    }

    fn refusal(module: &Module, name: &str, ty: TypeId, reason: &str) -> Error {
        let (declared, host) = (&module.artifact().types[ty], Spelling::of(T::SHAPE));
        Error::InvalidArgument(format!(
            "variable `{name}` is a `{}` ({} bytes), and cannot be used as `{}`: {reason}",
            declared.name,
            declared.size,
            host.as_str()
        ))
    }

    /// How many `T`s it holds.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it is an array without elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Its value on the stream's device, if it is one `T`. It waits and reports as
    /// [`to_vec`](Self::to_vec) does.
    pub fn read(&self, stream: &Stream) -> Result<T> {
        match self.to_vec(stream)?[..] {
            [value] => Ok(value),
            _ => Err(Error::LengthMismatch { from: self.len, to: 1 }),
        }
    }

    /// Every element on the stream's device. It waits and reports as
    /// [`Buffer::to_vec`](crate::Buffer::to_vec) does.
    pub fn to_vec(&self, stream: &Stream) -> Result<Vec<T>> {
        let storage = self.module.loaded().variable(self.index, stream.queue())?;
        if !storage.span().is_readable_as::<T>() {
            return Err(Error::InvalidArgument(format!(
                "{self:?} was written as a union that may leave bytes unset; read it as that type"
            )));
        }
        storage.span().slice::<T>(..self.len).to_vec(stream)
    }

    /// Sets its value on the stream's device, if it is one `T`.
    pub fn write(&self, stream: &Stream, value: &T) -> Result<()> {
        if self.len != 1 {
            return Err(Error::LengthMismatch { from: 1, to: self.len });
        }
        self.write_slice(stream, slice::from_ref(value))
    }

    /// Sets its first elements on the stream's device, as `cudaMemcpyToSymbol` does. The others
    /// keep their values.
    pub fn write_slice(&self, stream: &Stream, values: &[T]) -> Result<()> {
        if values.len() > self.len {
            return Err(Error::LengthMismatch { from: values.len(), to: self.len });
        }
        let storage = self.module.loaded().variable(self.index, stream.queue())?;
        let start = storage.span().slice::<T>(..values.len());
        start.copy_from_slice(stream, values)?;
        if values.len() == self.len && !T::SHAPE.has_unset_bytes {
            storage.has_unset_bytes.store(false, Ordering::Relaxed);
        }
        Ok(())
    }
}

impl<T> fmt::Debug for Variable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Variable")
            .field("symbol", &self.module.artifact().variables[self.index].symbol)
            .field("len", &self.len)
            .finish()
    }
}
