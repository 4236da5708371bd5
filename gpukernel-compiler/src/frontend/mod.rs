//! From a source file to an LLVM module with its kernels' signatures.

mod all_and;
mod catalogue;
pub(crate) mod cccl;
pub(crate) mod clang;
mod cleanup;
pub(crate) mod cuda;
mod debug_info;
pub(crate) mod import;
mod indices;
mod initialisers;
mod inlining;
mod instances;
mod kernels;
mod lexer;
#[expect(unsafe_code, reason = "it calls LLVM's C API")]
pub(crate) mod llvm;
mod llvm_ir;
mod llvm_types;
mod load;
mod opencl;
mod part;
mod preserve;
mod probes;
mod ptx_text;
mod repairs;
pub(crate) mod report;
mod selection;
pub(crate) mod source;
mod tolerance;
mod unit;
pub(crate) mod whole;

pub use clang::{Toolchain, toolchain};
pub(crate) use cleanup::clean_up;
pub(crate) use kernels::demangle;
pub use load::{load, respond};
pub(crate) use ptx_text::has_address;
pub(crate) use repairs::Reading;

use crate::ir::HEADER_PREFIX;
pub use unit::{KernelDecl, Unit, VariableDecl};
