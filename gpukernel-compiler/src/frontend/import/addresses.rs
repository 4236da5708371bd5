//! Address arithmetic, and tests of its results for null.

use super::{Importer, integers};
use crate::frontend::llvm::{IntPredicate, Opcode, TypeKind, Val, ValueKind};
use crate::ir::{Cond, IntOp, Op, Result, Value};

/// One index of a `getelementptr`: `index` elements of `scale` bytes, in an array of `len`.
struct Step {
    index: Value,
    scale: u64,
    len: Option<u32>,
}

impl<'m> Importer<'_, 'm> {
    pub(super) fn element_pointer(&mut self, gep: Val<'m>) -> Result<Value> {
        let mut pointer = self.scalar(gep, 0)?;
        for Step { index, scale, len } in self.steps(gep)? {
            let ty = self.b.ty(pointer);
            pointer = self.b.value(Op::Offset { scale, len }, &[pointer, index], ty);
        }
        Ok(pointer)
    }

    fn steps(&mut self, gep: Val<'m>) -> Result<Vec<Step>> {
        let data = self.module.data;
        let (mut ty, mut steps) = (gep.gep_source_type(), Vec::new());
        for (position, index) in gep.operands().enumerate().skip(1) {
            let Some(bits) = index.ty().int_bits() else {
                return self.unsupported("a vector of addresses");
            };
            let mut len = None;
            if position > 1 {
                let field = index.int_value().unwrap_or(0);
                let outer = ty;
                ty = outer.element(field);
                if outer.kind() == TypeKind::LLVMStructTypeKind {
                    steps.push(Step {
                        index: self.b.i64(data.offset(outer, field)),
                        scale: 1,
                        len,
                    });
                    continue;
                }
                len = outer.count().and_then(|count| count.try_into().ok());
            }
            let index = self.parts(index)?;
            let index = integers::resize(&mut self.b, &index, bits, 64, true)[0];
            steps.push(Step { index, scale: data.size(ty), len });
        }
        Ok(steps)
    }

    /// The result of `comparison`, if it tests `base + offset` for null. A driver would test the
    /// base alone, where nvcc tests the sum, so the offset is tested here.
    pub(super) fn null_test(&mut self, comparison: Val<'m>) -> Result<Option<Value>> {
        let is_gep = |value: Val<'m>| value.opcode() == Some(Opcode::LLVMGetElementPtr);
        let is_null = |value: Val<'m>| value.kind() == ValueKind::LLVMConstantPointerNullValueKind;
        let (left, right) = (comparison.operand(0), comparison.operand(1));
        let (mut base, null) = if is_null(left) { (right, left) } else { (left, right) };
        let (cond, join) = match comparison.int_predicate() {
            _ if !is_gep(base) || !is_null(null) => return Ok(None),
            IntPredicate::LLVMIntEQ => (Cond::Eq, IntOp::And),
            IntPredicate::LLVMIntNE => (Cond::Ne, IntOp::Or),
            _ => return Ok(None),
        };
        let mut offset = self.b.i64(0);
        while is_gep(base) {
            for step in self.steps(base)? {
                let bytes = self.b.int_by(IntOp::Mul, step.index, step.scale);
                offset = self.b.int(IntOp::Add, offset, bytes);
            }
            base = base.operand(0);
        }
        let (base, null) = (self.parts(base)?[0], self.parts(null)?[0]);
        let tests = [self.b.compare(cond, base, null), self.b.compare_to(cond, offset, 0)];
        Ok(Some(self.b.int(join, tests[0], tests[1])))
    }
}
