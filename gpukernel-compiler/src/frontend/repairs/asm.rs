//! What is done to `asm` statements in the module, where the text could not show it.

use inkwell::module::Module;

use crate::frontend::llvm::{Opcode, Val, ValueKind};
use crate::frontend::tolerance::hide;

/// Stands for an input that is an object's bytes. The importer refuses a kernel that reaches it.
pub const CLASS_INPUT: &str = "__gk_class_input.i";

fn is_asm(inst: &Val<'_>) -> bool {
    let callee = (inst.opcode() == Some(Opcode::LLVMCall)).then(|| inst.callee()).flatten();
    callee.is_some_and(|callee| callee.kind() == ValueKind::LLVMInlineAsmValueKind)
}

/// nvcc converts an input of class type to a scalar, where clang passes the object's bytes.
///
/// Marks the inputs that clang read from objects of class type, and removes the tags by which they
/// are known. Returns whether there was one, or an operand that clang left in memory.
pub fn refuse_classes(module: &Module<'_>) -> bool {
    let code: Vec<_> = Val::functions(module).flat_map(Val::body).collect();
    let mut found = false;
    for call in code.iter().copied().filter(is_asm) {
        found |= call.callee().is_some_and(|asm| asm.asm_constraints().contains('*'));
        for (index, input) in (0..).zip(call.operands()) {
            if input.opcode() == Some(Opcode::LLVMLoad)
                && input.ty().int_bits().is_some()
                && !input.has_metadata("tbaa")
            {
                hide(module, call, index, CLASS_INPUT);
                found = true;
            }
        }
    }
    for inst in code {
        inst.remove_metadata("tbaa");
        inst.remove_metadata("tbaa.struct");
    }
    found
}

/// The constraint that stands for nvcc's `"C"`, with the string's address as an integer.
pub const STRING_CONSTRAINT: &str = "X";

/// Puts each such string into its statement's text. One that is no constant stays an operand, for
/// the importer to refuse.
pub fn paste_strings(module: &Module<'_>) {
    for call in Val::functions(module).flat_map(Val::body).filter(is_asm) {
        let asm = call.callee().expect("a call has a callee");
        let (mut text, list) = (asm.asm_text().into_owned(), asm.asm_constraints());
        let mut constraints: Vec<_> = list.split(',').collect();
        let outputs = constraints.iter().filter(|it| it.starts_with('=')).count();
        for (index, constraint) in constraints.iter_mut().enumerate().skip(outputs) {
            let operand = (index - outputs) as u32;
            if *constraint == STRING_CONSTRAINT
                && let Some(string) = string(call.operand(operand))
            {
                text = with_operand(&text, index, &string.replace('$', "$$"));
                *constraint = "n";
                call.set_operand(operand, call.operand(operand).zero());
            }
        }
        if constraints.join(",") != list {
            call.set_asm(&text, &constraints.join(","));
        }
    }
}

fn string(mut address: Val<'_>) -> Option<String> {
    while matches!(address.opcode(), Some(Opcode::LLVMPtrToInt | Opcode::LLVMAddrSpaceCast)) {
        address = address.operand(0);
    }
    let array = address.is_read_only().then(|| address.initializer())??;
    let bytes = (0..array.ty().count()?).map(|index| array.element(index)?.int_value());
    let bytes = bytes.take_while(|&byte| byte != Some(0)).map(|byte| Some(byte? as u8));
    String::from_utf8(bytes.collect::<Option<_>>()?).ok()
}

/// In LLVM's text, `$2` is an operand and `$$` a dollar sign.
fn with_operand(text: &str, index: usize, value: &str) -> String {
    let replace = |part: &str| {
        let mut pieces = part.split('$');
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |done, piece| {
            let rest = piece.trim_start_matches(|it: char| it.is_ascii_digit());
            match piece[..piece.len() - rest.len()].parse() == Ok(index) {
                true => done + value + rest,
                false => done + "$" + piece,
            }
        })
    };
    text.split("$$").map(replace).collect::<Vec<_>>().join("$$")
}
