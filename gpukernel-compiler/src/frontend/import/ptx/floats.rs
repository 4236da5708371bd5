//! Floating-point arithmetic.

use super::causes::unknown_modifier;
use super::formats::{Format, Limits};
use super::{FLOAT_TYPES, Kind, Machine};
use crate::ir::{Cond, FloatOp, IntOp, Op, Ty, Value};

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
        if let Some(format) = self.short_format() {
            return self.short_float(opcode, format);
        }
        let (kind, flushes) = (self.kind()?, self.take("ftz"));
        let (rounding, mode) = (self.take_any(&["approx", "full"]), self.mode());
        let args = self.operands.get(1..)?.to_vec().into_iter().map(|operand| {
            let value = self.read(operand, kind)?;
            Some(self.flush(value, flushes))
        });
        let mut args = args.collect::<Option<Vec<_>>>()?;
        if mode != 0 {
            let value = self.directed(opcode, &args, mode)?;
            return self.give_float(value, flushes);
        }
        if opcode == "rsqrt" && kind.ty == Ty::F64 && args.len() == 1 {
            let root = self.b.builtin("rsqrt", &args, Ty::F64);
            return self.give(root, false);
        }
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

    fn directed(&mut self, opcode: &str, operands: &[Value], mode: u32) -> Option<Value> {
        let name = match (opcode, operands.len()) {
            ("rcp" | "sqrt", 1) | ("add" | "sub" | "mul" | "div", 2) => opcode,
            ("fma" | "mad", 3) => "fma",
            _ => return None,
        };
        let ty = self.b.ty(operands[0]);
        let mut args: Vec<_> = operands.iter().map(|&operand| self.wide_bits(operand)).collect();
        args.push(self.b.i32(mode));
        let bits = self.in_format(&format!("gk_directed_{name}"), &args, Format::of(ty));
        Some(self.b.reinterpret(bits, ty))
    }

    /// `testp`.
    pub(super) fn classify(&mut self) -> Option<()> {
        let kind = self.kind().filter(|kind| kind.ty.is_float())?;
        let (format, [value]) = (Format::of(kind.ty), self.sources([kind])?);
        let (infinity, least_normal) = (format.infinity(), 1 << format.infinity().trailing_zeros());
        let class = self.modifiers.pop()?;
        let sizes = match class {
            "finite" => 0..infinity,
            "infinite" => infinity..infinity + 1,
            "number" => 0..infinity + 1,
            "notanumber" => infinity + 1..format.sign(),
            "normal" => least_normal..infinity,
            "subnormal" => 1..least_normal,
            _ => return None,
        };
        let bits = self.wide_bits(value);
        let size = self.b.int_by(IntOp::And, bits, format.sign() - 1);
        let above = self.b.int_by(IntOp::Sub, size, sizes.start);
        let mut holds = self.b.compare_to(Cond::ULt, above, sizes.end - sizes.start);
        if class == "normal" {
            // PTX counts zero as normal.
            let is_zero = self.b.compare_to(Cond::Eq, size, 0);
            holds = self.b.int(IntOp::Or, holds, is_zero);
        }
        self.give(holds, false)
    }

    /// `min` or `max`, which work on the bits of any format.
    fn extreme(&mut self, greater: bool) -> Option<()> {
        let name = self.take_any(FLOAT_TYPES)?;
        let format = Format::parse(name)?;
        let operands = self.sources([Kind::parse(name).unwrap_or(format.register()); 2])?;
        let operands = operands.map(|operand| self.b.reinterpret(operand, format.register().ty));
        let by_magnitude = self.take("xorsign") && self.take("abs");
        let flags = [greater, self.take("ftz"), self.take("NaN"), by_magnitude];
        let flags = flags.map(|flag| self.b.i32(flag.into()));
        let bits = [format.sign(), format.infinity()].map(|bits| self.b.i64(bits));
        let result = self.each_lane(&operands, format.lanes, |this, pair| {
            let pair = [pair[0], pair[1]].map(|operand| this.wide_bits(operand));
            let chosen =
                this.b.builtin("gk_ptx_extreme", &[&pair[..], &bits, &flags].concat(), Ty::I64);
            this.b.resize(chosen, Ty::int(format.bits()))
        });
        self.give(result, false)
    }

    fn short_float(&mut self, opcode: &str, format: Format) -> Option<()> {
        let (kind, limits) = (format.register(), self.limits());
        self.take("rn");
        let operands = self.operands.get(1..)?.to_vec();
        let mut args = self.read_all(&operands, kind)?;
        for arg in &mut args {
            *arg = self.limit(*arg, format, Limits { ftz: limits.ftz, ..Limits::default() });
        }
        let signs = format.in_each(format.sign());
        let value = match (opcode, args.len()) {
            ("add" | "sub" | "mul", 2) | ("fma", 3) => {
                let pairs = if format.lanes == 2 { "2" } else { "" };
                self.b.builtin(format!("gk_{}_{opcode}{pairs}", format.family()), &args, kind.ty)
            }
            ("neg" | "abs", 1) => {
                let (op, mask) =
                    if opcode == "neg" { (IntOp::Xor, signs) } else { (IntOp::And, !signs) };
                let bits = self.b.int_by(op, args[0], mask);
                self.canonical(bits, format, limits)
            }
            ("ex2" | "tanh", 1) if self.take("approx") => {
                let function = if opcode == "ex2" { "exp2" } else { "tanh" };
                self.each_lane(&args, format.lanes, |this, lane| {
                    let wide = this.widen(lane[0], format);
                    let result = this.b.builtin(function, &[wide], Ty::F32);
                    this.narrow(result, format)
                })
            }
            _ => return None,
        };
        let value = self.limit(value, format, limits);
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
