//! Handles over LLVM's C API, for what inkwell lacks or is too slow at.
//!
//! The invariant of every handle: its pointer is not null, and belongs to a module that outlives
//! `'m` and frees no value meanwhile. LLVM does not check what kind of value or type a function is
//! given, so each method here asserts the kind first.

mod debug;
mod edit;
mod types;
mod value;

use std::ffi::c_char;

pub use debug::DebugLoc;
pub use inkwell::llvm_sys::{
    LLVMAtomicRMWBinOp as RmwOp, LLVMIntPredicate as IntPredicate, LLVMOpcode as Opcode,
    LLVMTypeKind as TypeKind, LLVMValueKind as ValueKind,
};
pub use types::{DataLayout, Type};
pub use value::Val;

/// Calls a C function on handles.
macro_rules! ffi {
    ($function:path, $($arg:expr),*) => {
        // SAFETY: by the module's invariant the handles are live, and the caller has asserted
        // that they are of the kind that the function takes.
        unsafe { $function($($arg),*) }
    };
}
use ffi;

/// The bytes that `get` returns together with their length.
fn bytes<'m, L: Default + TryInto<usize>>(get: impl FnOnce(*mut L) -> *const c_char) -> &'m [u8] {
    let mut len = L::default();
    let start = get(&raw mut len);
    match len.try_into() {
        // SAFETY: LLVM returned `len` bytes that live as long as their module.
        Ok(len) if !start.is_null() => unsafe { std::slice::from_raw_parts(start.cast(), len) },
        _ => &[],
    }
}
