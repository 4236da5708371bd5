//! Floating-point arithmetic. Directed rounding is left to NVIDIA.

use super::causes::unknown_modifier;
use super::{FLOAT_TYPES, Kind, Machine};
use crate::ir::{FloatOp, IntOp, Op, Ty, Value};

/// The approximate functions, which elsewhere are accurate.
const APPROXIMATE: &[(&str, &str)] = &[
    ("cos", "gk_approximate_cos"),
    ("ex2", "gk_approximate_exp2"),
    ("lg2", "gk_approximate_log2"),
    ("rsqrt", "gk_approximate_rsqrt"),
    ("sin", "gk_approximate_sin"),
    ("tanh", "gk_approximate_tanh"),
];

/// The other instructions.
const EXACT: &str = "abs add copysign div fma mad max min mul neg rcp sqrt sub";

pub fn is_known(opcode: &str) -> bool {
    EXACT.split(' ').chain(APPROXIMATE.iter().map(|entry| entry.0)).any(|known| known == opcode)
}

impl Machine<'_, '_> {
    pub(super) fn float(&mut self, opcode: &str) -> Option<()> {
        if matches!(opcode, "min" | "max") {
            return self.extreme(opcode == "max");
        }
        if let Some(format) = self.take_any(&["f16", "bf16", "f16x2", "bf16x2"]) {
            return self.short_float(opcode, format);
        }
        let (kind, flushes) = (self.kind()?, self.take("ftz"));
        let rounding = self.take_any(&["rn", "approx", "full"]);
        let args = self.operands.get(1..)?.to_vec().into_iter().map(|operand| {
            let value = self.read(operand, kind)?;
            Some(self.flush(value, flushes))
        });
        let mut args = args.collect::<Option<Vec<_>>>()?;
        let arithmetic = |op| Op::Float { op, fusable: false };
        let builtin = |name: &'static str| Op::Builtin(name.into());
        let op = match (opcode, args.len()) {
            ("add", 2) => arithmetic(FloatOp::Add),
            ("sub", 2) => arithmetic(FloatOp::Sub),
            ("mul", 2) => arithmetic(FloatOp::Mul),
            ("div", 2) => arithmetic(FloatOp::Div),
            ("rcp", 1) => {
                args.insert(0, self.read("1.0", kind)?);
                arithmetic(FloatOp::Div)
            }
            ("fma" | "mad", 3) => builtin("GK_FMA"),
            ("sqrt", 1) => builtin(if kind.ty == Ty::F32 { "gk_root" } else { "sqrt" }),
            ("neg", 1) => Op::Negate,
            ("abs", 1) => builtin("fabs"),
            ("copysign", 2) => {
                args.reverse();
                builtin("copysign")
            }
            (_, 1) if rounding == Some("approx") && kind.ty == Ty::F32 => {
                builtin(APPROXIMATE.iter().find(|(name, _)| *name == opcode)?.1)
            }
            (_, 1) if kind.ty == Ty::F64 => return self.fail(unknown_modifier(opcode, "f64")),
            _ => return None,
        };
        let value = self.b.value(op, &args, kind.ty);
        self.give_float(value, flushes)
    }

    /// `min` or `max`, which work on the bits of any format.
    fn extreme(&mut self, greater: bool) -> Option<()> {
        let format = self.take_any(FLOAT_TYPES)?;
        let (width, infinity, lanes) = match format {
            "f16" => (16, 0x7c00, 1),
            "f16x2" => (16, 0x7c00, 2),
            "bf16" => (16, 0x7f80, 1),
            "bf16x2" => (16, 0x7f80, 2),
            "f32" => (32, f32::INFINITY.to_bits().into(), 1),
            _ => (64, f64::INFINITY.to_bits(), 1),
        };
        let kind = Kind::parse(format).unwrap_or(Kind::unsigned(Ty::int(width * lanes)));
        let whole = Ty::int(kind.ty.bits());
        let operands = self.sources([kind; 2])?.map(|operand| {
            let bits = self.b.reinterpret(operand, whole);
            self.b.resize(bits, Ty::I64)
        });
        let by_magnitude = self.take("xorsign") && self.take("abs");
        let flags = [greater, self.take("ftz"), self.take("NaN"), by_magnitude];
        let flags = flags.map(|flag| self.b.i32(flag.into()));
        let format = [self.b.i64(1 << (width - 1)), self.b.i64(infinity)];
        let mut result = self.b.i64(0);
        for shift in (0..lanes).map(|lane| u64::from(lane * width)) {
            let pair = operands.map(|bits| self.b.int_by(IntOp::LShr, bits, shift));
            let args = [&pair[..], &format, &flags].concat();
            let chosen = self.b.builtin("gk_ptx_extreme", &args, Ty::I64);
            let chosen = self.b.int_by(IntOp::Shl, chosen, shift);
            result = self.b.int(IntOp::Or, result, chosen);
        }
        let result = self.b.resize(result, whole);
        self.give(result, false)
    }

    fn short_float(&mut self, opcode: &str, format: &str) -> Option<()> {
        let (family, pairs) =
            (if format.starts_with('b') { "bfloat16" } else { "half" }, format.ends_with("x2"));
        let kind = Kind::unsigned(if pairs { Ty::I32 } else { Ty::I16 });
        self.take("rn");
        let args = match opcode {
            "add" | "sub" | "mul" => self.sources([kind; 2])?.to_vec(),
            "fma" => self.sources([kind; 3])?.to_vec(),
            _ => return self.fail(unknown_modifier(opcode, format)),
        };
        let value = self.b.builtin(
            format!("gk_{family}_{opcode}{}", if pairs { "2" } else { "" }),
            &args,
            kind.ty,
        );
        self.give(value, false)
    }

    /// `.ftz` turns a denormal `float` into zero.
    pub(super) fn flush(&mut self, value: Value, flushes: bool) -> Value {
        if flushes && self.b.ty(value) == Ty::F32 {
            self.b.builtin("gk_ptx_flush", &[value], Ty::F32)
        } else {
            value
        }
    }

    pub(super) fn give_float(&mut self, mut value: Value, flushes: bool) -> Option<()> {
        value = self.flush(value, flushes);
        if self.take("sat") {
            value = self.b.builtin("GK_PTX_UNIT_RANGE", &[value], self.b.ty(value));
        }
        self.give(value, false)
    }
}
