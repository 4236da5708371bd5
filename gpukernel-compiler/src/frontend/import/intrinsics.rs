//! LLVM's target-independent intrinsics.

use gpukernel_abi::SiteKind;

use super::calls::arguments;
use super::memory::{Bytes, write_bytes};
use super::{Importer, Parts, bits, floats, integers, one, shape};
use crate::frontend::llvm::{Type, Val};
use crate::ir::{Builder, Cond, IntOp, Mem, Result, Ty, Value};

/// Hints, which give nothing that is used.
const IGNORED: &[&str] = &[
    "assume",
    "dbg",
    "donothing",
    "experimental",
    "invariant",
    "lifetime",
    "prefetch",
    "sideeffect",
    "stackrestore",
    "stacksave",
    "var",
];

/// Those that give their first argument.
const TRANSPARENT: &[&str] = &["expect", "launder", "ptr", "ssa", "strip"];

/// Float functions that OpenCL C has under the same name.
const SAME_NAME: &[&str] = &[
    "acos", "asin", "atan", "atan2", "ceil", "copysign", "cos", "cosh", "exp", "exp10", "exp2",
    "fabs", "floor", "log", "log10", "log2", "pow", "rint", "round", "sin", "sinh", "tan", "tanh",
    "trunc",
];

/// Other float functions, with the OpenCL C or prelude function for each.
const RENAMED: &[(&str, &str)] = &[
    ("fma", "GK_FMA"),
    ("fmuladd", "GK_FMA"),
    ("ldexp", "GK_LDEXP"),
    ("maximum", "GK_MAXIMUM"),
    ("minimum", "GK_MINIMUM"),
    ("nearbyint", "rint"),
    ("powi", "GK_POWN"),
    ("roundeven", "rint"),
];

/// The number that clang gives `llvm.ubsantrap` for a division by zero.
const DIVISION_CHECK: u64 = 3;

impl<'m> Importer<'_, 'm> {
    /// `name` comes without `llvm.`.
    pub(super) fn intrinsic(&mut self, call: Val<'m>, name: &str) -> Result<Parts> {
        let (base, rest) = name.split_once('.').unwrap_or((name, ""));
        let operands = arguments(call);
        let is_hint =
            IGNORED.contains(&base) && (base != "experimental" || rest.starts_with("noalias"));
        match base {
            _ if is_hint => {
                Ok(self.types(call.ty())?.iter().map(|&ty| self.b.constant(ty, 0)).collect())
            }
            _ if TRANSPARENT.contains(&base) => self.operand(call, 0),
            "ubsantrap" if operands[0].int_value() == Some(DIVISION_CHECK) => {
                self.fault(SiteKind::DivisionByZero)
            }
            "trap" | "debugtrap" | "ubsantrap" => self.fault(SiteKind::Trap),
            "memcpy" | "memmove" | "memset" => {
                let args = self.flat_arguments(call)?;
                let (bytes, pointers) = match base {
                    "memcpy" => (Bytes::Copy(args[1]), 2),
                    "memmove" => (Bytes::Move(args[1]), 2),
                    _ => (Bytes::Fill(args[1]), 1),
                };
                let align =
                    (0..pointers).map(|index| call.argument_alignment(index)).min().unwrap_or(1);
                let volatile = operands[3].int_value() == Some(1);
                write_bytes(
                    &mut self.b,
                    args[0],
                    bytes,
                    args[2],
                    Mem { align, volatile, atomic: false },
                );
                Ok(Parts::new())
            }
            "is" if rest.starts_with("constant") => Ok(one(self.b.constant(Ty::Bool, 0))),
            "objectsize" => {
                let unknown = if operands[1].int_value() == Some(1) { 0 } else { u64::MAX };
                Ok(one(self.b.constant(self.types(call.ty())?[0], unknown)))
            }
            _ => self.lanewise(call.ty(), &operands, |this, args| {
                let ty = operands.first().map_or(call.ty(), |first| first.ty()).lane();
                let parts = match ty.int_bits() {
                    Some(bits) => integer_intrinsic(&mut this.b, base, rest, args, bits),
                    None if ty.count().is_none() => this.float_intrinsic(base, args, ty),
                    None => None,
                };
                parts.map_or_else(
                    || this.unsupported(format_args!("the intrinsic `llvm.{name}`")),
                    Ok,
                )
            }),
        }
    }

    fn float_intrinsic(&mut self, base: &str, args: &[Parts], ty: Type<'m>) -> Option<Parts> {
        let b = &mut self.b;
        let first = *args.first()?.first()?;
        let held = b.ty(first);
        if base == "is" {
            let exponent = match (held, ty.kind()) {
                (Ty::F64, _) => 11,
                (_, crate::frontend::llvm::TypeKind::LLVMHalfTypeKind) => 5,
                _ => 8,
            };
            let raw = b.reinterpret(first, Ty::int(held.bits()));
            let args = [b.resize(raw, Ty::I64), args[1][0], b.i32(held.bits()), b.i32(exponent)];
            return Some(one(b.builtin("gk_is_float_class", &args, Ty::Bool)));
        }
        let function = match (base, held) {
            ("fma", Ty::I16) => return None,
            ("canonicalize", _) => return Some(one(first)),
            ("minnum", Ty::F64) => "gk_ordered_min_f64",
            ("minnum", _) => "gk_ordered_min_f32",
            ("maxnum", Ty::F64) => "gk_ordered_max_f64",
            ("maxnum", _) => "gk_ordered_max_f32",
            ("ldexp", Ty::F32 | Ty::I16) => "gk_float_ldexp",
            ("sqrt", Ty::F64) => "sqrt",
            ("sqrt", _) => "gk_root",
            _ => SAME_NAME
                .iter()
                .find(|&&same| same == base)
                .or_else(|| RENAMED.iter().find(|(from, _)| *from == base).map(|(_, to)| to))?,
        };
        let widen = |arg: &Parts| {
            if b.ty(arg[0]) == held { floats::widen(b, arg[0], ty) } else { arg[0] }
        };
        let wide: Parts = args.iter().map(widen).collect();
        if matches!(base, "ldexp" | "powi") && b.ty(wide[1]) != Ty::I32 {
            return None;
        }
        let result = b.builtin(function, &wide, b.ty(wide[0]));
        Some(one(floats::narrow(b, result, ty)))
    }
}

fn integer_intrinsic(
    b: &mut Builder<'_>,
    base: &str,
    rest: &str,
    args: &[Parts],
    bits: u32,
) -> Option<Parts> {
    use integers::{binary, compare, constant, resize, select};
    let signed = base.starts_with('s');
    let less = if signed { Cond::SLt } else { Cond::ULt };
    let x = args.first()?;
    Some(match base {
        "smin" | "umin" | "smax" | "umax" => {
            let below = compare(b, less, x, &args[1], bits);
            let (first, second) = if base.ends_with("min") { (x, &args[1]) } else { (&args[1], x) };
            select(b, below, first, second)
        }
        "abs" => {
            let zero = constant(b, 0, bits);
            let (negative, negated) =
                (compare(b, Cond::SLt, x, &zero, bits), binary(b, IntOp::Sub, &zero, x, bits)?);
            select(b, negative, &negated, x)
        }
        "sadd" | "uadd" | "ssub" | "usub" | "smul" | "umul" => {
            let op = [IntOp::Add, IntOp::Sub, IntOp::Mul]
                [["add", "sub", "mul"].iter().position(|op| base.ends_with(op))?];
            let wide = (2 * bits).max(32);
            let (x, y) =
                (resize(b, x, bits, wide, signed), resize(b, &args[1], bits, wide, signed));
            let exact = binary(b, op, &x, &y, wide)?;
            let mut wrapped = resize(b, &exact, wide, bits, false);
            let again = resize(b, &wrapped, bits, wide, signed);
            let overflow = compare(b, Cond::Ne, &exact, &again, wide);
            if rest.starts_with("with.overflow") {
                wrapped.push(overflow);
                return Some(wrapped);
            }
            if !rest.starts_with("sat") || bits > 64 {
                return None;
            }
            let top = crate::ir::low_bits(bits - u32::from(signed));
            let (zero, highest, lowest) =
                (constant(b, 0, wide), constant(b, top, bits), constant(b, !top, bits));
            let negative = compare(b, Cond::SLt, &exact, &zero, wide);
            let bound = select(b, negative, &lowest, &highest);
            select(b, overflow, &bound, &wrapped)
        }
        "fshl" | "fshr" if bits.is_power_of_two() && bits > 1 => {
            let (width, mask) =
                (constant(b, bits.into(), bits), constant(b, u64::from(bits) - 1, bits));
            let amount = binary(b, IntOp::And, &args[2], &mask, bits)?;
            if base == "fshl" && *x == args[1] && bits <= 64 {
                return Some(one(b.builtin("rotate", &[x[0], amount[0]], b.ty(x[0]))));
            }
            let other = binary(b, IntOp::Sub, &width, &amount, bits)?;
            let (up, down) = if base == "fshl" { (&amount, &other) } else { (&other, &amount) };
            let (high, low) = (
                binary(b, IntOp::Shl, x, up, bits)?,
                binary(b, IntOp::LShr, &args[1], down, bits)?,
            );
            let joined = binary(b, IntOp::Or, &high, &low, bits)?;
            let zero = constant(b, 0, bits);
            let unshifted = compare(b, Cond::Eq, &amount, &zero, bits);
            select(b, unshifted, &args[usize::from(base == "fshr")], &joined)
        }
        "bswap" => {
            let whole: Vec<_> = shape::int_leaves(bits).collect();
            let byte = |at: u32| shape::Leaf { ty: Ty::I8, bits: 8, at: at.into() };
            let bytes: Vec<_> = (0..bits).step_by(8).map(byte).collect();
            let mut values = bits::regroup(b, x, &whole, &bytes);
            values.reverse();
            bits::regroup(b, &values, &bytes, &whole)
        }
        "bitreverse" | "ctpop" | "ctlz" | "cttz" => {
            let padded = if bits <= 32 { 32 } else { bits.next_multiple_of(64) };
            let limbs = resize(b, x, bits, padded, false);
            let result = count_bits(b, base, &limbs, bits, padded)?;
            resize(b, &result, padded, bits, false)
        }
        _ => return None,
    })
}

/// `limbs` hold an integer of `bits` bits in `padded` bits, as does the result.
fn count_bits(
    b: &mut Builder<'_>,
    base: &str,
    limbs: &[Value],
    bits: u32,
    padded: u32,
) -> Option<Parts> {
    let ty = b.ty(limbs[0]);
    let spare = integers::constant(b, (padded - bits).into(), padded);
    let reverse = if ty == Ty::I32 { "gk_reverse_u32" } else { "gk_reverse_u64" };
    let reversed = |b: &mut Builder<'_>| {
        let all: Parts = limbs.iter().rev().map(|&limb| b.builtin(reverse, &[limb], ty)).collect();
        integers::binary(b, IntOp::LShr, &all, &spare, padded)
    };
    let mut count = b.constant(ty, 0);
    match base {
        "bitreverse" => return reversed(b),
        "ctpop" => {
            for &limb in limbs {
                let here = b.builtin("popcount", &[limb], ty);
                count = b.int(IntOp::Add, count, here);
            }
        }
        _ => {
            let limbs = if base == "cttz" { reversed(b)? } else { limbs.into() };
            for limb in limbs {
                let (here, empty) =
                    (b.builtin("clz", &[limb], ty), b.compare_to(Cond::Eq, limb, 0));
                let through = b.int(IntOp::Add, here, count);
                count = if through == here { here } else { b.select(empty, through, here) };
            }
            count = b.int(IntOp::Sub, count, spare[0]);
        }
    }
    Some(integers::resize(b, &[count], ty.bits(), padded, false))
}
