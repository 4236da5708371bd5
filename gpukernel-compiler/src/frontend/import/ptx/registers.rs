//! PTX's registers, and reading and writing operands.

use super::{Kind, Machine, expression};
use crate::frontend::import::nvvm::special_register;
use crate::frontend::ptx_text::{Literal, Statement, declared_names, literal};
use crate::ir::{Builder, Cast, IntOp, Ty, Value, Values};

/// The `asm` statement's operands, named `%0` onwards, then what it declares, innermost last.
pub struct Registers {
    all: Vec<(String, Value)>,
    /// Which of them are immediate operands.
    immediates: Vec<usize>,
    scopes: Vec<usize>,
    closed_unopened: bool,
    pub carry: Option<Value>,
}

impl Registers {
    pub fn new(
        b: &mut Builder<'_>,
        constraints: &[String],
        args: &[Value],
        results: &[Ty],
    ) -> Self {
        let mut values: Values = results.iter().map(|&ty| b.constant(ty, 0)).collect();
        for (constraint, &arg) in constraints[results.len()..].iter().zip(args) {
            if let Some(tied) =
                constraint.parse::<usize>().ok().filter(|&tied| tied < results.len())
            {
                values[tied] = arg;
            }
            values.push(arg);
        }
        let all = values
            .into_iter()
            .enumerate()
            .map(|(index, value)| (format!("%{index}"), value))
            .collect();
        let is_immediate = |&index: &usize| matches!(&*constraints[index], "n" | "i");
        let immediates = (0..constraints.len()).filter(is_immediate).collect();
        Self { all, immediates, scopes: Vec::new(), closed_unopened: false, carry: None }
    }

    pub fn open_scope(&mut self) {
        self.scopes.push(self.all.len());
    }

    pub fn close_scope(&mut self) {
        match self.scopes.pop() {
            Some(start) => self.all.truncate(start),
            None => self.closed_unopened = true,
        }
    }

    /// If not, other `asm` statements rely on this one's braces.
    pub fn is_balanced(&self) -> bool {
        self.scopes.is_empty() && !self.closed_unopened
    }

    pub fn values(&self) -> Vec<Value> {
        self.all.iter().map(|&(_, value)| value).collect()
    }

    /// The indices of those that an instruction can write.
    pub fn changing(&self) -> Vec<usize> {
        (0..self.all.len()).filter(|index| !self.immediates.contains(index)).collect()
    }

    pub fn set(&mut self, index: usize, value: Value) {
        self.all[index].1 = value;
    }

    pub fn results(&self, b: &mut Builder<'_>, types: &[Ty]) -> Values {
        self.all.iter().zip(types).map(|(&(_, value), &ty)| fit(b, value, ty, false)).collect()
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.all.iter().rposition(|(known, _)| known == name)
    }
}

/// The bits of `value` as `ty`, cut or extended.
pub fn fit(b: &mut Builder<'_>, value: Value, ty: Ty, signed: bool) -> Value {
    let from = b.ty(value);
    if from.bits() == ty.bits() {
        return b.reinterpret(value, ty);
    }
    let integer = |ty: Ty| if ty.is_int() { ty } else { Ty::int(ty.bits()) };
    let bits = b.reinterpret(value, integer(from));
    let cast = if signed && from.bits() < ty.bits() { Cast::SignExtend } else { Cast::Resize };
    let bits = b.cast(cast, bits, integer(ty));
    b.reinterpret(bits, ty)
}

impl Machine<'_, '_> {
    pub(super) fn declare(&mut self, statement: &Statement<'_>) -> Option<()> {
        if !self.take("reg") {
            let directive = *self.modifiers.first()?;
            return self.fail(format!("the directive `.{directive}` is not emulated"));
        }
        let ty = match self.take_any(&["f16", "bf16", "f16x2", "bf16x2"]) {
            Some(name) => {
                if name.ends_with("x2") {
                    Ty::I32
                } else {
                    Ty::I16
                }
            }
            None => self.kind()?.ty,
        };
        let zero = self.b.constant(ty, 0);
        let names = declared_names(statement)?;
        self.registers.all.extend(names.into_iter().map(|name| (name, zero)));
        Some(())
    }

    /// A register's value, as whatever type it was last given.
    pub(super) fn register(&self, name: &str) -> Option<Value> {
        Some(self.registers.all[self.registers.find(name)?].1)
    }

    pub(super) fn read(&mut self, operand: &str, kind: Kind) -> Option<Value> {
        if let Some(negated) = operand.strip_prefix('!') {
            let value = self
                .read(negated.trim_start(), Kind::PREDICATE)
                .filter(|_| kind == Kind::PREDICATE)?;
            return Some(self.b.not(value));
        }
        let value = match (self.register(operand), literal(operand)) {
            // An immediate operand of the `asm` statement stands for its signed decimal text.
            (Some(value), _) if self.b.m.constant_of(value).is_some() => {
                return Some(fit(self.b, value, kind.ty, true));
            }
            (Some(value), _) => value,
            (_, Some(Literal::Int(bits))) if kind.ty.is_int() => self.b.constant(kind.ty, bits),
            (_, Some(Literal::Single(bits))) if kind.ty.bits() == 32 => self.b.i32(bits),
            (_, Some(Literal::Single(bits))) if kind.ty == Ty::F64 => {
                self.b.i64(f64::from(f32::from_bits(bits)).to_bits())
            }
            (_, Some(Literal::Double(number))) if kind.ty == Ty::F32 => {
                self.b.i32((number as f32).to_bits())
            }
            (_, Some(Literal::Double(number))) if kind.ty.bits() == 64 => {
                self.b.i64(number.to_bits())
            }
            (_, Some(_)) => {
                return self.fail(format!("the literal `{operand}` is not emulated at this type"));
            }
            _ => match self.evaluate(operand).filter(|_| kind.ty.is_int()) {
                Some(number) => self.b.constant(kind.ty, number as u64),
                None => operand
                    .strip_prefix('%')
                    .and_then(|name| {
                        self.clock(name)
                            .or_else(|| special_register(self.b, &name.replace('_', ".")))
                    })
                    .or_else(|| self.unknown_operand(operand))?,
            },
        };
        Some(fit(self.b, value, kind.ty, kind.signed))
    }

    /// The value of a constant expression, in which an immediate operand may stand.
    pub(super) fn evaluate(&self, text: &str) -> Option<i64> {
        expression::evaluate(text, |word| match (self.register(word), literal(word)) {
            (Some(value), _) => self.b.m.signed_constant_of(value),
            (_, Some(Literal::Int(bits))) => Some(bits as i64),
            _ => (word == "WARP_SZ").then_some(32),
        })
    }

    pub(super) fn read_all(&mut self, operands: &[&str], kind: Kind) -> Option<Values> {
        operands.iter().map(|operand| self.read(operand, kind)).collect()
    }

    pub(super) fn write_all(&mut self, operands: &[&str], values: &[Value]) -> Option<()> {
        let mut pairs = Some(operands).filter(|it| it.len() == values.len())?.iter().zip(values);
        pairs.try_for_each(|(operand, &value)| self.write(operand, value, false))
    }

    /// The `count` equal parts of an integer, lowest first.
    pub(super) fn split(&mut self, whole: Value, count: u32) -> Values {
        let bits = self.b.ty(whole).bits() / count;
        let part = |index| {
            let shifted = self.b.int_by(IntOp::LShr, whole, u64::from(index * bits));
            self.b.resize(shifted, Ty::int(bits))
        };
        (0..count).map(part).collect()
    }

    /// A register wider than the value gets it extended.
    pub(super) fn write(&mut self, operand: &str, mut value: Value, signed: bool) -> Option<()> {
        if operand != "_" {
            let index = self.registers.find(operand).or_else(|| self.unknown_operand(operand))?;
            let held = self.b.ty(self.registers.all[index].1);
            if held.bits() != self.b.ty(value).bits() {
                value = fit(self.b, value, held, signed);
            }
            self.registers.set(index, value);
        }
        Some(())
    }

    /// Writes `d` or `d|p`.
    pub(super) fn write_pair(&mut self, [first, second]: [Value; 2]) -> Option<()> {
        let operand = *self.operands.first()?;
        let (value, predicate) = operand.split_once('|').unwrap_or((operand, "_"));
        self.write(value.trim(), first, false)?;
        self.write(predicate.trim(), second, false)
    }

    pub(super) fn carry(&mut self) -> Value {
        self.registers.carry.unwrap_or_else(|| {
            let cell = self.cells.carry(self.b);
            self.b.load(cell, Ty::Bool)
        })
    }

    pub(super) fn save_carry(&mut self) {
        if let Some(carry) = self.registers.carry.take() {
            let cell = self.cells.carry(self.b);
            self.b.store(cell, carry);
        }
    }
}
