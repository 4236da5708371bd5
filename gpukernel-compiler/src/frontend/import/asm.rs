//! Inline PTX: the text itself on NVIDIA, and its emulation elsewhere.

use super::{Importer, Parts, ptx};
use crate::frontend::llvm::Val;
use crate::ir::{Asm, ObjectKind, Op, Result, Terminator, Ty};

impl<'m> Importer<'_, 'm> {
    pub(super) fn inline_asm(&mut self, call: Val<'m>, asm: Val<'m>) -> Result<Parts> {
        let (args, types) = (self.flat_arguments(call)?, self.types(call.ty())?);
        let list = asm.asm_constraints();
        let (clobbers, constraints): (Vec<_>, Vec<_>) =
            list.split(',').filter(|each| !each.is_empty()).partition(|each| each.starts_with('~'));
        if constraints.len() != args.len() + types.len() || list.contains('*') {
            return self.unsupported("inline PTX with memory, struct or vector operands");
        }
        let asm = Asm {
            text: gcc_syntax(&asm.asm_text()),
            constraints: constraints.into_iter().map(str::to_owned).collect(),
            volatile: asm.asm_has_side_effects(),
            clobbers_memory: clobbers.contains(&"~{memory}"),
        };
        let (start, emulated) = (self.b.block, self.b.m.new_block(&[]));
        let carry =
            *self.carry.get_or_insert_with(|| self.b.m.new_object(ObjectKind::Private, 1, 1));
        self.b.block = emulated;
        let emulation = ptx::emulate(&mut self.b, self.map, carry, &asm, (&args, &types));
        let after = self.b.m.new_block(&types);
        if let Ok(emulation) = &emulation {
            self.b.jump(after, &emulation.results);
        }
        self.b.block = start;
        let is_verbatim = match emulation {
            Ok(emulation) if emulation.keep_text => self.b.value(Op::IsPtx, &[], Ty::Bool),
            Ok(_) => self.b.constant(Ty::Bool, 0),
            Err(statement) => {
                let what = format!("the inline PTX `{statement}`");
                self.opaque_asm.insert(asm.text.clone(), what);
                self.b.constant(Ty::Bool, 1)
            }
        };
        let verbatim = self.b.m.new_block(&[]);
        self.b.end(Terminator::branch(is_verbatim, verbatim, emulated), verbatim);
        let results = self.b.emit(Op::Asm(Box::new(asm)), &args, &types);
        Ok(self.b.jump(after, &results))
    }
}

/// Turns LLVM's `$0`, `${0:r}`, `$$` and `%` back into `%0`, `%0`, `$` and `%%`.
fn gcc_syntax(text: &str) -> String {
    let mut result = String::new();
    let mut chars = text.chars();
    while let Some(next) = chars.next() {
        match next {
            '%' => result += "%%",
            '$' => match chars.next() {
                Some('$') => result.push('$'),
                Some('(') => result.push('{'),
                Some(')') => result.push('}'),
                Some('|') => result.push('|'),
                Some('{') => {
                    let inside: String = chars.by_ref().take_while(|&next| next != '}').collect();
                    let operand = inside.split(':').next().filter(|operand| !operand.is_empty());
                    result.push('%');
                    result += operand.unwrap_or("=");
                }
                digit => result.extend(['%'].into_iter().chain(digit)),
            },
            other => result.push(other),
        }
    }
    result
}
