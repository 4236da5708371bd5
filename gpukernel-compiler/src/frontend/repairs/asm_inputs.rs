//! nvcc converts an `asm` input of class type to a scalar, where clang passes the object's bytes.

use inkwell::module::Module;

use crate::frontend::lexer::{self, Kind};
use crate::frontend::llvm::{Opcode, Val, ValueKind};
use crate::frontend::tolerance::hide;

const CONSTRAINTS: [&str; 6] = ["\"h\"", "\"r\"", "\"l\"", "\"f\"", "\"d\"", "\"n\""];

/// Stands for an input that is an object's bytes. The importer refuses a kernel that reaches it.
pub const CLASS_INPUT: &str = "__gk_class_input.i";

/// Marks the inputs that clang read from objects of class type, and removes the tags by which they
/// are known. Returns whether there was one, or an operand that clang left in memory.
pub fn refuse_classes(module: &Module<'_>) -> bool {
    let is_asm = |inst: &Val<'_>| {
        let callee = (inst.opcode() == Some(Opcode::LLVMCall)).then(|| inst.callee()).flatten();
        callee.is_some_and(|callee| callee.kind() == ValueKind::LLVMInlineAsmValueKind)
    };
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

/// Passes every input through the function of `include/gpukernel/asm_input.h`.
pub fn repair(bytes: &[u8]) -> Vec<u8> {
    let inputs = inputs(&super::ascii(bytes));
    let around = |(start, end)| [(start, " ::__gk::asm_input(("), (end, "))")];
    super::insert(bytes, inputs.into_iter().flat_map(around).collect())
}

/// Where each input's expression starts and ends. Only in an `asm` can `(` follow a string, so this
/// also finds the lists of operands that macros hold.
fn inputs(text: &str) -> Vec<(usize, usize)> {
    let (tokens, mut found) = (lexer::tokens(text), Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        if token.kind == Kind::Directive {
            let shift = token.start + 1;
            found.extend(inputs(&token.text[1..]).iter().map(|it| (shift + it.0, shift + it.1)));
        } else if CONSTRAINTS.contains(&token.text)
            && let Some(open) = tokens.get(index + 1).filter(|next| next.text == "(")
            && let Some(close) = lexer::closing(&tokens, index + 1)
        {
            found.push((open.start + 1, tokens[close].start));
        }
    }
    found
}
