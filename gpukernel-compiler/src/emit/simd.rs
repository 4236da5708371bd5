//! Instructions on vectors. `prelude/simd.cl` says which drivers compile them.

use super::types::{type_name, vector_name};
use super::values::{comparison_symbol, integer_symbol, symbol};
use super::{Emitter, line};
use crate::ir::{
    Cast, Cond, FloatCond, FloatOp, Inst, IntOp, LANES, Named, Op, Simd, Ty, Value, low_bits,
};
use crate::prelude;

/// The vector of signed integers as wide as `ty`, which is also what comparing two of `ty` gives.
fn signed_vector(ty: Ty) -> &'static str {
    let integer = if ty == Ty::Bool { Ty::I32 } else { Ty::int(ty.bits()) };
    vector_name(integer).trim_start_matches('u')
}

fn convert(vector: &str, to: &str) -> String {
    format!("__builtin_convertvector({vector}, {to})")
}

fn reinterpret(vector: &str, to: &str) -> String {
    format!("__builtin_astype({vector}, {to})")
}

impl Emitter<'_> {
    /// Prints `inst` if it is one of these.
    pub(super) fn simd_instruction(&mut self, inst: &Inst) -> bool {
        let has_vector = inst.args.iter().chain(&inst.results).any(|&it| self.m.is_vector(it));
        let expression = match inst.op {
            Op::Simd(simd) => self.across_lanes(simd, inst),
            _ if !has_vector => return false,
            Op::Load(mem) => self.neighbours(inst.args[0], inst.results[0], mem.align),
            Op::Store(mem) => {
                let place = self.neighbours(inst.args[0], inst.args[1], mem.align);
                format!("{place} = {}", self.operand(inst.args[1]))
            }
            _ => self.elementwise(inst),
        };
        match inst.results.first() {
            Some(&result) => self.assign(result, &expression),
            None => line!(self, "{expression};"),
        }
        true
    }

    /// A value as a vector, also if it is a scalar.
    fn lanes(&self, value: Value) -> String {
        let (ty, operand) = (self.m.ty(value), self.operand(value));
        match ty {
            _ if self.m.is_vector(value) => operand,
            Ty::Bool => format!("((uint16)(-(uint){operand}))"),
            _ => format!("(({})({operand}))", vector_name(ty)),
        }
    }

    fn signed_lanes(&self, value: Value) -> String {
        reinterpret(&self.lanes(value), signed_vector(self.m.ty(value)))
    }

    fn neighbours(&mut self, pointer: Value, data: Value, align: u32) -> String {
        let ty = self.m.ty(data);
        let name = self.access_type(ty, LANES as usize, align.min(ty.bytes()));
        format!("*({} {name} *){}", self.space(pointer), self.operand(pointer))
    }

    fn across_lanes(&self, simd: Simd, inst: &Inst) -> String {
        let name = format!("GK_SIMD_{}", simd.name().to_uppercase());
        let operands = self.operands(&inst.args);
        let data = inst.results.iter().chain(inst.args.last()).next().map(|&it| self.m.ty(it));
        let element = data.map_or("", type_name);
        match simd {
            Simd::Fits | Simd::FitsLate | Simd::Ramp => self.named(&name).into(),
            Simd::Spread => self.lanes(inst.args[0]),
            Simd::First => format!("{operands}.s0"),
            Simd::Any | Simd::All | Simd::Sum | Simd::Prefetch => {
                format!("{}({operands})", self.named(&name))
            }
            Simd::Gather => {
                let name = format!("{name}_{}", data.map_or(0, Ty::bytes));
                format!("{}({element}, {operands})", self.named(&name))
            }
            Simd::Scatter => {
                let mover = format!("gk_simd_scatter_{}", data.map_or(0, Ty::bytes));
                format!("{}({}, {element}, {operands})", self.named(&name), self.named(&mover))
            }
            Simd::LoadSome | Simd::StoreSome => {
                let mover = format!("{name}_{}", data.map_or(0, Ty::bytes));
                let (space, mover) = (self.space(inst.args[0]), self.named(&mover));
                format!("{}({mover}, {space}, {element}, {operands})", self.named(&name))
            }
            Simd::LoadStrided | Simd::StoreStrided => {
                let space = self.space(inst.args[0]);
                format!("{}({space}, {element}, {operands})", self.named(&name))
            }
        }
    }

    fn elementwise(&self, inst: &Inst) -> String {
        let (args, ty) = (&inst.args[..], self.m.ty(inst.results[0]));
        let lanes = |index: usize| self.lanes(args[index]);
        let infix = |symbol: &str| format!("{} {symbol} {}", lanes(0), lanes(1));
        let mask = |comparison: String| convert(&comparison, vector_name(Ty::Bool));
        match &inst.op {
            Op::Copy => lanes(0),
            Op::Int(op) => self.integer_lanes(*op, args[0], args[1]),
            Op::Float { op: FloatOp::Div, .. } => match self.exact_reciprocal(args[1]) {
                Some(factor) => format!("{} * {factor}", lanes(0)),
                None => infix("/"),
            },
            Op::Float { op, .. } => infix(symbol(*op)),
            Op::Negate => format!("-{}", lanes(0)),
            Op::Compare(cond @ (Cond::SLt | Cond::SLe)) => {
                let [a, b] = [0, 1].map(|index| self.signed_lanes(args[index]));
                mask(format!("{a} {} {b}", comparison_symbol(*cond)))
            }
            Op::Compare(cond) => mask(infix(comparison_symbol(*cond))),
            Op::FloatCompare(FloatCond::Eq) => mask(infix("==")),
            Op::FloatCompare(FloatCond::Lt) => mask(infix("<")),
            Op::FloatCompare(FloatCond::Le) => mask(infix("<=")),
            Op::Select if self.m.is_vector(args[0]) => {
                let condition = convert(&self.signed_lanes(args[0]), signed_vector(ty));
                format!("{condition} ? {} : {}", lanes(1), lanes(2))
            }
            Op::Select => format!("{} ? {} : {}", self.operand(args[0]), lanes(1), lanes(2)),
            Op::Cast(cast) => self.cast_lanes(*cast, args[0], ty),
            Op::Builtin(name) => {
                let name = prelude::in_vectors(name).expect("`Legal` holds only such built-ins");
                let args: Vec<_> = (0..args.len()).map(lanes).collect();
                format!("{}({})", self.named(&name), args.join(", "))
            }
            op => unreachable!("`Legal` rules out {op} on vectors"),
        }
    }

    /// A divisor is a safe constant, or else the division is unsigned and the divisor is not zero.
    fn integer_lanes(&self, op: IntOp, a: Value, b: Value) -> String {
        use IntOp::*;
        let (ty, x, y, symbol) = (self.m.ty(a), self.lanes(a), self.lanes(b), integer_symbol(op));
        let (vector, bits, known) = (vector_name(ty), ty.bits(), self.m.constant_of(b));
        let signed = |y: &str| {
            let y = reinterpret(y, signed_vector(ty));
            reinterpret(&format!("{} {symbol} {y}", self.signed_lanes(a)), vector)
        };
        let widest = format!("({vector})({})", bits - 1);
        let is_in_range = known.is_some_and(|amount| amount < bits.into());
        match op {
            UDiv if known.is_none() && ty == Ty::I32 && !self.m.is_vector(b) => {
                format!("{}({x}, {})", self.named("gk_simd_divide_by"), self.operand(b))
            }
            UDiv if known.is_none() => {
                format!("{}({x}, {y})", self.named(&format!("gk_simd_divide_{bits}")))
            }
            AShr if !is_in_range => signed(&format!("{y} < {widest} ? {y} : {widest}")),
            Shl | LShr if !is_in_range => {
                format!("{y} <= {widest} ? {x} {symbol} {y} : ({vector})(0)")
            }
            SDiv | SRem | AShr => signed(&y),
            _ => format!("{x} {symbol} {y}"),
        }
    }

    fn cast_lanes(&self, cast: Cast, value: Value, to: Ty) -> String {
        let (x, from, vector) = (self.lanes(value), self.m.ty(value), vector_name(to));
        let saturate = |integer: &str, low: &str, bits: u32| {
            let (name, signed) = (self.named("GK_SIMD_SATURATE"), signed_vector(to));
            let nan = u64::from(from == Ty::F64 || to == Ty::I64) << (to.bits() - 1);
            let limits = format!("{low}, 0x1p{bits}f, {}ul, {nan}ul", low_bits(bits));
            reinterpret(&format!("{name}({integer}, {signed}, {x}, {limits})"), vector)
        };
        match cast {
            Cast::Resize if to == Ty::Bool => format!("-({} & 1u)", convert(&x, vector)),
            Cast::Resize | Cast::UnsignedToFloat if from == Ty::Bool => {
                convert(&format!("{x} & 1u"), vector)
            }
            Cast::Resize | Cast::UnsignedToFloat => convert(&x, vector),
            Cast::SignExtend | Cast::SignedToFloat => convert(&self.signed_lanes(value), vector),
            Cast::FloatToSigned => {
                let bits = to.bits() - 1;
                saturate(type_name(to).trim_start_matches('u'), &format!("-0x1p{bits}f"), bits)
            }
            Cast::FloatToUnsigned => saturate(type_name(to), "0.0f", to.bits()),
            Cast::Bits => reinterpret(&x, vector),
            Cast::PtrToInt | Cast::IntToPtr | Cast::ToShared | Cast::FromShared => {
                unreachable!("`Legal` rules out vectors of pointers")
            }
        }
    }
}
