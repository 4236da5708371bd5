//! The GEMM family.

use super::handle::Handle;
use super::operands::{Address, Matrix, Operation, Output};
use super::product::Product;
use super::status::{require, require_sizes};
use super::types::{Type, scale_of};
use crate::model::Result;

/// How a routine's three operands each stand for several.
#[derive(Clone, Copy)]
pub(super) enum Batch {
    Single,
    Strided([i64; 3], i32),
    Listed(i32),
}

impl Batch {
    /// The operands as batches, and how many each has.
    pub fn of(self, [a, b, c]: [Matrix; 3]) -> Result<([Matrix; 3], i32)> {
        let (all, count) = match self {
            Self::Single | Self::Strided(_, 1) => ([a, b, c], 1),
            Self::Strided(by, count) => ([a.every(by[0]), b.every(by[1]), c.every(by[2])], count),
            Self::Listed(count) => ([a, b, c].map(Matrix::listed), count),
        };
        require_sizes(&[count]).map(|()| (all, count))
    }
}

/// An operand with its leading dimension.
type Operand = (Address, Type, i32);

fn gemm(
    handle: Handle,
    [a_op, b_op]: [Operation; 2],
    [m, n, k]: [i32; 3],
    (scale, alpha, beta): (Type, Address, Address),
    [a, b, c]: [Operand; 3],
    batch: Batch,
) -> Result<()> {
    let call = handle.call()?;
    require_sizes(&[m, n, k])?;
    let ([a, b, c], batches) = batch.of([
        Matrix::stored(a.0, a.1, a.2, a_op, [m, k])?,
        Matrix::stored(b.0, b.1, b.2, b_op, [k, n])?.transposed(),
        Matrix::stored(c.0, c.1, c.2, Operation::NONE, [m, n])?,
    ])?;
    let output = Output::update(c, call.scalar(alpha, scale)?, call.scalar(beta, scale)?, [m, n]);
    Product { a, b, k, batches, output }.run(&call.stream)
}

/// The same, for a routine that is told its types. Every algorithm is the default one.
fn typed_gemm(
    handle: Handle,
    operations: [Operation; 2],
    sizes: [i32; 3],
    (compute, algorithm, alpha, beta): (i32, i32, Address, Address),
    [a, b, c]: [(Address, i32, i32); 3],
    batch: Batch,
) -> Result<()> {
    handle.check()?;
    require(matches!(algorithm, -1..=23 | 99..=115), "the algorithm is not one of cuBLAS's")?;
    let types = [Type::of(a.1)?, Type::of(b.1)?, Type::of(c.1)?];
    let operands = [(a.0, types[0], a.2), (b.0, types[1], b.2), (c.0, types[2], c.2)];
    gemm(handle, operations, sizes, (scale_of(compute, types)?, alpha, beta), operands, batch)
}

macro_rules! products {
    ($($ty:ident: $single:ident, $strided:ident, $listed:ident;)*) => {$(routine! {
        fn $single(
            handle: Handle, a_op: Operation, b_op: Operation, m: i32, n: i32, k: i32, alpha: Address,
            a: Address, lda: i32, b: Address, ldb: i32, beta: Address, c: Address, ldc: i32,
        ) {
            let operands = [(a, Type::$ty, lda), (b, Type::$ty, ldb), (c, Type::$ty, ldc)];
            gemm(handle, [a_op, b_op], [m, n, k], (Type::$ty, alpha, beta), operands, Batch::Single)
        }

        fn $strided(
            handle: Handle, a_op: Operation, b_op: Operation, m: i32, n: i32, k: i32, alpha: Address,
            a: Address, lda: i32, a_stride: i64, b: Address, ldb: i32, b_stride: i64, beta: Address,
            c: Address, ldc: i32, c_stride: i64, count: i32,
        ) {
            let operands = [(a, Type::$ty, lda), (b, Type::$ty, ldb), (c, Type::$ty, ldc)];
            let batch = Batch::Strided([a_stride, b_stride, c_stride], count);
            gemm(handle, [a_op, b_op], [m, n, k], (Type::$ty, alpha, beta), operands, batch)
        }

        fn $listed(
            handle: Handle, a_op: Operation, b_op: Operation, m: i32, n: i32, k: i32, alpha: Address,
            a: Address, lda: i32, b: Address, ldb: i32, beta: Address, c: Address, ldc: i32, count: i32,
        ) {
            let operands = [(a, Type::$ty, lda), (b, Type::$ty, ldb), (c, Type::$ty, ldc)];
            gemm(handle, [a_op, b_op], [m, n, k], (Type::$ty, alpha, beta), operands, Batch::Listed(count))
        }
    })*};
}

products! {
    F32: cublasSgemm_v2, cublasSgemmStridedBatched, cublasSgemmBatched;
    F64: cublasDgemm_v2, cublasDgemmStridedBatched, cublasDgemmBatched;
    C32: cublasCgemm_v2, cublasCgemmStridedBatched, cublasCgemmBatched;
    C64: cublasZgemm_v2, cublasZgemmStridedBatched, cublasZgemmBatched;
    F16: cublasHgemm, cublasHgemmStridedBatched, cublasHgemmBatched;
}

routine! {
    fn cublasSgemmEx(
        handle: Handle, a_op: Operation, b_op: Operation, m: i32, n: i32, k: i32, alpha: Address,
        a: Address, a_type: i32, lda: i32, b: Address, b_type: i32, ldb: i32, beta: Address,
        c: Address, c_type: i32, ldc: i32,
    ) {
        let operands = [(a, a_type, lda), (b, b_type, ldb), (c, c_type, ldc)];
        typed_gemm(handle, [a_op, b_op], [m, n, k], (Type::F32 as i32, -1, alpha, beta), operands, Batch::Single)
    }

    fn cublasGemmEx(
        handle: Handle, a_op: Operation, b_op: Operation, m: i32, n: i32, k: i32, alpha: Address,
        a: Address, a_type: i32, lda: i32, b: Address, b_type: i32, ldb: i32, beta: Address,
        c: Address, c_type: i32, ldc: i32, compute: i32, algorithm: i32,
    ) {
        let operands = [(a, a_type, lda), (b, b_type, ldb), (c, c_type, ldc)];
        typed_gemm(handle, [a_op, b_op], [m, n, k], (compute, algorithm, alpha, beta), operands, Batch::Single)
    }

    fn cublasGemmStridedBatchedEx(
        handle: Handle, a_op: Operation, b_op: Operation, m: i32, n: i32, k: i32, alpha: Address,
        a: Address, a_type: i32, lda: i32, a_stride: i64, b: Address, b_type: i32, ldb: i32, b_stride: i64,
        beta: Address, c: Address, c_type: i32, ldc: i32, c_stride: i64, count: i32, compute: i32, algorithm: i32,
    ) {
        let operands = [(a, a_type, lda), (b, b_type, ldb), (c, c_type, ldc)];
        let batch = Batch::Strided([a_stride, b_stride, c_stride], count);
        typed_gemm(handle, [a_op, b_op], [m, n, k], (compute, algorithm, alpha, beta), operands, batch)
    }

    fn cublasGemmBatchedEx(
        handle: Handle, a_op: Operation, b_op: Operation, m: i32, n: i32, k: i32, alpha: Address,
        a: Address, a_type: i32, lda: i32, b: Address, b_type: i32, ldb: i32, beta: Address,
        c: Address, c_type: i32, ldc: i32, count: i32, compute: i32, algorithm: i32,
    ) {
        let operands = [(a, a_type, lda), (b, b_type, ldb), (c, c_type, ldc)];
        typed_gemm(handle, [a_op, b_op], [m, n, k], (compute, algorithm, alpha, beta), operands, Batch::Listed(count))
    }
}
