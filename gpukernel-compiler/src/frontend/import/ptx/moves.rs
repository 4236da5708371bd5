//! Moves, comparisons and selections.

use inkwell::llvm_sys::LLVMRealPredicate::*;

use super::{Kind, Machine, parse};
use crate::frontend::import::shape::Leaf;
use crate::frontend::import::{bits, floats};
use crate::ir::{Cond, IntOp, Ty, Value};

/// The elements of `{a, b}`, or else the operand itself.
pub fn elements(operand: &str) -> Vec<&str> {
    operand
        .strip_prefix('{')
        .and_then(|rest| rest.strip_suffix('}'))
        .map_or_else(|| vec![operand], parse::list)
}

impl Machine<'_, '_> {
    /// Either side may be a vector of equal parts.
    pub(super) fn mov(&mut self) -> Option<()> {
        let (kind, [to, from]) =
            (self.kind()?, <[&str; 2]>::try_from(&self.operands[..]).ok()?.map(elements));
        let leaves = |count: usize| -> Option<Vec<_>> {
            let bits = kind
                .ty
                .bits()
                .checked_div(count as u32)
                .filter(|&bits| count == 1 || (bits >= 8 && count.is_power_of_two()))?;
            let ty = if count == 1 { kind.ty } else { Ty::int(bits) };
            Some(
                (0..count as u64)
                    .map(|index| Leaf { ty, bits, at: index * u64::from(bits) })
                    .collect(),
            )
        };
        let (targets, sources) = (leaves(to.len())?, leaves(from.len())?);
        let values = from
            .iter()
            .zip(&sources)
            .map(|(operand, leaf)| self.read(operand, Kind { ty: leaf.ty, ..kind }));
        let values = values.collect::<Option<Vec<_>>>()?;
        let values = bits::regroup(self.b, &values, &sources, &targets);
        to.iter().zip(values).try_for_each(|(operand, value)| self.write(operand, value, false))
    }

    pub(super) fn choose(&mut self, opcode: &str) -> Option<()> {
        let kind = self.kind()?;
        let (condition, x, y) = match opcode {
            "selp" => self
                .sources([kind, kind, Kind::PREDICATE])
                .map(|[x, y, condition]| (condition, x, y))?,
            "slct" => {
                let chosen = self.kind()?;
                let ([x, y, selector], zero) =
                    (self.sources([chosen, chosen, kind])?, self.b.constant(kind.ty, 0));
                (self.relate("ge", kind, selector, zero)?, x, y)
            }
            "setp" => return self.test(kind).and_then(|both| self.write_pair(both)),
            _ => {
                let ty = self.kind()?.ty;
                let yes = if ty == Ty::F32 { 1f32.to_bits().into() } else { u64::MAX };
                (self.test(kind)?[0], self.b.constant(ty, yes), self.b.constant(ty, 0))
            }
        };
        let value = self.b.select(condition, x, y);
        self.give(value, false)
    }

    /// A comparison and its negation, each combined with a third operand if there is one.
    fn test(&mut self, kind: Kind) -> Option<[Value; 2]> {
        let (op, [x, y, other]) = match self.take_any(&["and", "or", "xor"]) {
            Some(name) => {
                (crate::ir::Named::from_name(name)?, self.sources([kind, kind, Kind::PREDICATE])?)
            }
            None => (
                IntOp::Or,
                self.sources([kind; 2]).map(|[x, y]| [x, y, self.b.constant(Ty::Bool, 0)])?,
            ),
        };
        let flushes = self.take("ftz");
        let (x, y, relation) =
            (self.flush(x, flushes), self.flush(y, flushes), self.modifiers.pop()?);
        let holds = self.relate(relation, kind, x, y)?;
        Some([holds, self.b.not(holds)].map(|outcome| self.b.int(op, outcome, other)))
    }

    fn relate(&mut self, relation: &str, kind: Kind, x: Value, y: Value) -> Option<Value> {
        if kind.ty.is_float() {
            let predicates = [
                ("eq", LLVMRealOEQ),
                ("ne", LLVMRealONE),
                ("lt", LLVMRealOLT),
                ("le", LLVMRealOLE),
                ("gt", LLVMRealOGT),
                ("ge", LLVMRealOGE),
                ("equ", LLVMRealUEQ),
                ("neu", LLVMRealUNE),
                ("ltu", LLVMRealULT),
                ("leu", LLVMRealULE),
                ("gtu", LLVMRealUGT),
                ("geu", LLVMRealUGE),
                ("num", LLVMRealORD),
                ("nan", LLVMRealUNO),
            ];
            let (_, predicate) = predicates.into_iter().find(|(name, _)| *name == relation)?;
            return Some(floats::compare(self.b, predicate, x, y));
        }
        let (less, at_most) =
            if kind.signed { (Cond::SLt, Cond::SLe) } else { (Cond::ULt, Cond::ULe) };
        let (cond, x, y) = match relation {
            "eq" => (Cond::Eq, x, y),
            "ne" => (Cond::Ne, x, y),
            "lt" | "lo" => (less, x, y),
            "le" | "ls" => (at_most, x, y),
            "gt" | "hi" => (less, y, x),
            "ge" | "hs" => (at_most, y, x),
            _ => return None,
        };
        Some(self.b.compare(cond, x, y))
    }
}
