//! LLVM's values: functions, blocks, instructions and constants.

use std::borrow::Cow;
use std::iter::successors;
use std::marker::PhantomData;

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMValueRef;
use inkwell::module::Module;
use inkwell::values::AsValueRef;

use super::{IntPredicate, Opcode, RmwOp, Type, ValueKind, bytes, ffi};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Val<'m>(pub(super) LLVMValueRef, PhantomData<&'m ()>);

type Getter = unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef;

/// Declares getters: the kinds of value that each takes, and the C function behind it.
macro_rules! getters {
    ($($(#[$doc:meta])* $name:ident: $($kind:ident)|+ => $function:ident -> $result:ty;)*) => {$(
        $(#[$doc])*
        pub fn $name(self) -> $result {
            assert!($(self.is($kind))||+);
            ffi!($function, self.0).convert()
        }
    )*};
}

pub(super) fn attribute_kind(name: &str) -> u32 {
    inkwell::attributes::Attribute::get_named_enum_kind_id(name)
}

trait Convert<T> {
    fn convert(self) -> T;
}

impl<T> Convert<T> for T {
    fn convert(self) -> T {
        self
    }
}

impl Convert<bool> for i32 {
    fn convert(self) -> bool {
        self != 0
    }
}

impl<'m> Convert<Type<'m>> for inkwell::llvm_sys::prelude::LLVMTypeRef {
    fn convert(self) -> Type<'m> {
        Type::new(self)
    }
}

impl<'m> Convert<Option<Val<'m>>> for LLVMValueRef {
    fn convert(self) -> Option<Val<'m>> {
        Val::new(self)
    }
}

impl<'m> Val<'m> {
    pub(super) fn new(raw: LLVMValueRef) -> Option<Self> {
        (!raw.is_null()).then_some(Self(raw, PhantomData))
    }

    pub fn functions(module: &'m Module<'_>) -> impl Iterator<Item = Self> {
        module.get_functions().filter_map(|function| Self::new(function.as_value_ref()))
    }

    pub fn function(module: &'m Module<'_>, name: &str) -> Option<Self> {
        Self::new(module.get_function(name)?.as_value_ref())
    }

    pub fn globals(module: &'m Module<'_>) -> impl Iterator<Item = Self> {
        module.get_globals().filter_map(|global| Self::new(global.as_value_ref()))
    }

    pub fn aliases(module: &'m Module<'_>) -> impl Iterator<Item = Self> {
        let first = Self::new(ffi!(LLVMGetFirstGlobalAlias, module.as_mut_ptr()));
        successors(first, |alias| Self::new(ffi!(LLVMGetNextGlobalAlias, alias.0)))
    }

    pub(super) fn is(self, kind: Getter) -> bool {
        !ffi!(kind, self.0).is_null()
    }

    getters! {
        alignment: LLVMIsAAllocaInst | LLVMIsALoadInst | LLVMIsAStoreInst | LLVMIsAGlobalVariable
            => LLVMGetAlignment -> u32;
        is_volatile: LLVMIsALoadInst | LLVMIsAStoreInst => LLVMGetVolatile -> bool;
        ordering: LLVMIsALoadInst | LLVMIsAStoreInst | LLVMIsAAtomicRMWInst
            => LLVMGetOrdering -> inkwell::llvm_sys::LLVMAtomicOrdering;
        success_ordering: LLVMIsAAtomicCmpXchgInst
            => LLVMGetCmpXchgSuccessOrdering -> inkwell::llvm_sys::LLVMAtomicOrdering;
        rmw_op: LLVMIsAAtomicRMWInst => LLVMGetAtomicRMWBinOp -> RmwOp;
        allocated_type: LLVMIsAAllocaInst => LLVMGetAllocatedType -> Type<'m>;
        int_predicate: LLVMIsAICmpInst => LLVMGetICmpPredicate -> IntPredicate;
        float_predicate: LLVMIsAFCmpInst => LLVMGetFCmpPredicate -> inkwell::llvm_sys::LLVMRealPredicate;
        callee: LLVMIsACallInst => LLVMGetCalledValue -> Option<Self>;
        called_type: LLVMIsACallInst => LLVMGetCalledFunctionType -> Type<'m>;
        is_declaration: LLVMIsAGlobalValue => LLVMIsDeclaration -> bool;
        /// The type of what a global variable or a function names.
        value_type: LLVMIsAGlobalValue => LLVMGlobalGetValueType -> Type<'m>;
        initializer: LLVMIsAGlobalVariable => LLVMGetInitializer -> Option<Self>;
        asm_has_side_effects: LLVMIsAInlineAsm => LLVMGetInlineAsmHasSideEffects -> bool;
    }

    pub fn kind(self) -> ValueKind {
        ffi!(LLVMGetValueKind, self.0)
    }

    pub fn ty(self) -> Type<'m> {
        Type::new(ffi!(LLVMTypeOf, self.0))
    }

    pub fn name(self) -> Cow<'m, str> {
        String::from_utf8_lossy(bytes(|len| ffi!(LLVMGetValueName2, self.0, len)))
    }

    /// The value as LLVM prints it.
    pub fn print(self) -> String {
        let raw = ffi!(LLVMPrintValueToString, self.0);
        let text = ffi!(std::ffi::CStr::from_ptr, raw).to_string_lossy().into_owned();
        ffi!(LLVMDisposeMessage, raw);
        text
    }

    pub fn is_constant(self) -> bool {
        self.is(LLVMIsAConstant)
    }

    pub fn is_function(self) -> bool {
        self.is(LLVMIsAFunction)
    }

    /// Whether it is a variable that is never written.
    pub fn is_read_only(self) -> bool {
        self.is(LLVMIsAGlobalVariable) && ffi!(LLVMIsGlobalConstant, self.0) != 0
    }

    /// The function that an instruction is in.
    pub fn parent_function(self) -> Option<Self> {
        let block = self.is(LLVMIsAInstruction).then(|| ffi!(LLVMGetInstructionParent, self.0))?;
        Self::new(ffi!(LLVMGetBasicBlockParent, block))
    }

    /// Whether it is a variable in the section that `__managed__` stands for.
    pub fn is_managed(self) -> bool {
        assert!(self.is(LLVMIsAGlobalVariable));
        let section = ffi!(LLVMGetSection, self.0);
        !section.is_null() && ffi!(std::ffi::CStr::from_ptr, section) == c"gk.managed"
    }

    /// Whether it is constant data whose address means nothing, such as a string literal.
    pub fn is_anonymous_constant(self) -> bool {
        self.is(LLVMIsAGlobalVariable)
            && ffi!(LLVMIsGlobalConstant, self.0) != 0
            && ffi!(LLVMGetUnnamedAddress, self.0)
                == inkwell::llvm_sys::LLVMUnnamedAddr::LLVMGlobalUnnamedAddr
    }

    /// The operation of an instruction or a constant expression.
    pub fn opcode(self) -> Option<Opcode> {
        match self.kind() {
            ValueKind::LLVMInstructionValueKind => Some(ffi!(LLVMGetInstructionOpcode, self.0)),
            ValueKind::LLVMConstantExprValueKind => Some(ffi!(LLVMGetConstOpcode, self.0)),
            _ => None,
        }
    }

    pub fn operand_count(self) -> u32 {
        if self.is(LLVMIsAUser) { ffi!(LLVMGetNumOperands, self.0) as u32 } else { 0 }
    }

    pub fn operand(self, index: u32) -> Self {
        assert!(index < self.operand_count());
        Self::new(ffi!(LLVMGetOperand, self.0, index)).expect("an operand")
    }

    pub fn operands(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        (0..self.operand_count()).map(move |index| self.operand(index))
    }

    pub fn users(self) -> impl Iterator<Item = Self> {
        let first = Some(ffi!(LLVMGetFirstUse, self.0)).filter(|raw| !raw.is_null());
        successors(first, |&raw| Some(ffi!(LLVMGetNextUse, raw)).filter(|raw| !raw.is_null()))
            .filter_map(|raw| Self::new(ffi!(LLVMGetUser, raw)))
    }

    pub fn has_no_signed_wrap(self) -> bool {
        let can =
            matches!(self.opcode(), Some(Opcode::LLVMAdd | Opcode::LLVMSub | Opcode::LLVMMul));
        can && self.is(LLVMIsAInstruction) && ffi!(LLVMGetNSW, self.0) != 0
    }

    pub fn allows_contraction(self) -> bool {
        self.is(LLVMIsAInstruction)
            && ffi!(LLVMCanValueUseFastMathFlags, self.0) != 0
            && ffi!(LLVMGetFastMathFlags, self.0) & inkwell::llvm_sys::LLVMFastMathAllowContract
                != 0
    }

    pub fn gep_source_type(self) -> Type<'m> {
        assert!(self.opcode() == Some(Opcode::LLVMGetElementPtr));
        Type::new(ffi!(LLVMGetGEPSourceElementType, self.0))
    }

    /// The indices of an `extractvalue` or `insertvalue`.
    pub fn indices(self) -> Vec<u32> {
        assert!(self.is(LLVMIsAExtractValueInst) || self.is(LLVMIsAInsertValueInst));
        let (start, count) = (ffi!(LLVMGetIndices, self.0), ffi!(LLVMGetNumIndices, self.0));
        ffi!(std::slice::from_raw_parts, start, count as usize).to_vec()
    }

    /// The lanes that a `shufflevector` picks; `None` for one that does not matter.
    pub fn shuffle_mask(self) -> Vec<Option<usize>> {
        assert!(self.is(LLVMIsAShuffleVectorInst));
        let lanes = 0..ffi!(LLVMGetNumMaskElements, self.0);
        lanes.map(|lane| ffi!(LLVMGetMaskValue, self.0, lane).try_into().ok()).collect()
    }

    /// What a phi gives when it is reached from `block`.
    pub fn incoming_from(self, block: Self) -> Option<Self> {
        assert!(self.is(LLVMIsAPHINode));
        let source = |index| ffi!(LLVMBasicBlockAsValue, LLVMGetIncomingBlock(self.0, index));
        let index = (0..self.operand_count()).find(|&index| source(index) == block.0)?;
        Some(self.operand(index))
    }

    pub fn params(self) -> impl Iterator<Item = Self> {
        assert!(self.is_function());
        successors(Self::new(ffi!(LLVMGetFirstParam, self.0)), |param| {
            Self::new(ffi!(LLVMGetNextParam, param.0))
        })
    }

    /// The type that a function's parameter passes by value through a pointer, and its alignment.
    pub fn by_value(self, param: u32) -> Option<(Type<'m>, u32)> {
        assert!(self.is_function());
        let attribute = |name: &str| {
            let raw = ffi!(LLVMGetEnumAttributeAtIndex, self.0, param + 1, attribute_kind(name));
            (!raw.is_null()).then_some(raw)
        };
        let by_value = attribute("byval")?;
        let align = attribute("align").map_or(1, |raw| ffi!(LLVMGetEnumAttributeValue, raw));
        Some((Type::new(ffi!(LLVMGetTypeAttributeValue, by_value)), align as u32))
    }

    /// The alignment that a call states for a pointer argument.
    pub fn argument_alignment(self, index: u32) -> u32 {
        assert!(self.is(LLVMIsACallInst));
        let raw = ffi!(LLVMGetCallSiteEnumAttribute, self.0, index + 1, attribute_kind("align"));
        if raw.is_null() { 1 } else { ffi!(LLVMGetEnumAttributeValue, raw) as u32 }
    }

    pub fn blocks(self) -> impl Iterator<Item = Self> {
        assert!(self.is_function());
        let first = Some(ffi!(LLVMGetFirstBasicBlock, self.0)).filter(|raw| !raw.is_null());
        successors(first, |&raw| {
            Some(ffi!(LLVMGetNextBasicBlock, raw)).filter(|raw| !raw.is_null())
        })
        .filter_map(|raw| Self::new(ffi!(LLVMBasicBlockAsValue, raw)))
    }

    pub fn instructions(self) -> impl Iterator<Item = Self> {
        assert!(self.is(LLVMIsABasicBlock));
        let first = ffi!(LLVMGetFirstInstruction, LLVMValueAsBasicBlock(self.0));
        successors(Self::new(first), |inst| Self::new(ffi!(LLVMGetNextInstruction, inst.0)))
    }

    /// Every instruction of a function.
    pub fn body(self) -> impl Iterator<Item = Self> {
        self.blocks().flat_map(Self::instructions)
    }

    /// What each call in a function calls: a function, inline assembly or a pointer.
    pub fn callees(self) -> impl Iterator<Item = Self> {
        self.calls().map(|(_, callee)| callee)
    }

    /// Each call in a function, with what it calls.
    pub fn calls(self) -> impl Iterator<Item = (Self, Self)> {
        let calls = self.body().filter(|inst| inst.opcode() == Some(Opcode::LLVMCall));
        calls.filter_map(|call| Some((call, call.callee()?)))
    }

    /// The blocks that a block's terminator leads to; for a switch, the default comes first.
    pub fn successors(self) -> impl DoubleEndedIterator<Item = Self> {
        assert!(self.is(LLVMIsABasicBlock));
        let last = ffi!(LLVMGetBasicBlockTerminator, LLVMValueAsBasicBlock(self.0));
        let last = Self::new(last).expect("a verified block has a terminator");
        (0..ffi!(LLVMGetNumSuccessors, last.0)).filter_map(move |index| {
            Self::new(ffi!(LLVMBasicBlockAsValue, LLVMGetSuccessor(last.0, index)))
        })
    }

    /// The constant that leads a switch to its successor `index`, counted from 1.
    pub fn switch_case(self, index: u32) -> Self {
        assert!(self.is(LLVMIsASwitchInst));
        #[cfg(not(feature = "llvm22"))]
        return self.operand(2 * index);
        #[cfg(feature = "llvm22")]
        {
            assert!((1..ffi!(LLVMGetNumSuccessors, self.0)).contains(&index));
            Self::new(ffi!(LLVMGetSwitchCaseValue, self.0, index)).expect("a case")
        }
    }

    /// The value of an integer constant of at most 64 bits.
    pub fn int_value(self) -> Option<u64> {
        let fits = self.is(LLVMIsAConstantInt) && self.ty().int_bits()? <= 64;
        fits.then(|| ffi!(LLVMConstIntGetZExtValue, self.0))
    }

    /// The value of a float constant, as the nearest `double`.
    pub fn float_value(self) -> Option<f64> {
        self.is(LLVMIsAConstantFP).then(|| ffi!(LLVMConstRealGetDouble, self.0, &mut 0))
    }

    /// The bits of a float constant of at most 64 bits.
    pub fn float_bits(self, bits: u32) -> Option<u64> {
        assert!(self.is(LLVMIsAConstantFP));
        let context = ffi!(LLVMGetTypeContext, LLVMTypeOf(self.0));
        let int = ffi!(LLVMIntTypeInContext, context, bits);
        Self::new(ffi!(LLVMConstBitCast, self.0, int))?.int_value()
    }

    /// A field, element or lane of a constant.
    pub fn element(self, index: u64) -> Option<Self> {
        assert!(self.is_constant());
        Self::new(ffi!(LLVMGetAggregateElement, self.0, index as u32))
    }

    pub fn asm_text(self) -> Cow<'m, str> {
        assert!(self.is(LLVMIsAInlineAsm));
        String::from_utf8_lossy(bytes(|len| ffi!(LLVMGetInlineAsmAsmString, self.0, len)))
    }

    pub fn asm_constraints(self) -> Cow<'m, str> {
        assert!(self.is(LLVMIsAInlineAsm));
        String::from_utf8_lossy(bytes(|len| ffi!(LLVMGetInlineAsmConstraintString, self.0, len)))
    }
}
