//! Moves, comparisons and selections.

use inkwell::llvm_sys::LLVMRealPredicate::*;

use super::causes::is_type;
use super::formats::{Format, Limits};
use super::{Kind, Machine};
use crate::frontend::import::shape::Leaf;
use crate::frontend::import::{bits, floats};
use crate::frontend::ptx_text::list;
use crate::ir::{Cond, IntOp, Named, Ty, Value, Values};

/// The elements of `{a, b}`, or else the operand itself.
pub fn elements(operand: &str) -> Vec<&str> {
    operand
        .strip_prefix('{')
        .and_then(|rest| rest.strip_suffix('}'))
        .map_or_else(|| vec![operand], list)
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
        if matches!(opcode, "setp" | "set") {
            return self.set(opcode == "setp");
        }
        let kind = self.kind()?;
        let (condition, x, y) = match opcode {
            "selp" => self
                .sources([kind, kind, Kind::PREDICATE])
                .map(|[x, y, condition]| (condition, x, y))?,
            _ => {
                let chosen = self.kind()?;
                let ([x, y, selector], zero) =
                    (self.sources([chosen, chosen, kind])?, self.b.constant(kind.ty, 0));
                (self.relate("ge", kind, selector, zero)?, x, y)
            }
        };
        let value = self.b.select(condition, x, y);
        self.give(value, false)
    }

    /// `setp` or `set`. A second predicate gets the upper lane's outcome, or else the opposite one.
    fn set(&mut self, gives_predicates: bool) -> Option<()> {
        let combine = self.take_any(&["and", "or", "xor"]).and_then(IntOp::from_name);
        let other = match combine {
            Some(_) => self.operands.pop().and_then(|last| self.read(last, Kind::PREDICATE))?,
            None => self.b.constant(Ty::Bool, 0),
        };
        let (kind, pairs) = self.compared()?;
        let relation = self.modifiers.extract_if(.., |it| !is_type(it)).next()?;
        let outcomes = pairs.iter().map(|&[x, y]| self.relate(relation, kind, x, y));
        let mut outcomes = outcomes.collect::<Option<Values>>()?;
        if gives_predicates && outcomes.len() == 1 {
            outcomes.push(self.b.not(outcomes[0]));
        }
        for outcome in &mut outcomes {
            *outcome = self.b.int(combine.unwrap_or(IntOp::Or), *outcome, other);
        }
        if gives_predicates {
            return self.write_pair([outcomes[0], outcomes[1]]);
        }
        let name = self.modifiers.pop()?;
        let (bits, yes) = match Format::parse(name) {
            Some(format) => (format.bits(), format.one_bits()),
            None => (Kind::parse(name)?.ty.bits() / outcomes.len() as u32, u64::MAX),
        };
        let [yes, no] = [yes, 0].map(|answer| self.b.constant(Ty::int(bits), answer));
        let lanes: Values = outcomes.iter().map(|&holds| self.b.select(holds, yes, no)).collect();
        let value = self.join(&lanes);
        self.give(value, false)
    }

    /// The two operands of each lane. 16-bit floats come as `float`s.
    fn compared(&mut self) -> Option<(Kind, Vec<[Value; 2]>)> {
        let ftz = self.take("ftz");
        let Some(format) = self.short_format() else {
            let kind = self.kind()?;
            return Some((kind, vec![self.sources([kind; 2])?.map(|it| self.flush(it, ftz))]));
        };
        let [x, y] = self.sources([format.register(); 2])?.map(|operand| {
            let operand = self.limit(operand, format, Limits { ftz, ..Limits::default() });
            self.split(operand, format.lanes)
        });
        let pairs = x.into_iter().zip(y).map(|(x, y)| [x, y].map(|it| self.widen(it, format)));
        Some((Kind::unsigned(Ty::F32), pairs.collect()))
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
