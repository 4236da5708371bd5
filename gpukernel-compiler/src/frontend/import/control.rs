//! Function bodies: blocks, phis and terminators.

use rustc_hash::FxHashMap;

use super::{Importer, Parts, integers};
use crate::frontend::llvm::{Opcode, Val};
use crate::frontend::ptx_text::{Reach, Scopes, statements};
use crate::ir::graph::reverse_postorder;
use crate::ir::{Cond, Edge, Flow, LoopHint, Op, Result, Scope, Terminator};

fn phis(block: Val<'_>) -> impl Iterator<Item = Val<'_>> {
    block.instructions().take_while(|inst| inst.opcode() == Some(Opcode::LLVMPHI))
}

impl<'m> Importer<'_, 'm> {
    /// Imports the body of `function`, starting in the current block.
    pub(super) fn body(&mut self, function: Val<'m>, is_kernel: bool) -> Result<()> {
        let Some(entry) = function.blocks().next() else {
            return self.unsupported("a kernel without a body");
        };
        let order = reverse_postorder(entry, Val::successors);
        self.blocks.insert(entry, self.b.block);
        for &block in &order[1..] {
            let id = self.b.m.new_block(&[]);
            self.blocks.insert(block, id);
            for phi in phis(block) {
                let types = self.types(phi.ty())?;
                let parts: Parts = types.iter().map(|&ty| self.b.m.new_value(ty)).collect();
                self.b.m.blocks[id].params.extend_from_slice(&parts);
                self.values.insert(phi, parts);
            }
        }
        let is_plain = statements(function).all(|(_, text)| !Reach::of(&text).is_opaque);
        let mut scopes = FxHashMap::default();
        scopes.extend(is_plain.then(|| (entry, Scopes::default())));
        for block in order {
            (self.b.block, self.scopes) = (self.blocks[&block], scopes.remove(&block));
            for inst in block.instructions() {
                if let Some(debug) = inst.debug_loc() {
                    self.b.loc = self.loc(Some(debug));
                }
                self.instruction(block, inst, is_kernel)?;
            }
            for (open, next) in self.scopes.iter().cycle().zip(block.successors()) {
                scopes.entry(next).or_insert_with(|| open.clone()).join(open);
            }
        }
        self.b.block = self.b.m.new_block(&[]);
        Ok(())
    }

    fn instruction(&mut self, block: Val<'m>, inst: Val<'m>, is_kernel: bool) -> Result<()> {
        use Opcode::*;
        let parts = match inst.opcode().expect("an instruction has an opcode") {
            LLVMPHI => return Ok(()),
            opcode @ (LLVMRet | LLVMUnreachable | LLVMBr | LLVMSwitch) => {
                let term = match opcode {
                    LLVMBr => self.branch(block, inst)?,
                    LLVMSwitch => self.switch(block, inst)?,
                    LLVMRet if !is_kernel => {
                        let args = if inst.operand_count() == 0 {
                            Parts::new()
                        } else {
                            self.operand(inst, 0)?
                        };
                        Terminator { flow: Flow::Return, args, edges: Vec::new() }
                    }
                    _ => Terminator::default(),
                };
                self.b.terminate(term);
                return Ok(());
            }
            LLVMAlloca => self.alloca(inst)?,
            LLVMLoad => self.load_instruction(inst)?,
            LLVMStore => self.store_instruction(inst)?,
            LLVMAtomicRMW => self.read_modify_write(inst)?,
            LLVMAtomicCmpXchg => self.compare_exchange(inst)?,
            LLVMFence => self.b.emit(Op::Fence(Scope::System), &[], &[]),
            LLVMCall => self.call(inst)?,
            LLVMVAArg => return self.unsupported("a function with `...` parameters"),
            LLVMInvoke | LLVMLandingPad | LLVMResume => {
                return self.unsupported("exception handling");
            }
            LLVMIndirectBr | LLVMCallBr => return self.unsupported("a computed `goto`"),
            opcode => self.operation(inst, opcode)?,
        };
        self.values.insert(inst, parts);
        Ok(())
    }

    fn edges(&mut self, from: Val<'m>) -> Result<Vec<Edge>> {
        let edge = |to: Val<'m>| {
            let mut args = Parts::new();
            for value in phis(to).filter_map(|phi| phi.incoming_from(from)) {
                args.extend(self.parts(value)?);
            }
            Ok(Edge { target: self.blocks[&to], args })
        };
        from.successors().map(edge).collect()
    }

    fn branch(&mut self, block: Val<'m>, inst: Val<'m>) -> Result<Terminator> {
        let mut edges = self.edges(block)?;
        for property in inst.loop_properties() {
            let hint = match &*property {
                "llvm.loop.unroll.enable" | "llvm.loop.unroll.full" => LoopHint::Unroll,
                "llvm.loop.unroll.disable" => LoopHint::NoUnroll,
                _ => continue,
            };
            // Blocks are numbered in reverse postorder, so the header is the earliest target.
            if let Some(header) = edges.iter().map(|edge| edge.target).min() {
                self.b.m.blocks[header].hint = hint;
            }
        }
        let last = edges.pop().expect("a branch has a target");
        Ok(match edges.pop() {
            Some(first) => Terminator::branch(self.scalar(inst, 0)?, first, last),
            None => Terminator::jump(last),
        })
    }

    fn switch(&mut self, block: Val<'m>, inst: Val<'m>) -> Result<Terminator> {
        let mut edges = self.edges(block)?;
        let default = edges.remove(0);
        let selector = self.operand(inst, 0)?;
        let mut cases = Vec::new();
        for (index, edge) in (1..).zip(edges) {
            let case = inst.switch_case(index);
            if let Some(key) = case.int_value() {
                cases.push((key, edge));
                continue;
            }
            let key = self.parts(case)?;
            let bits = 64 * key.len() as u32;
            let equal = integers::compare(&mut self.b, Cond::Eq, &selector, &key, bits);
            let next = self.b.m.new_block(&[]);
            self.b.end(Terminator::branch(equal, edge, next), next);
        }
        Ok(Terminator::switch(selector[0], cases, default))
    }
}
