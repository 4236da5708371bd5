//! What the front end hands to the translation.

use gpukernel_abi::{Signature, TypeId, Types};
use inkwell::module::Module;

use crate::ir::Handle;

/// An NVPTX module as its front end wrote it, with what its debug info or its types say.
pub struct Unit<'ctx> {
    /// Verified and not yet optimised. File names in its line tables are relative to the request's
    /// root where they lie under it, and start with `HEADER_PREFIX` for our own headers.
    pub module: Module<'ctx>,
    pub types: Types,
    /// The selected kernels. Each has one parameter for each of its LLVM function's, of the same
    /// size (for a `byval` pointer, of its pointee's).
    pub kernels: Vec<KernelDecl>,
    /// The `__device__` and `__constant__` variables at namespace scope.
    pub variables: Vec<VariableDecl>,
    /// Whether it should mean what nvcc makes of it, and not what LLVM's rules alone say.
    pub is_cuda: bool,
}

#[derive(Clone)]
pub struct KernelDecl {
    pub signature: Signature,
    /// From `__launch_bounds__`.
    pub max_threads: Option<u32>,
    /// For each parameter, by their offsets in it. It is empty without debug info.
    pub handles: Vec<Vec<Handle>>,
}

#[derive(Clone)]
pub struct VariableDecl {
    pub symbol: String,
    /// The qualified C++ name.
    pub name: String,
    pub ty: TypeId,
}
