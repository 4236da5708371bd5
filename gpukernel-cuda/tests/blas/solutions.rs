//! TRSM, on right-hand sides that are made from known solutions.

use crate::api::{self, Handle};
use crate::arrays::Type::F32;
use crate::arrays::{Memory, Stored};

/// Past 32, so that the triangle is halved.
const ORDER: usize = 70;

/// `bits` has the side, the fill mode, the operation and the diagonal.
fn check(bits: i32, is_listed: bool) {
    let [side, fill, operation, diagonal] = [0, 1, 2, 3].map(|bit| bits >> bit & 1);
    let (handle, random) = (Handle::new(), &mut fastrand::Rng::with_seed(5));
    let [m, n] = if side == 0 { [ORDER, 9] } else { [9, ORDER] };
    let (mut a, x) = (
        Stored::new(F32, [ORDER; 2], 1, false, random),
        Stored::new(F32, [m, n], 1, false, random),
    );
    let each = |rows, columns| (0..rows * columns).map(move |at| (at % rows, at / rows));
    // What must not be read is NaN, and counts as 0, or as 1 on the diagonal.
    for (row, column) in each(ORDER, ORDER) {
        let index = a.index(0, row, column);
        if row == column {
            a.numbers[index][0] = if diagonal == 1 { f64::NAN } else { [2.0, -1.0][row % 2] };
        } else if (row < column) == (fill == 0) {
            a.numbers[index][0] = f64::NAN;
        }
    }
    let element = |row, column| match a.at(operation, 0, row, column)[0] {
        value if value.is_nan() => f64::from(row == column),
        value => value,
    };
    let mut b = x.numbers.clone();
    for (row, column) in each(m, n) {
        let term = |at| match side {
            0 => element(row, at) * x.at(0, 0, at, column)[0],
            _ => x.at(0, 0, row, at)[0] * element(at, column),
        };
        b[x.index(0, row, column)][0] = (0..ORDER).map(term).sum::<f64>() / 4.0;
    }
    a.memory = Memory::of(F32, &a.numbers);
    let b = Stored { memory: Memory::of(F32, &b), numbers: b, ..x };
    let lists = [&a, &b].map(|it| Memory::of_pointers([it.address(0)]));
    let [m, n, lda, ldb] = [m, n, a.ld, b.ld].map(|it| it as i32);
    // SAFETY: all but alpha is on the device.
    let status = unsafe {
        match is_listed {
            true => api::cublasStrsmBatched(
                handle.0, side, fill, operation, diagonal, m, n, &4.0, lists[0].0, lda, lists[1].0,
                ldb, 1,
            ),
            false => api::cublasStrsm_v2(
                handle.0,
                side,
                fill,
                operation,
                diagonal,
                m,
                n,
                &4.0,
                a.address(0),
                lda,
                b.address(0),
                ldb,
            ),
        }
    };
    assert_eq!((status, b.memory.difference(F32, &x.numbers)), (0, None), "{bits:04b}");
}

#[test]
fn every_side_and_triangle() {
    (0..16).for_each(|bits| check(bits, false));
}

#[test]
fn arrays_of_pointers() {
    check(0b0011, true);
}
