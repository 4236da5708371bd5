//! Keeps LLVM from exploiting what C++ leaves undefined but working CUDA code relies on.
//!
//! - An unset variable or a null reference passed to a function would prove that the branch that
//!   left it so is never taken. So parameters promise nothing.
//! - The end of a function that should return a value would never be reached. It returns zero.
//! - A division would prove its divisor is not zero, and a shift by the width would fold to
//!   anything. Those operands are hidden until they become safe constants.
//! - A constant float that is out of range would convert to anything. It is hidden too, and gives
//!   what it would at run time.
//! - Only a `bool`'s lowest bit would count. Any set bit does, and as a number it is its byte.
//! - Accesses through `__restrict__` would move past barriers. A function that synchronises loses it.
//!
//! The rest is in [`FLAGS`], and in the `overflow` pass.

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::module::Module;
use inkwell::types::{BasicType, BasicTypeEnum};
use inkwell::values::{CallSiteValue, FunctionValue, InstructionOpcode, InstructionValue};
use rustc_hash::{FxHashMap, FxHashSet};

use super::llvm::{Opcode, Type, Val, ValueKind};
use crate::ir::graph::components;

/// clang's part. A constant shift by the width or more is an error, because clang folds it to a
/// wrong value before anything here can see it.
pub const FLAGS: &str = "-Xclang -no-enable-noundef-analysis \
    -fno-strict-float-cast-overflow -Werror=shift-count-overflow";

/// These start the names of functions that give their argument, though LLVM cannot know.
const DIVISOR: &str = "__gk_divisor.i";
const AMOUNT: &str = "__gk_amount.i";
const CONVERTED: &str = "__gk_converted.f";
const PROMISES: [&str; 3] = ["nonnull", "dereferenceable", "dereferenceable_or_null"];

/// The intrinsics by which clang converts floats to integers, each with its plain instruction.
const CONVERSIONS: [(&str, Opcode); 2] =
    [("llvm.fptosi.sat.i", Opcode::LLVMFPToSI), ("llvm.fptoui.sat.i", Opcode::LLVMFPToUI)];

/// Runs before any of LLVM's passes has looked inside a function.
pub fn apply(module: &Module<'_>) {
    module.get_functions().for_each(add_missing_returns);
    for function in synchronising(module) {
        function.remove_pointer_attributes(&["noalias"]);
    }
    for (call, opcode) in conversions(module) {
        // LLVM saturates as the hardware does only from `float` to 32 bits.
        let bits = [call.operand(0).ty().float_bits(), call.ty().int_bits()];
        if bits != [Some(32); 2] && !is_in_range(call.operand(0), call, opcode) {
            hide(module, call, 0, CONVERTED);
        }
    }
    for function in Val::functions(module) {
        function.remove_pointer_attributes(&PROMISES);
        for inst in function.body() {
            use Opcode::*;
            match inst.opcode() {
                Some(LLVMCall) => inst.remove_pointer_attributes(&PROMISES),
                Some(LLVMLoad) => allow_any_value(inst),
                Some(LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem) => {
                    hide_variable(module, inst, DIVISOR)
                }
                Some(LLVMShl | LLVMLShr | LLVMAShr) => hide_variable(module, inst, AMOUNT),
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
    let mut revealed = !safe.is_empty();
    for (call, opcode) in conversions(module) {
        let hidden = call.operand(0);
        let callee = (hidden.opcode() == Some(Opcode::LLVMCall)).then(|| hidden.callee()).flatten();
        if callee.is_some_and(|callee| callee.name().starts_with(CONVERTED))
            && is_in_range(hidden.operand(0), call, opcode)
        {
            call.set_operand(0, hidden.operand(0));
            revealed = true;
        }
    }
    revealed
}

/// Restores the plain instructions. After it, LLVM may only remove dead code.
pub fn finish(module: &Module<'_>) {
    // The plain forms give what NVIDIA's hardware does. LLVM would fold them as it built them, were
    // their operands not still hidden.
    for (call, opcode) in conversions(module) {
        call.replace_uses(call.insert_cast(opcode, call.operand(0)));
    }
    for call in [DIVISOR, AMOUNT, CONVERTED].into_iter().flat_map(|name| used_calls(module, name)) {
        call.replace_uses(call.operand(0));
    }
}

fn conversions<'m>(module: &'m Module<'_>) -> Vec<(Val<'m>, Opcode)> {
    let calls = |(name, opcode)| used_calls(module, name).into_iter().map(move |it| (it, opcode));
    CONVERSIONS.into_iter().flat_map(calls).collect()
}

/// Whether `float` is a constant that the result of `conversion` can hold.
fn is_in_range(float: Val<'_>, conversion: Val<'_>, opcode: Opcode) -> bool {
    let values = 2f64.powi(conversion.ty().int_bits().unwrap_or(0) as i32);
    let range =
        if opcode == Opcode::LLVMFPToSI { -values / 2.0..values / 2.0 } else { 0.0..values };
    float.float_value().is_some_and(|value| range.contains(&value.trunc()))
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
            for number in bit.users().collect::<Vec<_>>() {
                let from_byte = match number.opcode() {
                    Some(Opcode::LLVMZExt) => Opcode::LLVMSExt,
                    Some(Opcode::LLVMUIToFP) => Opcode::LLVMSIToFP,
                    _ => continue,
                };
                if number.ty().int_bits().is_none_or(|bits| bits >= 8) {
                    number.replace_uses(number.insert_cast(from_byte, load));
                }
            }
            bit.replace_uses(bit.insert_is_nonzero(load));
        }
    }
}

/// Hides the second operand of `inst`, unless it is a constant.
fn hide_variable<'m>(module: &'m Module<'_>, inst: Val<'m>, prefix: &str) {
    if !inst.operand(1).is_constant() {
        hide(module, inst, 1, prefix);
    }
}

/// Passes an operand, if it is a number, through a function without a body. Its name is `prefix`
/// and the number's width.
pub fn hide<'m>(module: &'m Module<'_>, inst: Val<'m>, index: u32, prefix: &str) {
    let operand = inst.operand(index);
    if let Some(hider) = hider(module, prefix, operand.ty()) {
        inst.set_operand(index, inst.insert_call(hider, &[operand]));
    }
}

fn hider<'m>(module: &'m Module<'_>, prefix: &str, number: Type<'m>) -> Option<Val<'m>> {
    let bits = number.int_bits().or(number.float_bits())?;
    let name = &format!("{prefix}{bits}");
    if let Some(declared) = Val::function(module, name) {
        return Some(declared);
    }
    let context = module.get_context();
    let ty: BasicTypeEnum<'_> = match number.float_bits() {
        Some(32) => context.f32_type().into(),
        Some(_) => context.f64_type().into(),
        None => context.custom_width_int_type(bits.try_into().ok()?).ok()?.into(),
    };
    let function = module.add_function(name, ty.fn_type(&[ty.into()], false), None);
    // The value 0 makes the first `memory(none)`.
    for attribute in ["memory", "nounwind", "speculatable", "willreturn"] {
        let kind = Attribute::get_named_enum_kind_id(attribute);
        function.add_attribute(AttributeLoc::Function, context.create_enum_attribute(kind, 0));
    }
    Val::function(module, name)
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
                    || name == "__gk_grid_sync"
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
