//! Division by what is not a safe constant, in terms of the one quotient that vectors have.

use crate::ir::*;

/// Any quotient or remainder, from an unsigned quotient of at least 32 bits whose divisor is not zero.
pub fn divide(b: &mut Builder<'_>, op: IntOp, x: Value, y: Value) -> Value {
    use IntOp::*;
    let (ty, is_signed) = (b.ty(x), matches!(op, SDiv | SRem));
    let wide = Ty::int(ty.bits().max(32));
    let [x, y] =
        [x, y].map(|it| b.cast(if is_signed { Cast::SignExtend } else { Cast::Resize }, it, wide));
    // All ones where negative.
    let [x_sign, y_sign] = [x, y].map(|it| {
        if is_signed { b.int_by(AShr, it, u64::from(wide.bits()) - 1) } else { b.constant(wide, 0) }
    });
    let negate_if = |b: &mut Builder<'_>, value, sign| {
        let flipped = b.int(Xor, value, sign);
        b.int(Sub, flipped, sign)
    };
    let (dividend, divisor) = (negate_if(b, x, x_sign), negate_if(b, y, y_sign));
    let (is_zero, one) = (b.compare_to(Cond::Eq, y, 0), b.constant(wide, 1));
    let divisor = b.select(is_zero, one, divisor);
    let (quotient, sign) = (b.int(UDiv, dividend, divisor), b.int(Xor, x_sign, y_sign));
    let mut result = negate_if(b, quotient, sign);
    if matches!(op, URem | SRem) {
        let whole = b.int(Mul, result, y);
        result = b.int(Sub, x, whole);
    }
    let ones = b.constant(wide, u64::MAX);
    let result = b.select(is_zero, ones, result);
    b.resize(result, ty)
}

/// An unsigned quotient or remainder of 64 bits, where `x` is known to need only 32.
pub fn divide_word(b: &mut Builder<'_>, op: IntOp, x: Value, y: Value) -> Value {
    let (zero, widest) = (b.i64(0), b.i64(u32::MAX.into()));
    let (is_zero, is_wide) = (b.compare(Cond::Eq, y, zero), b.compare(Cond::ULt, widest, y));
    let [dividend, divisor] = [x, y].map(|it| b.resize(it, Ty::I32));
    let narrow = divide(b, op, dividend, divisor);
    let (result, ones) = (b.resize(narrow, Ty::I64), b.i64(u64::MAX));
    let result = b.select(is_zero, ones, result);
    b.select(is_wide, if op == IntOp::UDiv { zero } else { x }, result)
}
