//! A product of floats that one lane computes for its whole warp. On a CPU, that takes the lanes'
//! sums side by side in vectors, and converts each factor once.

use super::{MATRIX_BYTES, Stage};
use crate::ir::*;

/// What a lane gets back.
pub const SUM_BYTES: u64 = 16;

/// The number by which `gk_multiply_posted` knows the factors, if it takes this operation.
pub fn format(op: &Op) -> Option<u32> {
    let Op::Matrix(Matrix::Product(element, _)) = op else {
        return None;
    };
    (0..)
        .zip([Element::F16, Element::BF16, Element::TF32])
        .find(|it| it.1 == *element)
        .map(|it| it.0)
}

/// A stretch of k takes two of the `posted` registers for A, and one for B.
pub(super) fn multiply(b: &mut Builder<'_>, format: u32, posted: usize, stage: Stage) {
    let is_first = b.compare_to(Cond::Eq, stage.lane, 0);
    b.when(is_first, |b| {
        let args = [stage.start, b.i32(format), b.i32(posted as u32 / 3)];
        b.effect("gk_multiply_posted", &args, &[]);
    });
}

/// Adds a lane's part of the product to its sums.
pub(super) fn add(b: &mut Builder<'_>, posted: usize, stage: Stage, sums: &[Value]) -> Values {
    let own = b.index(stage.start, stage.lane, 4);
    let add = |(register, &sum)| {
        let place = b.offset(own, register * MATRIX_BYTES);
        let part = b.load(place, Ty::F32);
        b.value(Op::Float { op: FloatOp::Add, fusable: true }, &[sum, part], Ty::F32)
    };
    (posted as u64..).zip(sums).map(add).collect()
}
