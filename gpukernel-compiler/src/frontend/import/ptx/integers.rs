//! Integer arithmetic, logic and bit fields.

use super::{Kind, Machine};
use crate::frontend::import::integers::{binary, resize};
use crate::ir::{Cast, Cond, IntOp, Ty, Value};

/// Instructions that `prelude/ptx.cl` carries out: each with its function, how many operands have
/// the instruction's type, and how many more have 32 bits.
const IN_PRELUDE: &[(&str, &str, usize, usize)] = &[
    ("bfe", "gk_ptx_bfe", 1, 2),
    ("bfi", "gk_ptx_bfi", 2, 2),
    ("bfind", "gk_ptx_bfind", 1, 0),
    ("bmsk", "gk_ptx_bmsk", 2, 0),
    ("brev", "gk_ptx_brev", 1, 0),
    ("clz", "gk_ptx_clz", 1, 0),
    ("lop3", "gk_ptx_lop3", 4, 0),
    ("popc", "gk_ptx_popc", 1, 0),
    ("prmt", "gk_ptx_prmt", 3, 0),
    ("sad", "gk_ptx_sad", 3, 0),
    ("shf", "gk_ptx_shf", 3, 0),
    ("szext", "gk_ptx_szext", 2, 0),
];

/// The modes of those instructions, and the number by which the prelude knows each.
const MODES: &[(&str, u32)] = &[
    ("shiftamt", 1),
    ("clamp", 1),
    ("wrap", 0),
    ("l", 2),
    ("r", 0),
    ("f4e", 1),
    ("b4e", 2),
    ("rc8", 3),
    ("ecl", 4),
    ("ecr", 5),
    ("rc16", 6),
];

/// The other instructions.
const DIRECT: &str = "abs add addc and cnot div dp2a dp4a mad mad24 madc max min mul mul24 neg \
    not or rem shl shr sub subc vadd vshl vshr vsub xor";

pub fn is_known(opcode: &str) -> bool {
    DIRECT.split(' ').chain(IN_PRELUDE.iter().map(|entry| entry.0)).any(|known| known == opcode)
}

impl Machine<'_, '_> {
    pub(super) fn integer(&mut self, opcode: &str) -> Option<()> {
        if let Some(pair) = self.take_any(&["s16x2", "u16x2"]) {
            return self.integer_pair(opcode, pair == "s16x2");
        }
        let kind = self.kind().filter(|kind| kind.ty.is_int())?;
        let pick = |signed, unsigned| if kind.signed { signed } else { unsigned };
        let value = match opcode {
            "and" => self.simple(IntOp::And, kind)?,
            "or" => self.simple(IntOp::Or, kind)?,
            "xor" => self.simple(IntOp::Xor, kind)?,
            "not" => self.sources([kind]).map(|[x]| self.b.not(x))?,
            _ if kind.ty == Ty::Bool => return None,
            "add" | "addc" | "sub" | "subc" => {
                let [x, y] = self.sources([kind; 2])?;
                self.sum(opcode, x, y)?
            }
            "mul" | "mad" | "madc" | "mul24" | "mad24" => self.product(opcode, kind)?,
            "div" => self.simple(pick(IntOp::SDiv, IntOp::UDiv), kind)?,
            "rem" => self.simple(pick(IntOp::SRem, IntOp::URem), kind)?,
            "shl" | "shr" => {
                let [x, by] = self.sources([kind, Kind::U32])?;
                self.shift(
                    if opcode == "shl" { IntOp::Shl } else { pick(IntOp::AShr, IntOp::LShr) },
                    x,
                    by,
                )
            }
            "min" | "max" => {
                let ([x, y], relu) = (self.sources([kind; 2])?, self.take("relu"));
                self.extreme_of(opcode == "max", kind.signed, relu, [x, y])
            }
            "neg" | "abs" | "cnot" => {
                let [x] = self.sources([kind])?;
                let (negated, negative) =
                    (self.b.int_by(IntOp::Mul, x, u64::MAX), self.b.compare_to(Cond::SLt, x, 0));
                match opcode {
                    "neg" => negated,
                    "abs" => self.b.select(negative, negated, x),
                    _ => self.b.compare_to(Cond::Eq, x, 0),
                }
            }
            "dp4a" | "dp2a" => {
                let (first, [x, y, z]) = (self.kind()?, self.sources([Kind::U32; 3])?);
                let half = if opcode == "dp2a" {
                    1 + u32::from(self.take_any(&["lo", "hi"])? == "hi")
                } else {
                    0
                };
                let rest =
                    [first.signed.into(), kind.signed.into(), half].map(|flag| self.b.i32(flag));
                self.b.builtin("gk_ptx_dot", &[[x, y, z], rest].concat(), Ty::I32)
            }
            "vadd" | "vsub" | "vshl" | "vshr" => self.video(opcode, kind)?,
            _ => self.in_prelude(opcode, kind)?,
        };
        self.give(value, false)
    }

    fn integer_pair(&mut self, opcode: &str, signed: bool) -> Option<()> {
        let operands =
            self.sources([Kind::U32; 2]).filter(|_| matches!(opcode, "add" | "min" | "max"))?;
        let relu = self.take("relu");
        let value = self.each_lane(&operands, 2, |this, lane| match opcode {
            "add" => this.b.int(IntOp::Add, lane[0], lane[1]),
            _ => this.extreme_of(opcode == "max", signed, relu, [lane[0], lane[1]]),
        });
        self.give(value, false)
    }

    fn extreme_of(&mut self, greater: bool, signed: bool, relu: bool, [x, y]: [Value; 2]) -> Value {
        let below = self.b.compare(if signed { Cond::SLt } else { Cond::ULt }, x, y);
        let chosen = if greater { self.b.select(below, y, x) } else { self.b.select(below, x, y) };
        let zero = self.b.constant(self.b.ty(x), 0);
        if relu { self.extreme_of(true, signed, false, [chosen, zero]) } else { chosen }
    }

    fn simple(&mut self, op: IntOp, kind: Kind) -> Option<Value> {
        let [x, y] = self.sources([kind; 2])?;
        Some(self.b.int(op, x, y))
    }

    fn shift(&mut self, op: IntOp, x: Value, by: Value) -> Value {
        let (far, limit) = (self.b.compare_to(Cond::ULt, by, 64), self.b.i32(64));
        let by = self.b.select(far, by, limit);
        let by = self.b.resize(by, self.b.ty(x));
        self.b.int(op, x, by)
    }

    /// An opcode that ends in `c` takes the carry flag, and `.cc` sets it.
    fn sum(&mut self, opcode: &str, x: Value, y: Value) -> Option<Value> {
        let (op, ty) =
            (if opcode.starts_with("sub") { IntOp::Sub } else { IntOp::Add }, self.b.ty(x));
        if ty == Ty::I32 && !opcode.ends_with('c') && self.take("sat") {
            let subtracts = self.b.i32((op == IntOp::Sub).into());
            return Some(self.b.builtin("gk_ptx_saturating_sum", &[x, y, subtracts], ty));
        }
        // As in the hardware, a subtraction sets the flag when it does not borrow.
        let inverted = (op == IntOp::Sub).into();
        let carry = if opcode.ends_with('c') {
            let flag = self.carry();
            self.b.int_by(IntOp::Xor, flag, inverted)
        } else {
            self.b.constant(Ty::Bool, 0)
        };
        let carry = self.b.resize(carry, ty);
        let partial = self.b.int(op, x, y);
        let total = self.b.int(op, partial, carry);
        if self.take("cc") {
            let pairs = if op == IntOp::Add {
                [(partial, y), (total, carry)]
            } else {
                [(x, y), (partial, carry)]
            };
            let [first, second] = pairs.map(|(less, more)| self.b.compare(Cond::ULt, less, more));
            let carried = self.b.int(IntOp::Or, first, second);
            self.registers.carry = Some(self.b.int_by(IntOp::Xor, carried, inverted));
        }
        Some(total)
    }

    fn product(&mut self, opcode: &str, kind: Kind) -> Option<Value> {
        let (part, bits) = (self.take_any(&["lo", "hi", "wide"])?, kind.ty.bits());
        let result_bits =
            Some(if part == "wide" { 2 * bits } else { bits }).filter(|&bits| bits <= 64)?;
        let (x, y, addend) = match opcode.starts_with("mad") {
            true => self
                .sources([kind, kind, Kind { ty: Ty::int(result_bits), ..kind }])
                .map(|[x, y, z]| (x, y, Some(z)))?,
            false => self.sources([kind; 2]).map(|[x, y]| (x, y, None))?,
        };
        let (factor_bits, dropped) = if opcode.ends_with("24") { (24, 16) } else { (bits, bits) };
        let [x, y] = [x, y].map(|factor| {
            let factor = resize(self.b, &[factor], bits, factor_bits, false);
            resize(self.b, &factor, factor_bits, 2 * bits, kind.signed)
        });
        let mut product = binary(self.b, IntOp::Mul, &x, &y, 2 * bits)?;
        if part == "hi" {
            let by = crate::frontend::import::integers::constant(self.b, dropped.into(), 2 * bits);
            product = binary(self.b, IntOp::LShr, &product, &by, 2 * bits)?;
        }
        let product = resize(self.b, &product, 2 * bits, result_bits, false)[0];
        addend.map_or(Some(product), |addend| self.sum(opcode, product, addend))
    }

    /// The scalar video instructions on whole unsigned words, with an optional addition.
    fn video(&mut self, opcode: &str, kind: Kind) -> Option<Value> {
        if [kind, self.kind()?, self.kind()?] != [Kind::U32; 3] {
            return None;
        }
        let [x, y, z] = match self.take("add") {
            true => self.sources([kind; 3])?,
            false => self.sources([kind; 2]).map(|[x, y]| [x, y, self.b.i32(0)])?,
        };
        let value = match opcode {
            "vadd" => self.b.int(IntOp::Add, x, y),
            "vsub" => self.b.int(IntOp::Sub, x, y),
            _ => {
                let by = if self.take_any(&["clamp", "wrap"])? == "wrap" {
                    self.b.int_by(IntOp::And, y, 31)
                } else {
                    y
                };
                self.shift(if opcode == "vshl" { IntOp::Shl } else { IntOp::LShr }, x, by)
            }
        };
        Some(self.b.int(IntOp::Add, value, z))
    }

    /// The function takes the operands in 64 bits, then the width, the signedness and the mode.
    fn in_prelude(&mut self, opcode: &str, kind: Kind) -> Option<Value> {
        let &(_, function, typed, words) = IN_PRELUDE.iter().find(|entry| entry.0 == opcode)?;
        let operands = self.operands.get(1..).filter(|rest| rest.len() == typed + words)?.to_vec();
        let mut args = Vec::new();
        for (index, operand) in operands.into_iter().enumerate() {
            let kind = if index < typed { kind } else { Kind::U32 };
            let value = self.read(operand, kind)?;
            args.push(self.b.cast(
                if kind.signed { Cast::SignExtend } else { Cast::Resize },
                value,
                Ty::I64,
            ));
        }
        let mode = MODES.iter().filter(|(name, _)| self.take(name)).map(|(_, number)| number).sum();
        args.extend([kind.ty.bits(), kind.signed.into(), mode].map(|detail| self.b.i32(detail)));
        let value = self.b.builtin(function, &args, Ty::I64);
        Some(self.b.resize(
            value,
            if matches!(opcode, "bfind" | "clz" | "popc") { Ty::I32 } else { kind.ty },
        ))
    }
}
