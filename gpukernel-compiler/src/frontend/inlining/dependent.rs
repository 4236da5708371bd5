//! Finds the functions that cannot be translated apart from their callers.
//!
//! - One may need a constant argument: for an immediate operand of inline PTX, for the size of an
//!   array, or to drop the branch with something that we refuse.
//! - One may take PTX's carry flag from its caller, or leave it to one. No call preserves that.
//! - One may share a register or a scope of inline PTX with its caller.

use inkwell::module::Module;
use rustc_hash::{FxHashMap, FxHashSet};

use super::survey::is_defined;
use crate::frontend::llvm::{Opcode, Val, ValueKind};
use crate::frontend::ptx_text::Links;
use crate::frontend::repairs::CLASS_INPUT;
use crate::ir::SIZE_LIMIT;

/// How the names of the undefined functions start that any function may call.
const PROVIDED: [&str; 5] = ["llvm.", "gk.cl.", "__gk_", "__assert", "__cxa_"];
const CARRY_READERS: [&str; 3] = ["addc.", "subc.", "madc."];

/// Asks LLVM to inline the calls of such functions. Returns whether there were any.
pub fn mark_dependent_calls(
    module: &Module<'_>,
    recursive: &FxHashSet<String>,
    links: &Links,
) -> bool {
    let functions: Vec<_> = Val::functions(module).filter(|&it| is_defined(it)).collect();
    let is_called = |function: &Val<'_>| function.users().next().is_some();
    if !functions.iter().any(is_called) {
        return false;
    }
    let mut dependent = FxHashSet::from_iter(links.incomplete(module));
    for &function in &functions {
        dependent.extend(carry_sources(function));
        if function.body().any(needs_constants) {
            dependent.insert(function);
        }
    }
    dependent.retain(|function| !recursive.contains(&*function.name()));
    let sizes: FxHashMap<_, _> = dependent.iter().map(|&it| (it, it.body().count())).collect();
    let mut marked = false;
    for caller in functions {
        let mut size = caller.body().count();
        for (call, callee) in caller.calls() {
            if let Some(more) = sizes.get(&callee).filter(|&more| size + more <= SIZE_LIMIT) {
                size += more;
                marked |= call.add_call_attribute("alwaysinline");
            }
        }
    }
    marked
}

fn needs_constants(inst: Val<'_>) -> bool {
    let callee = match inst.opcode() {
        Some(Opcode::LLVMAlloca) => return !inst.operand(0).is_constant(),
        Some(Opcode::LLVMCall) => inst.callee(),
        _ => None,
    };
    callee.is_some_and(|callee| {
        if callee.kind() == ValueKind::LLVMInlineAsmValueKind {
            let list = callee.asm_constraints();
            let inputs = list.split(',').filter(|it| !it.starts_with(['=', '~']));
            let mut operands = inputs.zip(inst.operands());
            return operands.any(|(kind, it)| matches!(kind, "n" | "i") && !it.is_constant());
        }
        let name = callee.name();
        let name = name.trim_start_matches('\u{1}');
        let is_provided = PROVIDED.iter().any(|start| name.starts_with(start));
        callee.is_function()
            && callee.is_declaration()
            && (!is_provided || name == "__gk_unsupported" || name.starts_with(CLASS_INPUT))
    })
}

/// Where the carry flag was last set.
#[derive(Clone, Copy)]
enum Carry<'m> {
    Here,
    In(Val<'m>),
}

/// The functions whose flag `function` may read: those that it calls, and itself for its caller's.
fn carry_sources(function: Val<'_>) -> Vec<Val<'_>> {
    let (mut sources, mut open) = (Vec::new(), Vec::new());
    let mut at_end = FxHashMap::default();
    let mut predecessors = FxHashMap::<_, Vec<_>>::default();
    for block in function.blocks() {
        let mut carry = None;
        let calls = block.instructions().filter(|inst| inst.opcode() == Some(Opcode::LLVMCall));
        for callee in calls.filter_map(Val::callee) {
            if is_defined(callee) {
                carry = Some(Carry::In(callee));
            } else if callee.kind() == ValueKind::LLVMInlineAsmValueKind {
                for statement in callee.asm_text().split(';') {
                    match carry {
                        _ if !CARRY_READERS.iter().any(|it| statement.contains(it)) => {}
                        None => open.push(block),
                        Some(Carry::In(source)) => sources.push(source),
                        Some(Carry::Here) => {}
                    }
                    carry = statement.contains(".cc").then_some(Carry::Here).or(carry);
                }
            }
        }
        at_end.insert(block, carry);
        block.successors().for_each(|next| predecessors.entry(next).or_default().push(block));
    }
    let mut seen = FxHashSet::default();
    while let Some(block) = open.pop() {
        let Some(before) = predecessors.get(&block) else {
            sources.push(function);
            continue;
        };
        for &block in before.iter().filter(|&&block| seen.insert(block)) {
            match at_end[&block] {
                None => open.push(block),
                Some(Carry::In(source)) => sources.push(source),
                Some(Carry::Here) => {}
            }
        }
    }
    sources
}
