//! A kernel chosen at run time.

use std::fmt;

use gpukernel_abi::{Signature, TypeKind};

use super::{Arg, Module};
use crate::api::{Device, Stream};
use crate::config::LaunchConfig;
use crate::error::{Error, Result};
use crate::launch::Lowering;

/// A kernel of a [`Module`], whose arguments are checked when it is launched. It displays as its
/// C++ declaration.
#[derive(Clone)]
pub struct Kernel {
    module: Module,
    index: usize,
    specialize: Vec<u32>,
}

impl Kernel {
    pub(super) fn new(module: Module, index: usize) -> Self {
        Self { module, index, specialize: Vec::new() }
    }

    fn compiled(&self) -> &gpukernel_abi::Kernel {
        &self.module.artifact().kernels[self.index]
    }

    fn signature(&self) -> &Signature {
        &self.compiled().signature
    }

    /// Its qualified C++ name, with any template arguments.
    pub fn name(&self) -> &str {
        &self.signature().name
    }

    /// Its linker symbol, which no other kernel of the module has.
    pub fn symbol(&self) -> &str {
        &self.signature().symbol
    }

    /// This kernel with the named scalar parameters made constants, which lets the driver unroll
    /// and fold. The first 32 sets of values each get a build in the background, without having to
    /// prove steady. Until it is there, or if it is slower, they run the general program.
    pub fn specialize(&self, parameters: &[&str]) -> Result<Self> {
        let (params, types) = (&self.signature().params, &self.module.artifact().types);
        let mut specialized = self.clone();
        for name in parameters {
            let index = (params.iter().position(|param| param.name == *name)).ok_or_else(|| {
                Error::NotFound(format!("kernel `{self}` has no parameter `{name}`"))
            })?;
            let ty = &types[params[index].ty];
            let is_compound = matches!(
                ty.kind,
                TypeKind::Pointer { .. }
                    | TypeKind::LocalPointer { .. }
                    | TypeKind::Handle(_)
                    | TypeKind::Array { .. }
                    | TypeKind::Struct { .. }
                    | TypeKind::Union { .. }
            );
            if is_compound || ty.size > 8 {
                return Err(Error::InvalidArgument(format!(
                    "parameter `{}` of kernel `{}` cannot be specialised: it is not a scalar of up \
                     to 8 bytes",
                    params[index],
                    self.name()
                )));
            }
            specialized.specialize.push(index as u32);
        }
        specialized.specialize.sort_unstable();
        specialized.specialize.dedup();
        Ok(specialized)
    }

    /// Has the device's driver build the kernel's general program, without a launch.
    pub fn build(&self, device: &Device) -> Result<()> {
        self.module.loaded().build(self.index, device.context, device.forced)
    }

    /// The lowering that a launch of this shape gets on the device. Where that depends on the
    /// device's waves, it builds the kernel.
    pub fn lowering(&self, device: &Device, config: LaunchConfig) -> Result<Lowering> {
        self.module.loaded().lowering(self.index, device.context, device.forced, &config)
    }

    /// For benchmarks: whether more launches like the latest on the device would bring no other build.
    #[doc(hidden)]
    pub fn is_settled(&self, device: &Device) -> Result<bool> {
        self.module.loaded().is_settled(self.index, device.context)
    }

    /// Enqueues the kernel. `args` are checked against its C++ parameters, as [`Arg`] says. A fault
    /// while it runs is reported by this thread's next synchronisation.
    ///
    /// # Safety
    ///
    /// With these arguments and this shape, the kernel stays within its buffers and has no data
    /// race. The artifact is trusted as native code is.
    pub unsafe fn launch(
        &self,
        stream: &Stream,
        config: LaunchConfig,
        args: &[Arg<'_>],
    ) -> Result<()> {
        let (types, plans) = (&self.module.artifact().types, self.module.plans(self.index));
        let launch = self.module.launch(self.index, stream, config, &self.specialize);
        // SAFETY: `args` borrows the memory, and the caller vouches for the kernel.
        unsafe { launch.run(|packer| plans.pack(types, self.compiled(), args, packer)) }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.signature().fmt(f)
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Kernel({self})")
    }
}
