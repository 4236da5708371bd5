//! Integers of any width, over the IR's 8, 16, 32 and 64 bits.
//!
//! Each function takes and gives the parts of integers of `bits` bits, whose spare bits are zero.

use super::shape::int_leaves;
use super::{Parts, bits, one};
use crate::ir::{Builder, Cast, Cond, IntOp, Ty, Value, low_bits};

/// The bits that count in the top part.
fn top_bits(bits: u32) -> u32 {
    (bits - 1) % 64 + 1
}

/// Clears the spare bits.
pub fn wrap(b: &mut Builder<'_>, mut parts: Parts, bits: u32) -> Parts {
    if let Some(top) = parts.last_mut() {
        *top = b.int_by(IntOp::And, *top, low_bits(top_bits(bits)));
    }
    parts
}

/// Fills the spare bits with the sign.
pub fn spread_sign(b: &mut Builder<'_>, parts: &[Value], bits: u32) -> Parts {
    let mut parts = Parts::from(parts);
    if let Some(top) = parts.last_mut() {
        let spare = u64::from(b.ty(*top).bits() - top_bits(bits));
        let raised = b.int_by(IntOp::Shl, *top, spare);
        *top = b.int_by(IntOp::AShr, raised, spare);
    }
    parts
}

pub fn resize(b: &mut Builder<'_>, parts: &[Value], from: u32, to: u32, signed: bool) -> Parts {
    let leaves: Vec<_> = int_leaves(to).collect();
    if !signed || to <= from {
        if let ([value], [leaf]) = (parts, &leaves[..]) {
            let resized = one(b.resize(*value, leaf.ty));
            return if to < from { wrap(b, resized, to) } else { resized };
        }
        return bits::regroup(b, parts, &int_leaves(from).collect::<Vec<_>>(), &leaves);
    }
    let mut parts = spread_sign(b, parts, from);
    let top = parts.len() - 1;
    parts[top] = b.cast(Cast::SignExtend, parts[top], leaves[0].ty);
    if leaves.len() > parts.len() {
        let sign = b.int_by(IntOp::AShr, parts[top], 63);
        parts.resize(leaves.len(), sign);
    }
    wrap(b, parts, to)
}

pub fn compare(b: &mut Builder<'_>, cond: Cond, x: &[Value], y: &[Value], bits: u32) -> Value {
    let (x, y) = match cond {
        Cond::SLt | Cond::SLe if bits == 1 => {
            return compare(b, if cond == Cond::SLt { Cond::ULt } else { Cond::ULe }, y, x, 1);
        }
        Cond::SLt | Cond::SLe => (spread_sign(b, x, bits), spread_sign(b, y, bits)),
        _ => (x.into(), y.into()),
    };
    let lower = match cond {
        Cond::SLt => Cond::ULt,
        Cond::SLe => Cond::ULe,
        other => other,
    };
    let cond_of = |limb: usize| if limb + 1 == x.len() { cond } else { lower };
    let mut result = b.compare(cond_of(0), x[0], y[0]);
    for limb in 1..x.len() {
        let equal = b.compare(Cond::Eq, x[limb], y[limb]);
        let here = b.compare(cond_of(limb), x[limb], y[limb]);
        result = b.select(equal, result, here);
    }
    result
}

/// `None` for a division of more than 128 bits.
pub fn binary(
    b: &mut Builder<'_>,
    op: IntOp,
    x: &[Value],
    y: &[Value],
    bits: u32,
) -> Option<Parts> {
    use IntOp::*;
    if matches!(op, And | Or | Xor) {
        return Some(x.iter().zip(y).map(|(&x, &y)| b.int(op, x, y)).collect());
    }
    let op = match op {
        _ if matches!(bits, 32 | 64) => op,
        AddNsw => Add,
        SubNsw => Sub,
        MulNsw => Mul,
        other => other,
    };
    if bits == 1 {
        let (x, y) = (b.resize(x[0], Ty::I8), b.resize(y[0], Ty::I8));
        let wide = b.int(op, x, y);
        return Some(one(b.resize(wide, Ty::Bool)));
    }
    let x = if matches!(op, SDiv | SRem | AShr) { spread_sign(b, x, bits) } else { x.into() };
    let y = if matches!(op, SDiv | SRem) { spread_sign(b, y, bits) } else { y.into() };
    let parts = match op {
        _ if bits <= 64 => one(b.int(op, x[0], y[0])),
        Add | Sub => carry_chain(b, op, &x, &y),
        Mul => multiply(b, &x, &y),
        Shl | LShr | AShr => shift(b, op, &x, y[0]),
        _ if bits > 128 => return None,
        _ => {
            let function =
                if matches!(op, SDiv | SRem) { "gk_divide_i128" } else { "gk_divide_u128" };
            let first = if matches!(op, UDiv | SDiv) { 0 } else { 2 };
            let limb = |index| {
                let index = b.i32(index);
                b.builtin(function, &[x[0], x[1], y[0], y[1], index], Ty::I64)
            };
            (first..first + 2).map(limb).collect()
        }
    };
    Some(wrap(b, parts, bits))
}

fn carry_chain(b: &mut Builder<'_>, op: IntOp, x: &[Value], y: &[Value]) -> Parts {
    let step = |b: &mut Builder<'_>, x: Value, y: Value| {
        let result = b.int(op, x, y);
        let carry = b.compare(Cond::ULt, if op == IntOp::Add { result } else { x }, y);
        (result, b.resize(carry, Ty::I64))
    };
    let mut carry = b.i64(0);
    let limb = |(&x, &y)| {
        let (partial, first) = step(b, x, y);
        let (result, second) = step(b, partial, carry);
        carry = b.int(IntOp::Or, first, second);
        result
    };
    x.iter().zip(y).map(limb).collect()
}

fn multiply(b: &mut Builder<'_>, x: &[Value], y: &[Value]) -> Parts {
    let zeros = Parts::from_elem(b.i64(0), x.len());
    let mut sum = zeros.clone();
    for (row, &factor) in y.iter().enumerate() {
        if b.m.constant_of(factor) == Some(0) {
            continue;
        }
        let (mut low, mut high) = (zeros.clone(), zeros.clone());
        for column in row..x.len() {
            low[column] = b.int(IntOp::Mul, x[column - row], factor);
            if column > row {
                high[column] = b.builtin("mul_hi", &[x[column - row - 1], factor], Ty::I64);
            }
        }
        sum = carry_chain(b, IntOp::Add, &sum, &low);
        sum = carry_chain(b, IntOp::Add, &sum, &high);
    }
    sum
}

/// Moves whole limbs by each bit of the amount, then the bits that remain.
fn shift(b: &mut Builder<'_>, op: IntOp, x: &[Value], amount: Value) -> Parts {
    let left = op == IntOp::Shl;
    let fill = if op == IntOp::AShr { b.int_by(op, x[x.len() - 1], 63) } else { b.i64(0) };
    let from = |limbs: &[Value], limb: usize, distance: usize| {
        let source = if left { limb.wrapping_sub(distance) } else { limb + distance };
        limbs.get(source).copied().unwrap_or(fill)
    };
    let mut limbs = Parts::from(x);
    for distance in (0..).map(|bit| 1 << bit).take_while(|&distance| distance < x.len()) {
        let bit = b.int_by(IntOp::And, amount, 64 * distance as u64);
        let moves = b.compare_to(Cond::Ne, bit, 0);
        limbs = (0..x.len())
            .map(|limb| b.select(moves, from(&limbs, limb, distance), limbs[limb]))
            .collect();
    }
    let near = b.int_by(IntOp::And, amount, 63);
    let width = b.i64(64);
    let far = b.int(IntOp::Sub, width, near);
    let (toward, away) = if left { (IntOp::Shl, IntOp::LShr) } else { (IntOp::LShr, IntOp::Shl) };
    let limb = |limb| {
        let kept = b.int(toward, limbs[limb], near);
        let spilled = b.int(away, from(&limbs, limb, 1), far);
        b.int(IntOp::Or, kept, spilled)
    };
    (0..x.len()).map(limb).collect()
}

pub fn constant(b: &mut Builder<'_>, value: u64, bits: u32) -> Parts {
    let limb = |leaf: super::shape::Leaf| {
        b.constant(leaf.ty, if leaf.at == 0 { value & low_bits(leaf.bits) } else { 0 })
    };
    int_leaves(bits).map(limb).collect()
}

pub fn select(b: &mut Builder<'_>, condition: Value, x: &[Value], y: &[Value]) -> Parts {
    x.iter().zip(y).map(|(&x, &y)| b.select(condition, x, y)).collect()
}
