//! Source locations and loop metadata.

use std::borrow::Cow;
use std::marker::PhantomData;

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::*;
use inkwell::llvm_sys::prelude::LLVMMetadataRef;

use super::{Val, bytes, ffi};

/// A `DILocation`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DebugLoc<'m>(LLVMMetadataRef, PhantomData<&'m ()>);

impl<'m> DebugLoc<'m> {
    fn new(raw: LLVMMetadataRef) -> Option<Self> {
        (!raw.is_null()).then_some(Self(raw, PhantomData))
    }

    pub fn line(self) -> u32 {
        ffi!(LLVMDILocationGetLine, self.0)
    }

    pub fn column(self) -> u32 {
        ffi!(LLVMDILocationGetColumn, self.0)
    }

    pub fn inlined_at(self) -> Option<Self> {
        Self::new(ffi!(LLVMDILocationGetInlinedAt, self.0))
    }

    pub fn file(self) -> Cow<'m, str> {
        let file = ffi!(LLVMDIScopeGetFile, LLVMDILocationGetScope(self.0));
        if file.is_null() {
            return Cow::default();
        }
        String::from_utf8_lossy(bytes(|len| ffi!(LLVMDIFileGetFilename, file, len)))
    }
}

impl<'m> Val<'m> {
    pub fn debug_loc(self) -> Option<DebugLoc<'m>> {
        assert!(self.is(LLVMIsAInstruction));
        DebugLoc::new(ffi!(LLVMInstructionGetDebugLoc, self.0))
    }

    /// The names of the properties that a branch gives its loop, such as `llvm.loop.unroll.enable`.
    pub fn loop_properties(self) -> Vec<Cow<'m, str>> {
        let kind = self.metadata_kind("llvm.loop");
        let node = Self::new(ffi!(LLVMGetMetadata, self.0, kind));
        let properties = node.into_iter().flat_map(Self::node_operands);
        let names = properties.filter_map(|property| property.node_operands().next());
        names
            .filter(|name| name.is(LLVMIsAMDString))
            .map(|name| String::from_utf8_lossy(bytes(|len| ffi!(LLVMGetMDString, name.0, len))))
            .collect()
    }

    /// The number under which this instruction would hold the metadata `key`.
    pub(super) fn metadata_kind(self, key: &str) -> u32 {
        assert!(self.is(LLVMIsAInstruction));
        let context = ffi!(LLVMGetTypeContext, LLVMTypeOf(self.0));
        ffi!(LLVMGetMDKindIDInContext, context, key.as_ptr().cast(), key.len() as u32)
    }

    fn node_operands(self) -> impl Iterator<Item = Self> {
        let count = if self.is(LLVMIsAMDNode) { ffi!(LLVMGetMDNodeNumOperands, self.0) } else { 0 };
        let mut operands = vec![std::ptr::null_mut(); count as usize];
        if count > 0 {
            ffi!(LLVMGetMDNodeOperands, self.0, operands.as_mut_ptr());
        }
        operands.into_iter().filter_map(Self::new)
    }
}
