//! TRSM. Every case is turned into a lower triangle on the left, which is halved until a thread can
//! take each column.

use super::gemm::Batch;
use super::handle::Handle;
use super::kernels::{Source, for_each};
use super::lists;
use super::operands::{Address, Matrix, Operation, Output, Scalar};
use super::product::Product;
use super::status::{require, require_sizes};
use super::types::Type;
use crate::model::{Result, Stream};

const LARGEST_LEAF: i32 = 32;

/// A X = alpha B, where A is lower triangular with m rows. X takes the place of B.
#[derive(Clone, Copy)]
struct System {
    a: Matrix,
    b: Matrix,
    alpha: Scalar,
    m: i32,
    n: i32,
    batches: i32,
    has_unit_diagonal: bool,
}

impl System {
    fn run(mut self, stream: &Stream) -> Result<()> {
        self.b.check("B", [self.m, self.n, self.batches])?;
        if self.alpha.is_zero() {
            // A is not read, and may be null.
            self.a = Matrix { row_stride: 0, column_stride: 0, ..self.b };
        }
        self.a.check("A", [self.m, self.m, self.batches])?;
        if !(self.b.is_listed && lists::are_read_by_host(stream)?) {
            return self.solve(stream);
        }
        let [a, b] = [self.a, self.b].map(|it| lists::read(stream, it, self.batches));
        a?.into_iter().zip(b?).try_for_each(|(a, b)| Self { a, b, batches: 1, ..self }.run(stream))
    }

    fn solve(self, stream: &Stream) -> Result<()> {
        let Self { a, b, alpha, m, n, batches, has_unit_diagonal } = self;
        if m <= LARGEST_LEAF || alpha.is_zero() {
            let kernel = (if b.is_listed { "solve_listed" } else { "solve" }, Some(b.ty));
            let (config, unit) = (for_each(&[n, batches])?, i32::from(has_unit_diagonal));
            return Source::Elements.launch(
                stream,
                kernel,
                config,
                &[&a, &b, &alpha, &m, &n, &batches, &unit],
            );
        }
        let top = (m / 2 + LARGEST_LEAF - 1) / LARGEST_LEAF * LARGEST_LEAF;
        Self { m: top, ..self }.solve(stream)?;
        let rest = b.from(top, 0);
        let output = Output::update(rest, Scalar::whole(-1, b.ty), alpha, [m - top, n]);
        Product { a: a.from(top, 0), b: b.transposed(), k: top, batches, output }.run(stream)?;
        Self { a: a.from(top, top), b: rest, alpha: Scalar::whole(1, b.ty), m: m - top, ..self }
            .solve(stream)
    }
}

fn trsm(
    handle: Handle,
    (side, fill, operation, diagonal): (i32, i32, Operation, i32),
    [m, n]: [i32; 2],
    (ty, alpha): (Type, Address),
    [(a, lda), (b, ldb)]: [(Address, i32); 2],
    batch: Batch,
) -> Result<()> {
    let call = handle.call()?;
    require(
        [side, fill, diagonal].iter().all(|mode| matches!(mode, 0 | 1)),
        "a mode is not valid",
    )?;
    require_sizes(&[m, n])?;
    let order = if side == 0 { m } else { n };
    let a = Matrix::stored(a, ty, lda, operation, [order; 2])?;
    let b = Matrix::stored(b, ty, ldb, Operation::NONE, [m, n])?;
    let ([mut a, mut b, _], batches) = batch.of([a, b, b])?;
    let alpha = call.scalar(alpha, ty)?;
    if [m, n, batches].contains(&0) {
        return Ok(());
    }
    if side == 1 {
        (a, b) = (a.transposed(), b.transposed());
    }
    // An upper triangle is a lower one with its rows and columns in reverse.
    if (fill == 1) ^ operation.transposes()? ^ (side == 1) {
        a = Matrix {
            row_stride: -a.row_stride,
            column_stride: -a.column_stride,
            ..a.from(order - 1, order - 1)
        };
        b = Matrix { row_stride: -b.row_stride, ..b.from(order - 1, 0) };
    }
    let n = if side == 0 { n } else { m };
    System { a, b, alpha, m: order, n, batches, has_unit_diagonal: diagonal == 1 }.run(&call.stream)
}

macro_rules! solvers {
    ($($ty:ident: $single:ident, $listed:ident;)*) => {$(routine! {
        fn $single(
            handle: Handle, side: i32, fill: i32, operation: Operation, diagonal: i32, m: i32, n: i32,
            alpha: Address, a: Address, lda: i32, b: Address, ldb: i32,
        ) {
            let modes = (side, fill, operation, diagonal);
            trsm(handle, modes, [m, n], (Type::$ty, alpha), [(a, lda), (b, ldb)], Batch::Single)
        }

        fn $listed(
            handle: Handle, side: i32, fill: i32, operation: Operation, diagonal: i32, m: i32, n: i32,
            alpha: Address, a: Address, lda: i32, b: Address, ldb: i32, count: i32,
        ) {
            let modes = (side, fill, operation, diagonal);
            trsm(handle, modes, [m, n], (Type::$ty, alpha), [(a, lda), (b, ldb)], Batch::Listed(count))
        }
    })*};
}

solvers! {
    F32: cublasStrsm_v2, cublasStrsmBatched;
    F64: cublasDtrsm_v2, cublasDtrsmBatched;
    C32: cublasCtrsm_v2, cublasCtrsmBatched;
    C64: cublasZtrsm_v2, cublasZtrsmBatched;
}
