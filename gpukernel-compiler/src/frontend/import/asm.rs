//! Inline PTX: the text itself on NVIDIA, and its emulation elsewhere.

use super::ptx::{self, TextIsFor};
use super::{Importer, Parts};
use crate::frontend::llvm::Val;
use crate::frontend::ptx_text::{text_of, words};
use crate::ir::{Asm, Cast, Error, Op, Result, Terminator, Ty, Value};

/// What each constraint's register holds. nvcc lacks the first two, which LLVM IR may use.
const REGISTERS: [(&str, Ty); 7] = [
    ("b", Ty::Bool),
    ("c", Ty::I8),
    ("h", Ty::I16),
    ("r", Ty::I32),
    ("l", Ty::I64),
    ("f", Ty::F32),
    ("d", Ty::F64),
];

impl<'m> Importer<'_, 'm> {
    pub(super) fn inline_asm(&mut self, call: Val<'m>, asm: Val<'m>) -> Result<Parts> {
        let (args, types) = (self.flat_arguments(call)?, self.types(call.ty())?);
        let list = asm.asm_constraints();
        let (clobbers, constraints): (Vec<_>, Vec<_>) =
            list.split(',').filter(|each| !each.is_empty()).partition(|each| each.starts_with('~'));
        if constraints.len() != args.len() + types.len() || list.contains('*') {
            return self.unsupported("inline PTX with memory, struct or vector operands");
        }
        let registers = constraints.iter().zip(&types).enumerate();
        let registers =
            registers.map(|(index, (constraint, &ty))| self.register_type(index, constraint, ty));
        let registers = registers.collect::<Result<Vec<_>>>()?;
        let inputs = (types.len()..).zip(args);
        let args = inputs.map(|(index, arg)| self.asm_input(index, &constraints, arg));
        let args = args.collect::<Result<Vec<_>>>()?;
        let text = text_of(asm);
        let asm = Asm {
            // Or NVIDIA's compiler might move it under a branch that only some lanes take.
            volatile: asm.asm_has_side_effects() || words(&text).any(|word| word == "sync"),
            text,
            constraints: constraints.into_iter().map(str::to_owned).collect(),
            clobbers_memory: clobbers.contains(&"~{memory}"),
        };
        let results = self.with_kept_registers(asm, args, registers);
        Ok(results.iter().zip(types).map(|(&value, ty)| self.b.reinterpret(value, ty)).collect())
    }

    /// An input as its constraint takes it. A number there stands for that output's constraint.
    fn asm_input(&mut self, index: usize, constraints: &[&str], arg: Value) -> Result<Value> {
        let tied = constraints[index].parse().ok().and_then(|tied: usize| constraints.get(tied));
        let (constraint, ty) = (*tied.unwrap_or(&constraints[index]), self.b.ty(arg));
        if !matches!(constraint, "n" | "i") {
            let register = self.register_type(index, constraint, ty)?;
            return Ok(self.b.reinterpret(arg, register));
        }
        // As for nvcc, the text is the value with its top bit as the sign, but `true` is 1.
        match ty {
            _ if !ty.is_int() || self.b.m.constant_of(arg).is_none() => {
                let what = format!("the `asm` operand %{index} is not an integer constant");
                Err(Error::refused(format!("{what}, which \"{constraint}\" needs"), self.b.loc))
            }
            Ty::Bool => Ok(self.b.resize(arg, Ty::I32)),
            Ty::I8 | Ty::I16 => Ok(self.b.cast(Cast::SignExtend, arg, Ty::I32)),
            _ => Ok(arg),
        }
    }

    /// The type in which the register of `constraint` holds the bits of an operand of type `ty`.
    fn register_type(&self, index: usize, constraint: &str, ty: Ty) -> Result<Ty> {
        let letter = constraint.trim_start_matches(['=', '&', '%']);
        let Some(&(_, register)) = REGISTERS.iter().find(|(known, _)| *known == letter) else {
            return self.unsupported(format_args!("the `asm` constraint \"{letter}\""));
        };
        let (has, needs) = (ty.bits(), register.bits());
        if has != needs {
            let message = format!(
                "the `asm` operand %{index} has {has} bits, where \"{letter}\" needs {needs}"
            );
            return Err(Error::refused(message, self.b.loc)
                .with_help("give it a type of that size, or change the constraint"));
        }
        Ok(if ty.space().is_some() && register == Ty::I64 { ty } else { register })
    }

    /// Hands the statement the registers that it shares with others as further operands.
    fn with_kept_registers(
        &mut self,
        mut asm: Asm,
        mut args: Vec<Value>,
        mut types: Vec<Ty>,
    ) -> Parts {
        let Some(alone) = self.scopes.as_mut().and_then(|scopes| scopes.pass(&asm.text)) else {
            return self.text_or_emulation(asm, &args, &types);
        };
        if alone.is_empty() && types.is_empty() {
            return Parts::new();
        }
        let (outputs, mut written) = (types.len(), Vec::new());
        asm.text = alone.text(outputs, args.len());
        for (kept, is_written) in &alone.used {
            let cell = self.cells.register(&mut self.b, kept);
            args.push(self.b.load(cell, kept.ty));
            asm.constraints.push(kept.constraint().into());
            if *is_written {
                asm.constraints.insert(types.len(), format!("={}", kept.constraint()));
                types.push(kept.ty);
                written.push(cell);
            }
        }
        let mut results = self.text_or_emulation(asm, &args, &types);
        for (cell, value) in written.into_iter().zip(results.drain(outputs..)) {
            self.b.store(cell, value);
        }
        results
    }

    fn text_or_emulation(&mut self, asm: Asm, args: &[Value], types: &[Ty]) -> Parts {
        let (start, emulated) = (self.b.block, self.b.m.new_block(&[]));
        self.b.block = emulated;
        let emulation = ptx::emulate(&mut self.b, self.map, &mut self.cells, &asm, (args, types));
        let after = self.b.m.new_block(types);
        if let Ok(emulation) = &emulation {
            self.b.jump(after, &emulation.results);
        }
        self.b.block = start;
        let is_verbatim = match emulation {
            Ok(emulation) => match emulation.text_is_for {
                TextIsFor::All => self.b.value(Op::IsPtx, &[], Ty::Bool),
                TextIsFor::HardwareAddresses if !self.module.options.checked => {
                    self.b.value(Op::HasPtxAddresses, &[], Ty::Bool)
                }
                _ => self.b.constant(Ty::Bool, 0),
            },
            Err(ptx::NotEmulated { statement, cause }) => {
                let message = format!(
                    "the inline PTX `{statement}` runs only on NVIDIA GPUs, because {cause}"
                );
                self.opaque_asm.insert(asm.text.clone(), message);
                self.b.constant(Ty::Bool, 1)
            }
        };
        let verbatim = self.b.m.new_block(&[]);
        self.b.end(Terminator::branch(is_verbatim, verbatim, emulated), verbatim);
        let results = self.b.emit(Op::Asm(Box::new(asm)), args, types);
        self.b.jump(after, &results)
    }
}
