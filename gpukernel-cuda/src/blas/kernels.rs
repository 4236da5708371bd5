//! The kernels of `kernels/blas`. A source is opened when one of its kernels is first launched.

use std::any::Any;
use std::ptr;
use std::sync::{Arc, OnceLock};

use gpukernel_rt::{LaunchConfig, kernel};
use smallvec::SmallVec;

use super::types::Type;
use crate::model::{Arguments, Module, Result, Stream, not_supported};

#[kernel(source = "kernels/blas/tiles.cu")]
mod tiles {}

#[kernel(source = "kernels/blas/tensor.cu")]
mod tensor {}

#[kernel(source = "kernels/blas/skinny.cu")]
mod skinny {}

#[kernel(source = "kernels/blas/panels.cu")]
mod panels {}

#[kernel(source = "kernels/blas/elements.cu")]
mod elements {}

#[kernel(source = "kernels/blas/vectors.cu")]
mod vectors {}

/// The threads of a block in `elements.cu` and `vectors.cu`.
pub(super) const THREADS: u32 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Tiles,
    Tensor,
    Skinny,
    Panels,
    Elements,
    Vectors,
}

impl Source {
    fn module(self) -> &'static Arc<Module> {
        static OPENED: [OnceLock<Arc<Module>>; 6] = [const { OnceLock::new() }; 6];
        OPENED[self as usize].get_or_init(|| {
            let module = match self {
                Self::Tiles => tiles::module(),
                Self::Tensor => tensor::module(),
                Self::Skinny => skinny::module(),
                Self::Panels => panels::module(),
                Self::Elements => elements::module(),
                Self::Vectors => vectors::module(),
            };
            Module::tuned(&module, &["a_walk", "b_walk", "columns"])
        })
    }

    /// Launches its kernel of this name, for this type if it has one for each.
    pub fn launch(
        self,
        stream: &Stream,
        (name, ty): (&str, Option<Type>),
        config: LaunchConfig,
        values: &[&dyn Any],
    ) -> Result<()> {
        let name = ty.map_or_else(|| name.into(), |ty| [name, ty.name()].join("_"));
        let function = self.module().function(&name)?;
        let sizes = values.iter().map(|value| size_of_val(*value));
        assert!(function.parameters().map(|(_, size)| size).eq(sizes), "{name}");
        let addresses: SmallVec<[_; 8]> =
            values.iter().map(|it| ptr::from_ref(*it).cast()).collect();
        stream.launch(&function, config, Arguments::Addresses(&addresses))
    }
}

pub(super) fn grid(blocks: u128, threads: u32) -> Result<LaunchConfig> {
    let blocks = i32::try_from(blocks).map_err(|_| not_supported("a result of that size"))?;
    Ok(LaunchConfig::new(blocks as u32, threads))
}

/// A thread for each of the product of these counts.
pub(super) fn for_each(counts: &[i32]) -> Result<LaunchConfig> {
    let threads: u128 = counts.iter().map(|&count| count as u128).product();
    grid(threads.div_ceil(THREADS.into()), THREADS)
}
