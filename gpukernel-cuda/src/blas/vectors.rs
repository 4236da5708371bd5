//! The routines of level 1 that change vectors. A length that is not positive leaves nothing to do.

use super::elements::{Step, combine};
use super::handle::Handle;
use super::kernels::{Source, for_each};
use super::operands::{Address, Matrix, Output, Scalar};
use super::types::Type::{self, C32, C64, F32, F64, I32};
use crate::model::{Result, not_supported};

/// A vector with its step.
pub(super) type Vector = (Address, i32);

pub(super) fn checked(name: &str, (address, step): Vector, ty: Type, n: i32) -> Result<Matrix> {
    let vector = Matrix::vector(address, ty, step, n);
    vector.check(name, [n, 1, 1]).map(|()| vector)
}

/// The one type of an `Ex` routine's vectors, if each of `sums` is what that is summed in.
pub(super) fn common_type(vectors: &[i32], sums: &[i32]) -> Result<Type> {
    let ty = Type::of(vectors[0])?;
    let agree = |codes: &[i32], ty: Type| codes.iter().all(|&code| code == ty as i32);
    match agree(vectors, ty) && agree(sums, ty.sum()) && ty.sum() != I32 {
        true => Ok(ty),
        false => Err(not_supported("that combination of types")),
    }
}

fn axpy(handle: Handle, n: i32, ty: Type, alpha: Address, x: Vector, y: Vector) -> Result<()> {
    let (call, n) = (handle.call()?, n.max(0));
    let [x, y] = [x, y].map(|(address, step)| Matrix::vector(address, ty, step, n));
    let output = Output::update(y, call.scalar(alpha, ty.sum())?, Scalar::whole(1, ty), [n, 1]);
    combine(&call.stream, x, Step::Nothing, output, 1)
}

fn scal(handle: Handle, n: i32, [ty, scale]: [Type; 2], alpha: Address, x: Vector) -> Result<()> {
    let call = handle.call()?;
    if n <= 0 || x.1 <= 0 {
        return Ok(());
    }
    let (x, alpha) = (checked("x", x, ty, n)?, call.scalar(alpha, scale)?);
    Source::Vectors.launch(
        &call.stream,
        ("scale", Some(ty.sum().real())),
        for_each(&[n])?,
        &[&x, &alpha, &n],
    )
}

fn rot(
    handle: Handle,
    n: i32,
    [ty, sine]: [Type; 2],
    x: Vector,
    y: Vector,
    [c, s]: [Address; 2],
) -> Result<()> {
    let call = handle.call()?;
    if n <= 0 {
        return Ok(());
    }
    let (x, y) = (checked("x", x, ty, n)?, checked("y", y, ty, n)?);
    let (c, s) = (call.scalar(c, sine.real())?, call.scalar(s, sine)?);
    Source::Vectors.launch(
        &call.stream,
        ("rotate", Some(ty.sum().real())),
        for_each(&[n])?,
        &[&x, &y, &c, &s, &n],
    )
}

/// Copies or exchanges, in words of 16 bits.
fn transfer(handle: Handle, kernel: &str, n: i32, ty: Type, x: Vector, y: Vector) -> Result<()> {
    let (call, words) = (handle.call()?, ty.size() as i32 / 2);
    if n <= 0 {
        return Ok(());
    }
    let [x, y] = [checked("x", x, ty, n)?, checked("y", y, ty, n)?].map(|it| {
        let [first, row_stride] = [it.first, it.row_stride].map(|count| count * i64::from(words));
        Matrix { first, row_stride, column_stride: 1, ..it }
    });
    Source::Vectors.launch(
        &call.stream,
        (kernel, None),
        for_each(&[n, words])?,
        &[&x, &y, &n, &words],
    )
}

macro_rules! by_element {
    ($($ty:ident: $axpy:ident, $copy:ident, $swap:ident;)*) => {$(routine! {
        fn $axpy(handle: Handle, n: i32, alpha: Address, x: Address, x_step: i32, y: Address, y_step: i32) {
            axpy(handle, n, $ty, alpha, (x, x_step), (y, y_step))
        }
        fn $copy(handle: Handle, n: i32, x: Address, x_step: i32, y: Address, y_step: i32) {
            transfer(handle, "copy", n, $ty, (x, x_step), (y, y_step))
        }
        fn $swap(handle: Handle, n: i32, x: Address, x_step: i32, y: Address, y_step: i32) {
            transfer(handle, "exchange", n, $ty, (x, x_step), (y, y_step))
        }
    })*};
}

by_element! {
    F32: cublasSaxpy_v2, cublasScopy_v2, cublasSswap_v2;
    F64: cublasDaxpy_v2, cublasDcopy_v2, cublasDswap_v2;
    C32: cublasCaxpy_v2, cublasCcopy_v2, cublasCswap_v2;
    C64: cublasZaxpy_v2, cublasZcopy_v2, cublasZswap_v2;
}

macro_rules! by_element_and_factor {
    ($($types:expr => $scal:ident, $rot:ident;)*) => {$(routine! {
        fn $scal(handle: Handle, n: i32, alpha: Address, x: Address, step: i32) {
            scal(handle, n, $types, alpha, (x, step))
        }
        fn $rot(handle: Handle, n: i32, x: Address, x_step: i32, y: Address, y_step: i32, c: Address, s: Address) {
            rot(handle, n, $types, (x, x_step), (y, y_step), [c, s])
        }
    })*};
}

by_element_and_factor! {
    [F32, F32] => cublasSscal_v2, cublasSrot_v2;
    [F64, F64] => cublasDscal_v2, cublasDrot_v2;
    [C32, C32] => cublasCscal_v2, cublasCrot_v2;
    [C64, C64] => cublasZscal_v2, cublasZrot_v2;
    [C32, F32] => cublasCsscal_v2, cublasCsrot_v2;
    [C64, F64] => cublasZdscal_v2, cublasZdrot_v2;
}

routine! {
    fn cublasAxpyEx(
        handle: Handle, n: i32, alpha: Address, alpha_type: i32, x: Address, x_type: i32, x_step: i32,
        y: Address, y_type: i32, y_step: i32, execution: i32,
    ) {
        axpy(handle, n, common_type(&[x_type, y_type], &[alpha_type, execution])?, alpha, (x, x_step), (y, y_step))
    }

    fn cublasScalEx(
        handle: Handle, n: i32, alpha: Address, alpha_type: i32, x: Address, x_type: i32, step: i32, execution: i32,
    ) {
        let ty = common_type(&[x_type], &[alpha_type, execution])?;
        scal(handle, n, [ty, ty.sum()], alpha, (x, step))
    }

    fn cublasRotEx(
        handle: Handle, n: i32, x: Address, x_type: i32, x_step: i32, y: Address, y_type: i32, y_step: i32,
        c: Address, s: Address, factor_type: i32, execution: i32,
    ) {
        let ty = common_type(&[x_type, y_type], &[execution])?;
        let sine = if factor_type == ty.real() as i32 { ty.real() } else { common_type(&[x_type, factor_type], &[])? };
        rot(handle, n, [ty, sine], (x, x_step), (y, y_step), [c, s])
    }

    fn cublasCopyEx(handle: Handle, n: i32, x: Address, x_type: i32, x_step: i32, y: Address, y_type: i32, y_step: i32) {
        transfer(handle, "copy", n, common_type(&[x_type, y_type], &[])?, (x, x_step), (y, y_step))
    }

    fn cublasSwapEx(handle: Handle, n: i32, x: Address, x_type: i32, x_step: i32, y: Address, y_type: i32, y_step: i32) {
        transfer(handle, "exchange", n, common_type(&[x_type, y_type], &[])?, (x, x_step), (y, y_step))
    }
}
