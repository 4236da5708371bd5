//! Keeps LLVM from exploiting what C++ leaves undefined but working CUDA code relies on.
//!
//! - An unset variable or a null reference passed to a function would prove that the branch that
//!   left it so is never taken. So parameters promise nothing.
//! - The end of a function that should return a value would never be reached. It returns zero.
//! - A division would prove its divisor is not zero, and a shift by the width would fold to
//!   anything. Those operands are hidden until they become safe constants.
//! - A constant float that is out of range would convert to anything. It saturates.
//! - Only a `bool`'s lowest bit would count. Any set bit does.
//! - Accesses through `__restrict__` would move past barriers. A function that synchronises loses it.
//!
//! The rest is in [`FLAGS`], and in the `overflow` pass.

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::module::Module;
use inkwell::types::BasicTypeEnum;
use inkwell::values::{CallSiteValue, FunctionValue, InstructionOpcode, InstructionValue};
use rustc_hash::{FxHashMap, FxHashSet};

use super::llvm::{Opcode, Val, ValueKind};
use crate::ir::graph::components;

/// clang's part. A constant shift by the width or more is an error, because clang folds it to a
/// wrong value before anything here can see it.
pub const FLAGS: &str = "-Xclang -no-enable-noundef-analysis \
    -fno-strict-float-cast-overflow -Werror=shift-count-overflow";

/// These start the names of functions that give their argument, though LLVM cannot know.
const DIVISOR: &str = "__gk_divisor.i";
const AMOUNT: &str = "__gk_amount.i";
const PROMISES: [&str; 3] = ["nonnull", "dereferenceable", "dereferenceable_or_null"];

/// Runs before any of LLVM's passes has looked inside a function.
pub fn apply(module: &Module<'_>) {
    module.get_functions().for_each(add_missing_returns);
    for function in synchronising(module) {
        function.remove_pointer_attributes(&["noalias"]);
    }
    for function in Val::functions(module) {
        function.remove_pointer_attributes(&PROMISES);
        for inst in function.body() {
            use Opcode::*;
            match inst.opcode() {
                Some(LLVMCall) => inst.remove_pointer_attributes(&PROMISES),
                Some(LLVMLoad) => allow_any_value(inst),
                Some(LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem) => hide(module, inst, DIVISOR),
                Some(LLVMShl | LLVMLShr | LLVMAShr) => hide(module, inst, AMOUNT),
                _ => {}
            }
        }
    }
}

/// Lets LLVM fold the hidden operands that have become safe constants. Returns whether any has.
pub fn reveal_constants(module: &Module<'_>) -> bool {
    let number = |call: &Val<'_>| call.operand(0).int_value();
    let is_divisor = |call: &Val<'_>| number(call).is_some_and(|divisor| divisor != 0);
    let is_amount = |call: &Val<'_>| {
        number(call).zip(call.ty().int_bits()).is_some_and(|(by, bits)| by < bits.into())
    };
    let divisors = used_calls(module, DIVISOR).into_iter().filter(is_divisor);
    let safe: Vec<_> =
        divisors.chain(used_calls(module, AMOUNT).into_iter().filter(is_amount)).collect();
    safe.iter().for_each(|call| call.replace_uses(call.operand(0)));
    !safe.is_empty()
}

/// Restores the plain instructions. After it, LLVM may only remove dead code.
pub fn finish(module: &Module<'_>) {
    for call in [DIVISOR, AMOUNT].into_iter().flat_map(|name| used_calls(module, name)) {
        call.replace_uses(call.operand(0));
    }
    // At run time a NaN or a narrow result follows NVIDIA's hardware, as the plain forms do here.
    for (name, signed) in [("llvm.fptosi.sat.i", true), ("llvm.fptoui.sat.i", false)] {
        for call in used_calls(module, name) {
            call.replace_uses(call.insert_float_to_int(call.operand(0), signed));
        }
    }
}

fn used_calls<'m>(module: &'m Module<'_>, prefix: &str) -> Vec<Val<'m>> {
    let functions = Val::functions(module).filter(|function| function.name().starts_with(prefix));
    functions.flat_map(Val::users).filter(|call| call.users().next().is_some()).collect()
}

/// clang ends such a path with `unreachable`, as it does after a call that never returns. Those
/// that have no line are its own, and are never reached.
fn add_missing_returns(function: FunctionValue<'_>) {
    let kind = Attribute::get_named_enum_kind_id;
    let result = function.get_type().get_return_type();
    let fills_struct = function.count_params() > 0
        && function.get_enum_attribute(AttributeLoc::Param(0), kind("sret")).is_some();
    if result.is_none() && !fills_struct {
        return;
    }
    let never_returns = |before: InstructionValue<'_>| {
        let call = CallSiteValue::try_from(before).ok();
        call.and_then(|it| it.get_enum_attribute(AttributeLoc::Function, kind("noreturn")))
            .is_some()
    };
    let falls_off = |end: &InstructionValue<'_>| {
        end.get_opcode() == InstructionOpcode::Unreachable
            && end.get_debug_location().is_some()
            && !end.get_previous_instruction().is_some_and(never_returns)
    };
    let ends = function.get_basic_block_iter().filter_map(|block| block.get_terminator());
    for end in ends.filter(falls_off) {
        let builder = function.get_type().get_context().create_builder();
        builder.position_before(&end);
        let zero = result.map(BasicTypeEnum::const_zero);
        let built = builder.build_return(zero.as_ref().map(|zero| zero as _));
        built.expect("the builder has a position");
        end.erase_from_basic_block();
    }
}

fn allow_any_value(load: Val<'_>) {
    load.remove_metadata("nonnull");
    load.remove_metadata("noundef");
    if load.remove_metadata("range") {
        let to_bool = |user: &Val<'_>| {
            user.opcode() == Some(Opcode::LLVMTrunc) && user.ty().int_bits() == Some(1)
        };
        for bit in load.users().filter(to_bool).collect::<Vec<_>>() {
            bit.replace_uses(bit.insert_is_nonzero(load));
        }
    }
}

/// Hides the second operand of `inst`.
fn hide<'m>(module: &'m Module<'_>, inst: Val<'m>, prefix: &str) {
    let operand = inst.operand(1);
    if let Some(bits) = operand.ty().int_bits().filter(|_| !operand.is_constant()) {
        inst.set_operand(1, inst.insert_call(hider(module, prefix, bits), operand));
    }
}

fn hider<'m>(module: &'m Module<'_>, prefix: &str, bits: u32) -> Val<'m> {
    let name = &format!("{prefix}{bits}");
    if let Some(declared) = Val::function(module, name) {
        return declared;
    }
    let context = module.get_context();
    let ty = bits.try_into().ok().and_then(|bits| context.custom_width_int_type(bits).ok());
    let ty = ty.expect("LLVM already has an integer of this width");
    let function = module.add_function(name, ty.fn_type(&[ty.into()], false), None);
    // The value 0 makes the first `memory(none)`.
    for attribute in ["memory", "nounwind", "speculatable", "willreturn"] {
        let kind = Attribute::get_named_enum_kind_id(attribute);
        function.add_attribute(AttributeLoc::Function, context.create_enum_attribute(kind, 0));
    }
    Val::function(module, name).expect("it was just declared")
}

/// The functions that may run a barrier or a fence, themselves or in a call.
fn synchronising<'m>(module: &'m Module<'_>) -> FxHashSet<Val<'m>> {
    let functions: Vec<_> = Val::functions(module).collect();
    let calls: FxHashMap<_, Vec<_>> =
        functions.iter().map(|&each| (each, each.callees().collect())).collect();
    let defined = |caller| calls[&caller].iter().copied().filter(|it| it.is_function()).collect();
    let mut found = FxHashSet::default();
    for group in components(&functions, defined) {
        let synchronises = |callee: &Val<'m>| match callee.kind() {
            ValueKind::LLVMFunctionValueKind => {
                let name = callee.name();
                found.contains(callee)
                    || name.starts_with("llvm.nvvm.bar")
                    || name.starts_with("llvm.nvvm.membar")
            }
            ValueKind::LLVMInlineAsmValueKind => callee.asm_text().contains("bar"),
            _ => true,
        };
        if group.iter().flat_map(|member| &calls[member]).any(synchronises) {
            found.extend(group);
        }
    }
    found
}
