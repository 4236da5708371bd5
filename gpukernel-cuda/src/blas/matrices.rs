//! GEMV, GER, SYRK, GEAM and DGMM.

use super::elements::{Step, combine};
use super::gemm::Batch;
use super::handle::Handle;
use super::operands::{Address, Matrix, Operation, Output, Scalar};
use super::product::Product;
use super::scratch::Scratch;
use super::status::{require, require_sizes};
use super::types::Type::{self, Bf16, C32, C64, F16, F32, F64};
use crate::model::Result;

/// An operand with its leading dimension or its step.
type Operand = (Address, i32);

fn vector((address, step): Operand, ty: Type, len: i32) -> Result<Matrix> {
    require(step != 0, "a vector's step is 0").map(|()| Matrix::vector(address, ty, step, len))
}

fn plain((address, ld): Operand, ty: Type, shape: [i32; 2]) -> Result<Matrix> {
    Matrix::stored(address, ty, ld, Operation::NONE, shape)
}

fn gemv(
    handle: Handle,
    (operation, m, n): (Operation, i32, i32),
    [input, result]: [Type; 2],
    [alpha, beta]: [Address; 2],
    [a, x, y]: [Operand; 3],
    batch: Batch,
) -> Result<()> {
    let call = handle.call()?;
    require_sizes(&[m, n])?;
    let [rows, k] = if operation.transposes()? { [n, m] } else { [m, n] };
    let a = Matrix::stored(a.0, input, a.1, operation, [rows, k])?;
    let ([a, b, y], batches) =
        batch.of([a, Matrix::vector(x.0, input, x.1, k).transposed(), vector(y, result, rows)?])?;
    let (alpha, beta) = (call.scalar(alpha, input.sum())?, call.scalar(beta, input.sum())?);
    // Unlike GEMM, it leaves y alone if there is nothing to sum.
    let output = Output::update(y, alpha, beta, [rows, k.min(1)]);
    Product { a, b, k, batches, output }.run(&call.stream)
}

fn ger(
    handle: Handle,
    [m, n]: [i32; 2],
    (ty, conjugates): (Type, bool),
    alpha: Address,
    [x, y, a]: [Operand; 3],
) -> Result<()> {
    let call = handle.call()?;
    require_sizes(&[m, n])?;
    let (x, y, a) = (vector(x, ty, m)?, vector(y, ty, n)?, plain(a, ty, [m, n])?);
    let output = Output::update(a, call.scalar(alpha, ty)?, Scalar::whole(1, ty), [m, n]);
    Product { a: x, b: y.conjugated_if(conjugates), k: 1, batches: 1, output }.run(&call.stream)
}

fn syrk(
    handle: Handle,
    (fill, operation): (i32, Operation),
    [n, k]: [i32; 2],
    (ty, alpha, beta): (Type, Address, Address),
    [a, c]: [Operand; 2],
) -> Result<()> {
    let call = handle.call()?;
    require_sizes(&[n, k])?;
    require(matches!(fill, 0 | 1), "the fill mode is not lower or upper")?;
    require(!ty.is_complex() || operation != Operation::ADJOINT, "the operation is not N or T")?;
    let (a, c) = (Matrix::stored(a.0, ty, a.1, operation, [n, k])?, plain(c, ty, [n, n])?);
    let output =
        Output::update(c, call.scalar(alpha, ty)?, call.scalar(beta, ty)?, [n, n]).checked(1)?;
    let (_scratch, whole) = Scratch::matrices(&call.stream, ty, [n, n], 1)?;
    if !output.alpha.is_zero() {
        Product { a, b: a, k, batches: 1, output: Output::store(whole, [n, n]) }
            .run(&call.stream)?;
    }
    combine(
        &call.stream,
        whole,
        if fill == 0 { Step::OnlyLower } else { Step::OnlyUpper },
        output,
        1,
    )
}

fn geam(
    handle: Handle,
    [a_op, b_op]: [Operation; 2],
    shape: [i32; 2],
    (ty, alpha, beta): (Type, Address, Address),
    [a, b, c]: [Operand; 3],
) -> Result<()> {
    let call = handle.call()?;
    require_sizes(&shape)?;
    for (input, operation) in [(a, a_op), (b, b_op)] {
        let is_safe = input.0 != c.0 || (input.1 == c.1 && operation == Operation::NONE);
        require(is_safe, "C is also an input, but lies differently")?;
    }
    let (a, b) =
        (Matrix::stored(a.0, ty, a.1, a_op, shape)?, Matrix::stored(b.0, ty, b.1, b_op, shape)?);
    let output = Output::update(
        plain(c, ty, shape)?,
        call.scalar(alpha, ty)?,
        call.scalar(beta, ty)?,
        shape,
    );
    combine(&call.stream, a, Step::Nothing, Output { c: b, ..output }, 1)
}

fn dgmm(
    handle: Handle,
    side: i32,
    [m, n]: [i32; 2],
    ty: Type,
    [a, (x, step), c]: [Operand; 3],
) -> Result<()> {
    let call = handle.call()?;
    require_sizes(&[m, n])?;
    require(matches!(side, 0 | 1), "the side is not left or right")?;
    let diagonal = match side {
        0 => Matrix::vector(x, ty, step, m),
        _ => Matrix::vector(x, ty, step, n).transposed(),
    };
    let output = Output::store(plain(c, ty, [m, n])?, [m, n]);
    combine(&call.stream, plain(a, ty, [m, n])?, Step::Times(diagonal), output, 1)
}

macro_rules! batched_gemvs {
    ($($types:expr => $strided:ident, $listed:ident;)*) => {$(routine! {
        fn $strided(
            handle: Handle, operation: Operation, m: i32, n: i32, alpha: Address,
            a: Address, lda: i32, a_stride: i64, x: Address, x_step: i32, x_stride: i64, beta: Address,
            y: Address, y_step: i32, y_stride: i64, count: i32,
        ) {
            let batch = Batch::Strided([a_stride, x_stride, y_stride], count);
            gemv(handle, (operation, m, n), $types, [alpha, beta], [(a, lda), (x, x_step), (y, y_step)], batch)
        }

        fn $listed(
            handle: Handle, operation: Operation, m: i32, n: i32, alpha: Address, a: Address, lda: i32,
            x: Address, x_step: i32, beta: Address, y: Address, y_step: i32, count: i32,
        ) {
            let operands = [(a, lda), (x, x_step), (y, y_step)];
            gemv(handle, (operation, m, n), $types, [alpha, beta], operands, Batch::Listed(count))
        }
    })*};
}

batched_gemvs! {
    [F32; 2] => cublasSgemvStridedBatched, cublasSgemvBatched;
    [F64; 2] => cublasDgemvStridedBatched, cublasDgemvBatched;
    [C32; 2] => cublasCgemvStridedBatched, cublasCgemvBatched;
    [C64; 2] => cublasZgemvStridedBatched, cublasZgemvBatched;
    [F16; 2] => cublasHSHgemvStridedBatched, cublasHSHgemvBatched;
    [F16, F32] => cublasHSSgemvStridedBatched, cublasHSSgemvBatched;
    [Bf16; 2] => cublasTSTgemvStridedBatched, cublasTSTgemvBatched;
    [Bf16, F32] => cublasTSSgemvStridedBatched, cublasTSSgemvBatched;
}

macro_rules! outer_products {
    ($($name:ident: $kind:expr;)*) => {$(routine! {
        fn $name(
            handle: Handle, m: i32, n: i32, alpha: Address, x: Address, x_step: i32, y: Address, y_step: i32,
            a: Address, lda: i32,
        ) {
            ger(handle, [m, n], $kind, alpha, [(x, x_step), (y, y_step), (a, lda)])
        }
    })*};
}

outer_products! {
    cublasSger_v2: (F32, false);
    cublasDger_v2: (F64, false);
    cublasCgeru_v2: (C32, false);
    cublasCgerc_v2: (C32, true);
    cublasZgeru_v2: (C64, false);
    cublasZgerc_v2: (C64, true);
}

macro_rules! routines {
    ($($ty:ident: $gemv:ident, $syrk:ident, $geam:ident, $dgmm:ident;)*) => {$(routine! {
        fn $gemv(
            handle: Handle, operation: Operation, m: i32, n: i32, alpha: Address, a: Address, lda: i32,
            x: Address, x_step: i32, beta: Address, y: Address, y_step: i32,
        ) {
            let operands = [(a, lda), (x, x_step), (y, y_step)];
            gemv(handle, (operation, m, n), [$ty; 2], [alpha, beta], operands, Batch::Single)
        }

        fn $syrk(
            handle: Handle, fill: i32, operation: Operation, n: i32, k: i32, alpha: Address,
            a: Address, lda: i32, beta: Address, c: Address, ldc: i32,
        ) {
            syrk(handle, (fill, operation), [n, k], ($ty, alpha, beta), [(a, lda), (c, ldc)])
        }

        fn $geam(
            handle: Handle, a_op: Operation, b_op: Operation, m: i32, n: i32, alpha: Address,
            a: Address, lda: i32, beta: Address, b: Address, ldb: i32, c: Address, ldc: i32,
        ) {
            geam(handle, [a_op, b_op], [m, n], ($ty, alpha, beta), [(a, lda), (b, ldb), (c, ldc)])
        }

        fn $dgmm(
            handle: Handle, side: i32, m: i32, n: i32, a: Address, lda: i32, x: Address, step: i32,
            c: Address, ldc: i32,
        ) {
            dgmm(handle, side, [m, n], $ty, [(a, lda), (x, step), (c, ldc)])
        }
    })*};
}

routines! {
    F32: cublasSgemv_v2, cublasSsyrk_v2, cublasSgeam, cublasSdgmm;
    F64: cublasDgemv_v2, cublasDsyrk_v2, cublasDgeam, cublasDdgmm;
    C32: cublasCgemv_v2, cublasCsyrk_v2, cublasCgeam, cublasCdgmm;
    C64: cublasZgemv_v2, cublasZsyrk_v2, cublasZgeam, cublasZdgmm;
}
