//! Instructions that compute a value.

use super::types::{signed_name, type_name};
use super::{Emitter, line};
use crate::ir::{
    Asm, Cast, Cond, FloatCond, FloatOp, Inst, IntOp, Named, Op, Scope, Space, Ty, Value,
};

impl Emitter<'_> {
    pub(super) fn instruction(&mut self, inst: &Inst) {
        if self.simd_instruction(inst) || self.double_instruction(inst) {
            return;
        }
        let args = &inst.args[..];
        let ty = inst.results.first().map_or(Ty::Bool, |&result| self.m.ty(result));
        let operand = |index: usize| self.operand(args[index]);
        let expression = match &inst.op {
            Op::Copy => operand(0),
            Op::Int(op) => self.integer(*op, args[0], args[1]),
            Op::Float { op, fusable } => return self.float(inst, *op, *fusable),
            Op::Negate => format!("-{}", operand(0)),
            Op::Compare(cond) => self.comparison(*cond, args[0], args[1]),
            Op::FloatCompare(FloatCond::Eq) => format!("{} == {}", operand(0), operand(1)),
            Op::FloatCompare(FloatCond::Lt) => format!("{} < {}", operand(0), operand(1)),
            Op::FloatCompare(FloatCond::Le) => format!("{} <= {}", operand(0), operand(1)),
            Op::Select => format!("{} ? {} : {}", operand(0), operand(1), operand(2)),
            Op::Cast(cast) => self.cast(*cast, args[0], ty),
            Op::Builtin(name) | Op::Effect(name) => {
                format!("{}({})", self.named(name), self.operands(args))
            }
            Op::Special(special) => self.named(&format!("gk_{}", special.name())).into(),
            Op::Fence(Scope::Widest) => format!("{}(gl)", self.named("GK_FENCE")),
            Op::Fence(scope) => format!("{}({})", self.named("GK_FENCE"), scope.name()),
            Op::Call(callee) => return self.call(*callee, inst),
            Op::Asm(asm) => return self.asm(inst, asm),
            _ => return self.memory_instruction(inst),
        };
        match inst.results.first() {
            Some(&result) => self.assign(result, &expression),
            None => line!(self, "{expression};"),
        }
    }

    pub(super) fn assign(&mut self, result: Value, expression: &str) {
        line!(self, "v{} = {expression};", result.0);
    }

    fn integer(&self, op: IntOp, a: Value, b: Value) -> String {
        use IntOp::*;
        let symbol = integer_symbol(op);
        let ty = self.m.ty(a);
        let (x, y) = match op {
            AddNsw | SubNsw | MulNsw | SDiv | SRem => {
                (self.signed_operand(a), self.signed_operand(b))
            }
            AShr => (self.signed_operand(a), self.operand(b)),
            // C would promote a narrow operand to `int`, which can overflow.
            Mul | Shl if ty.bits() < 32 => (format!("(uint){}", self.operand(a)), self.operand(b)),
            _ => (self.operand(a), self.operand(b)),
        };
        let (known, bits) = (self.m.signed_constant_of(b), i64::from(ty.bits()));
        match op {
            UDiv | URem | SDiv | SRem
                if known.is_none_or(|divisor| divisor == 0 || divisor == -1) =>
            {
                let guarded = format!("GK_{}", op.name().to_uppercase());
                format!("{}({}, {x}, {y})", self.named(&guarded), type_name(ty))
            }
            Shl | LShr | AShr if known.is_none_or(|amount| !(0..bits).contains(&amount)) => {
                match op {
                    AShr => format!("{x} >> ({y} < {bits} ? {y} : {})", bits - 1),
                    _ => format!("{y} < {bits} ? {x} {symbol} {y} : 0"),
                }
            }
            _ => format!("{x} {symbol} {y}"),
        }
    }

    fn comparison(&self, cond: Cond, a: Value, b: Value) -> String {
        let symbol = comparison_symbol(cond);
        if matches!(cond, Cond::SLt | Cond::SLe) && self.m.ty(a).is_int() {
            format!("{} {symbol} {}", self.signed_operand(a), self.signed_operand(b))
        } else {
            format!("{} {symbol} {}", self.operand(a), self.operand(b))
        }
    }

    fn float(&mut self, inst: &Inst, op: FloatOp, fusable: bool) {
        let [a, b] = [0, 1].map(|index| self.operand(inst.args[index]));
        let expression = match op {
            FloatOp::Div => match self.exact_reciprocal(inst.args[1]) {
                Some(factor) => format!("{a} * {factor}"),
                None => format!("{}({a}, {b})", self.named("gk_quotient")),
            },
            _ if fusable => format!("{a} {} {b}", symbol(op)),
            _ => return line!(self, "{};", self.unfused(inst, op)),
        };
        self.assign(inst.results[0], &expression);
    }

    /// A statement that gives `inst` its result, and that no driver fuses with another.
    pub(super) fn unfused(&self, inst: &Inst, op: FloatOp) -> String {
        let (result, ty) = (inst.results[0], self.m.ty(inst.results[0]));
        let (instruction, register) = (&op.name()[1..], if ty == Ty::F32 { 'f' } else { 'd' });
        format!(
            "{}(v{}, {}, {}, \"{instruction}.rn.{}\", \"{register}\")",
            self.named("GK_UNFUSED"),
            result.0,
            self.operands(&inst.args),
            symbol(op),
            ty.name()
        )
    }

    pub(super) fn cast(&self, cast: Cast, value: Value, to: Ty) -> String {
        let (x, from, name) = (self.operand(value), self.m.ty(value), type_name(to));
        let (bits, top) = (to.bits(), crate::ir::low_bits(to.bits()));
        match cast {
            Cast::Resize if to == Ty::Bool => format!("{x} & 1"),
            Cast::SignExtend if from == Ty::Bool => format!("-({name}){x}"),
            Cast::SignExtend => format!("({}){}", signed_name(to), self.signed_operand(value)),
            Cast::SignedToFloat => format!("({name}){}", self.signed_operand(value)),
            Cast::FloatToSigned => {
                let (saturate, name, bits) = (self.named("GK_SATURATE"), signed_name(to), bits - 1);
                format!("{saturate}({name}, {x}, -0x1p{bits}f, 0x1p{bits}f, {}ul)", top >> 1)
            }
            Cast::FloatToUnsigned => {
                format!("{}({name}, {x}, 0.0f, 0x1p{bits}f, {top}ul)", self.named("GK_SATURATE"))
            }
            Cast::ToShared | Cast::FromShared => unreachable!("`Legal` rules out {cast:?}"),
            Cast::Bits => format!("as_{name}({x})"),
            Cast::PtrToInt if from != Ty::Ptr(Space::Global) => {
                format!("{}({x})", self.named("GK_EXPOSE"))
            }
            Cast::Resize | Cast::UnsignedToFloat | Cast::PtrToInt | Cast::IntToPtr => {
                format!("({name}){x}")
            }
        }
    }

    fn asm(&mut self, inst: &Inst, asm: &Asm) {
        let values = inst.results.iter().chain(&inst.args);
        let operand = |(constraint, &value): (&String, _)| {
            format!("{}({})", string(constraint), self.operand(value))
        };
        let operands: Vec<_> = asm.constraints.iter().zip(values).map(operand).collect();
        let (outputs, inputs) = operands.split_at(inst.results.len());
        let volatile = if asm.volatile { " volatile" } else { "" };
        let clobbers = if asm.clobbers_memory { " : \"memory\"" } else { "" };
        line!(
            self,
            "asm{volatile}({} : {} : {}{clobbers});",
            string(&asm.text),
            outputs.join(", "),
            inputs.join(", ")
        );
    }
}

pub fn integer_symbol(op: IntOp) -> &'static str {
    use IntOp::*;
    match op {
        Add | AddNsw => "+",
        Sub | SubNsw => "-",
        Mul | MulNsw => "*",
        UDiv | SDiv => "/",
        URem | SRem => "%",
        And => "&",
        Or => "|",
        Xor => "^",
        Shl => "<<",
        LShr | AShr => ">>",
    }
}

pub fn comparison_symbol(cond: Cond) -> &'static str {
    match cond {
        Cond::Eq => "==",
        Cond::Ne => "!=",
        Cond::ULt | Cond::SLt => "<",
        Cond::ULe | Cond::SLe => "<=",
    }
}

pub fn symbol(op: FloatOp) -> &'static str {
    match op {
        FloatOp::Add => "+",
        FloatOp::Sub => "-",
        FloatOp::Mul => "*",
        FloatOp::Div => "/",
    }
}

/// A C string literal of any text. `?` could start a trigraph.
fn string(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}
