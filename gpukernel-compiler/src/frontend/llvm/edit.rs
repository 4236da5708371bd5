//! Changes to a module. None frees a value, so every handle stays live.

use std::ptr::null_mut;

use inkwell::llvm_sys::LLVMAttributeFunctionIndex;
use inkwell::llvm_sys::LLVMLinkage::{
    LLVMInternalLinkage, LLVMLinkOnceODRLinkage, LLVMWeakODRLinkage,
};
use inkwell::llvm_sys::comdat::LLVMSetComdat;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::{LLVMMetadataReplaceAllUsesWith, LLVMTemporaryMDNode};
use inkwell::llvm_sys::prelude::{LLVMBuilderRef, LLVMValueRef};

use inkwell::module::Module;

use super::value::attribute_kind;
use super::{IntPredicate, Opcode, Val, ffi};

impl Val<'_> {
    pub fn set_operand(self, index: u32, value: Self) {
        assert!(self.is(LLVMIsAInstruction) && self.operand(index).ty() == value.ty());
        ffi!(LLVMSetOperand, self.0, index, value.0);
    }

    pub fn replace_uses(self, with: Self) {
        assert!(self.is(LLVMIsAInstruction) && self != with && self.ty() == with.ty());
        ffi!(LLVMReplaceAllUsesWith, self.0, with.0);
    }

    pub fn set_name(self, name: &str) {
        ffi!(LLVMSetValueName2, self.0, name.as_ptr().cast(), name.len());
    }

    /// If the linker may merge a function with others, has this module use its own all the same.
    /// Other modules still find the name.
    pub fn keep_own_copy(self, module: &Module<'_>) {
        assert!(self.is_function());
        let linkage = ffi!(LLVMGetLinkage, self.0);
        if !matches!(linkage, LLVMLinkOnceODRLinkage | LLVMWeakODRLinkage) {
            return;
        }
        let (name, visibility) = (self.name().into_owned(), ffi!(LLVMGetVisibility, self.0));
        self.set_name(&format!("{name}.own"));
        ffi!(LLVMSetLinkage, self.0, LLVMInternalLinkage);
        ffi!(LLVMSetComdat, self.0, null_mut());
        let (module, ty) = (module.as_mut_ptr(), ffi!(LLVMGlobalGetValueType, self.0));
        let alias = ffi!(LLVMAddAlias2, module, ty, 0, self.0, c"".as_ptr());
        ffi!(LLVMSetValueName2, alias, name.as_ptr().cast(), name.len());
        ffi!(LLVMSetLinkage, alias, LLVMWeakODRLinkage);
        ffi!(LLVMSetVisibility, alias, visibility);
    }

    /// Gives one of a module's constructors the first priority that is not the system's.
    pub fn construct_first(self, module: &Module<'_>) {
        let list = Val::globals(module).find(|it| it.name() == "llvm.global_ctors");
        let Some((list, entries)) = list.and_then(|it| Some((it, it.initializer()?))) else {
            return;
        };
        let entry_type = ffi!(LLVMTypeOf, entries.operand(0).0);
        let changed = entries.operands().map(|entry| {
            let mut fields: Vec<_> = entry.operands().map(|field| field.0).collect();
            if entry.operand(1) == self {
                let integer = ffi!(LLVMTypeOf, fields[0]);
                fields[0] = ffi!(LLVMConstInt, integer, 101, 0);
            }
            ffi!(LLVMConstNamedStruct, entry_type, fields.as_mut_ptr(), fields.len() as u32)
        });
        let mut changed: Vec<_> = changed.collect();
        let array = ffi!(LLVMConstArray2, entry_type, changed.as_mut_ptr(), changed.len() as u64);
        ffi!(LLVMSetInitializer, list.0, array);
    }

    /// Removes attributes from the result and the pointer parameters of a function or a call.
    pub fn remove_pointer_attributes(self, names: &[&str]) {
        let is_call = self.is(LLVMIsACallInst);
        let params: Vec<_> = match is_call {
            true => self.operands().take(self.operand_count() as usize - 1).collect(),
            false => self.params().collect(),
        };
        let pointers = (1..).zip(params).filter(|(_, param)| param.ty().address_space().is_some());
        for index in pointers.map(|(index, _)| index).chain([0]) {
            for kind in names.iter().map(|name| attribute_kind(name)) {
                match is_call {
                    true => ffi!(LLVMRemoveCallSiteEnumAttribute, self.0, index, kind),
                    false => ffi!(LLVMRemoveEnumAttributeAtIndex, self.0, index, kind),
                }
            }
        }
    }

    /// Gives a call of inline assembly another text and other constraints, as many as before.
    pub fn set_asm(self, text: &str, constraints: &str) {
        let old = self.callee().expect("a call has a callee");
        let (ty, volatile) =
            (ffi!(LLVMGetCalledFunctionType, self.0), old.asm_has_side_effects().into());
        let dialect = ffi!(LLVMGetInlineAsmDialect, old.0);
        let ([text, list], [len, list_len]) =
            ([text, constraints].map(|it| it.as_ptr().cast()), [text, constraints].map(str::len));
        let asm = ffi!(LLVMGetInlineAsm, ty, text, len, list, list_len, volatile, 0, dialect, 0);
        ffi!(LLVMSetOperand, self.0, self.operand_count() - 1, asm);
    }

    /// The zero of this integer's type.
    pub fn zero(self) -> Self {
        assert!(self.ty().int_bits().is_some());
        Self::new(ffi!(LLVMConstNull, LLVMTypeOf(self.0))).expect("LLVM makes a constant")
    }

    pub fn has_metadata(self, key: &str) -> bool {
        !ffi!(LLVMGetMetadata, self.0, self.metadata_kind(key)).is_null()
    }

    /// Gives a call an attribute that has no value. Returns whether it lacked it.
    pub fn add_call_attribute(self, name: &str) -> bool {
        assert!(self.is(LLVMIsACallInst));
        let context = ffi!(LLVMGetTypeContext, LLVMTypeOf(self.0));
        let (index, kind) = (LLVMAttributeFunctionIndex, attribute_kind(name));
        let lacked = ffi!(LLVMGetCallSiteEnumAttribute, self.0, index, kind).is_null();
        ffi!(LLVMAddCallSiteAttribute, self.0, index, LLVMCreateEnumAttribute(context, kind, 0));
        lacked
    }

    pub fn remove_call_attribute(self, name: &str) {
        assert!(self.is(LLVMIsACallInst));
        let (index, kind) = (LLVMAttributeFunctionIndex, attribute_kind(name));
        ffi!(LLVMRemoveCallSiteEnumAttribute, self.0, index, kind);
    }

    /// Makes `name` the one property of the loop that this branch repeats.
    pub fn set_loop_property(self, name: &str) {
        let (kind, context) =
            (self.metadata_kind("llvm.loop"), ffi!(LLVMGetTypeContext, LLVMTypeOf(self.0)));
        let mut words = [ffi!(LLVMMDStringInContext2, context, name.as_ptr().cast(), name.len())];
        // A loop's node starts with itself.
        let itself = ffi!(LLVMTemporaryMDNode, context, null_mut(), 0);
        let mut parts = [itself, ffi!(LLVMMDNodeInContext2, context, words.as_mut_ptr(), 1)];
        let node = ffi!(LLVMMDNodeInContext2, context, parts.as_mut_ptr(), 2);
        ffi!(LLVMMetadataReplaceAllUsesWith, itself, node);
        ffi!(LLVMSetMetadata, self.0, kind, LLVMMetadataAsValue(context, node));
    }

    /// Returns whether the instruction had it.
    pub fn remove_metadata(self, key: &str) -> bool {
        let had = self.has_metadata(key);
        if had {
            ffi!(LLVMSetMetadata, self.0, self.metadata_kind(key), null_mut());
        }
        had
    }

    /// Inserts `integer != 0` before this instruction.
    pub fn insert_is_nonzero(self, integer: Self) -> Self {
        assert!(integer.ty().int_bits().is_some());
        let zero = ffi!(LLVMConstNull, LLVMTypeOf(integer.0));
        let differs = IntPredicate::LLVMIntNE;
        self.insert(|at| ffi!(LLVMBuildICmp, at, differs, integer.0, zero, c"".as_ptr()))
    }

    /// Inserts, before this instruction, a conversion of a number to the instruction's type.
    pub fn insert_cast(self, opcode: Opcode, number: Self) -> Self {
        let (from, to) = (number.ty(), self.ty());
        assert!(match opcode {
            Opcode::LLVMFPToSI | Opcode::LLVMFPToUI => from.is_float() && to.int_bits().is_some(),
            Opcode::LLVMSIToFP => from.int_bits().is_some() && to.is_float(),
            Opcode::LLVMSExt => from.int_bits().is_some() && from.int_bits() <= to.int_bits(),
            _ => false,
        });
        let to = ffi!(LLVMTypeOf, self.0);
        self.insert(|at| ffi!(LLVMBuildCast, at, opcode, number.0, to, c"".as_ptr()))
    }

    /// Inserts a call before this instruction.
    pub fn insert_call(self, function: Self, arguments: &[Self]) -> Self {
        assert!(function.params().map(Self::ty).eq(arguments.iter().map(|it| it.ty())));
        let ty = ffi!(LLVMGlobalGetValueType, function.0);
        let mut args: Vec<_> = arguments.iter().map(|it| it.0).collect();
        let (args, count) = (args.as_mut_ptr(), args.len() as u32);
        self.insert(|at| ffi!(LLVMBuildCall2, at, ty, function.0, args, count, c"".as_ptr()))
    }

    /// Inserts, before this instruction, a local array that holds some 32-bit integers.
    pub fn insert_local(self, words: &[Self]) -> Self {
        assert!(words.iter().all(|word| word.ty().int_bits() == Some(32)));
        let ty = ffi!(LLVMArrayType2, LLVMTypeOf(words[0].0), words.len() as u64);
        let array = self.insert(|at| ffi!(LLVMBuildAlloca, at, ty, c"".as_ptr()));
        for (offset, word) in (0..).step_by(4).zip(words) {
            let address = self.insert_offset(array, offset);
            self.insert(|at| ffi!(LLVMBuildStore, at, word.0, address.0));
        }
        array
    }

    /// Inserts `pointer + bytes` before this instruction.
    pub fn insert_offset(self, pointer: Self, bytes: u64) -> Self {
        assert!(pointer.ty().address_space().is_some());
        let context = ffi!(LLVMGetTypeContext, LLVMTypeOf(self.0));
        let byte = ffi!(LLVMInt8TypeInContext, context);
        let mut index = [ffi!(LLVMConstInt, LLVMInt64TypeInContext(context), bytes, 0)];
        let index = index.as_mut_ptr();
        self.insert(|at| ffi!(LLVMBuildGEP2, at, byte, pointer.0, index, 1, c"".as_ptr()))
    }

    fn insert(self, build: impl FnOnce(LLVMBuilderRef) -> LLVMValueRef) -> Self {
        assert!(self.is(LLVMIsAInstruction) && self.opcode() != Some(Opcode::LLVMPHI));
        let builder = ffi!(LLVMCreateBuilderInContext, LLVMGetTypeContext(LLVMTypeOf(self.0)));
        ffi!(LLVMPositionBuilderBefore, builder, self.0);
        let built = build(builder);
        ffi!(LLVMDisposeBuilder, builder);
        Self::new(built).expect("LLVM builds a value")
    }
}
