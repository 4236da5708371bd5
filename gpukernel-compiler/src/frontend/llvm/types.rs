//! LLVM's types, and their sizes.

use std::marker::PhantomData;

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMTypeRef;
use inkwell::llvm_sys::target::*;
use inkwell::module::Module;

use super::{TypeKind, ffi};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type<'m>(LLVMTypeRef, PhantomData<&'m ()>);

impl Type<'_> {
    pub(super) fn new(raw: LLVMTypeRef) -> Self {
        assert!(!raw.is_null());
        Self(raw, PhantomData)
    }

    pub fn kind(self) -> TypeKind {
        ffi!(LLVMGetTypeKind, self.0)
    }

    pub fn int_bits(self) -> Option<u32> {
        (self.kind() == TypeKind::LLVMIntegerTypeKind).then(|| ffi!(LLVMGetIntTypeWidth, self.0))
    }

    /// The width of `float` or `double`.
    pub fn float_bits(self) -> Option<u32> {
        match self.kind() {
            TypeKind::LLVMFloatTypeKind => Some(32),
            TypeKind::LLVMDoubleTypeKind => Some(64),
            _ => None,
        }
    }

    pub fn is_float(self) -> bool {
        use TypeKind::*;
        matches!(
            self.kind(),
            LLVMHalfTypeKind
                | LLVMBFloatTypeKind
                | LLVMFloatTypeKind
                | LLVMDoubleTypeKind
                | LLVMFP128TypeKind
        )
    }

    pub fn address_space(self) -> Option<u32> {
        let is_pointer = self.kind() == TypeKind::LLVMPointerTypeKind;
        is_pointer.then(|| ffi!(LLVMGetPointerAddressSpace, self.0))
    }

    /// How many fields, elements or lanes it has; `None` for a scalar.
    pub fn count(self) -> Option<u64> {
        Some(match self.kind() {
            TypeKind::LLVMStructTypeKind => ffi!(LLVMCountStructElementTypes, self.0).into(),
            TypeKind::LLVMArrayTypeKind => ffi!(LLVMGetArrayLength2, self.0),
            TypeKind::LLVMVectorTypeKind => ffi!(LLVMGetVectorSize, self.0).into(),
            _ => return None,
        })
    }

    pub fn element(self, index: u64) -> Self {
        let count = self.count().expect("only an aggregate or a vector has elements");
        Self::new(if self.kind() == TypeKind::LLVMStructTypeKind {
            assert!(index < count);
            ffi!(LLVMStructGetTypeAtIndex, self.0, index as u32)
        } else {
            ffi!(LLVMGetElementType, self.0)
        })
    }

    /// A vector's lane type, or else the type itself.
    pub fn lane(self) -> Self {
        if self.kind() == TypeKind::LLVMVectorTypeKind { self.element(0) } else { self }
    }
}

#[derive(Clone, Copy)]
pub struct DataLayout<'m>(LLVMTargetDataRef, PhantomData<&'m ()>);

impl<'m> DataLayout<'m> {
    pub fn of(module: &'m Module<'_>) -> Self {
        Self(ffi!(LLVMGetModuleDataLayout, module.as_mut_ptr()), PhantomData)
    }

    /// The distance between two values of `ty` in an array; 0 for an incomplete type.
    pub fn size(self, ty: Type<'m>) -> u64 {
        match ffi!(LLVMTypeIsSized, ty.0) {
            0 => 0,
            _ => ffi!(LLVMABISizeOfType, self.0, ty.0),
        }
    }

    pub fn align(self, ty: Type<'m>) -> u32 {
        match ffi!(LLVMTypeIsSized, ty.0) {
            0 => 1,
            _ => ffi!(LLVMABIAlignmentOfType, self.0, ty.0),
        }
    }

    /// Where a field, element or lane starts.
    pub fn offset(self, ty: Type<'m>, index: u64) -> u64 {
        let element = ty.element(index);
        match ty.kind() {
            TypeKind::LLVMStructTypeKind => ffi!(LLVMOffsetOfElement, self.0, ty.0, index as u32),
            _ => index * self.size(element),
        }
    }
}
