//! Which `asm` statements of a module share registers or scopes, for LLVM's part of the work.

use inkwell::module::Module;
use rustc_hash::FxHashSet;

use super::spans::Reach;
use super::{Item, declared_names, items, text_of, words};
use crate::frontend::llvm::{Opcode, Val, ValueKind};

pub struct Links {
    /// The registers that some statement declares for others.
    names: FxHashSet<String>,
}

/// A function's `asm` statements, each with its text.
pub fn statements(function: Val<'_>) -> impl Iterator<Item = (Val<'_>, String)> {
    let calls = function.body().filter(|inst| inst.opcode() == Some(Opcode::LLVMCall));
    calls.filter_map(|call| {
        let asm = call.callee().filter(|it| it.kind() == ValueKind::LLVMInlineAsmValueKind)?;
        Some((call, text_of(asm)))
    })
}

impl Links {
    pub fn new(module: &Module<'_>) -> Self {
        let all = Val::functions(module).flat_map(statements);
        let declaring = all.filter(|(_, text)| text.contains(".reg"));
        Self { names: declaring.flat_map(|(_, text)| Reach::of(&text).declares).collect() }
    }

    /// The shared registers that a statement names and does not declare.
    fn borrowed(&self, text: &str) -> Vec<String> {
        let mut names: Vec<_> =
            words(text).filter(|&word| self.names.contains(word)).map(str::to_owned).collect();
        if !names.is_empty() {
            for item in items(text) {
                if let Item::Statement(declaration) = item
                    && declaration.is_declaration()
                    && let Some(own) = declared_names(&declaration)
                {
                    names.retain(|name| !own.contains(name));
                }
            }
        }
        names
    }

    /// Keeps LLVM from merging or dropping statements whose operands do not show all that they use.
    pub fn keep_in_order(&self, module: &Module<'_>) {
        if self.names.is_empty() {
            return;
        }
        for (call, text) in Val::functions(module).flat_map(statements) {
            if Reach::of(&text).is_visible || !self.borrowed(&text).is_empty() {
                call.remove_call_attribute("memory");
            }
        }
    }

    /// The functions that share a register or a scope with their callers.
    pub fn incomplete<'m>(&self, module: &'m Module<'_>) -> Vec<Val<'m>> {
        if self.names.is_empty() {
            return Vec::new();
        }
        let (mut found, mut lenders, mut wanted) = (Vec::new(), Vec::new(), FxHashSet::default());
        for function in Val::functions(module) {
            let (mut depth, mut declared, mut borrowed) = (0, FxHashSet::default(), Vec::new());
            for (_, text) in statements(function) {
                let reach = Reach::of(&text);
                depth += reach.opens;
                if depth == 0 {
                    lenders.extend(reach.declares.iter().map(|name| (function, name.clone())));
                }
                declared.extend(reach.declares);
                borrowed.extend(self.borrowed(&text));
            }
            borrowed.retain(|name| !declared.contains(name));
            if depth != 0 || !borrowed.is_empty() {
                found.push(function);
            }
            wanted.extend(borrowed);
        }
        found.extend(lenders.iter().filter(|(_, name)| wanted.contains(name)).map(|it| it.0));
        found
    }
}
