//! The routines of level 1 that give one number. Under the host's pointer mode, they wait for it.

use gpukernel_rt::LaunchConfig;

use super::handle::Handle;
use super::kernels::{Source, THREADS};
use super::operands::{Address, Matrix, on_host};
use super::scratch::Scratch;
use super::types::Type::{self, C32, C64, F32, F64, I32};
use super::vectors::{Vector, checked, common_type};
use crate::model::{Copy, Result, not_supported};

/// The size of a `Partial` of doubles in `kernels/blas/vectors.cu`.
const PARTIAL_BYTES: usize = 32;

#[derive(Clone, Copy)]
enum Reduction {
    /// With whether x is conjugated.
    Dot(Vector, bool),
    AbsoluteSum,
    Norm,
    Largest,
    Smallest,
}

fn reduce(
    handle: Handle,
    reduction: Reduction,
    n: i32,
    ty: Type,
    x: Vector,
    result: Address,
) -> Result<()> {
    let call = handle.call()?;
    let stream = &*call.stream;
    let (code, result_type): (i32, _) = match reduction {
        Reduction::Dot(..) => (0, ty),
        Reduction::AbsoluteSum => (1, ty.real()),
        Reduction::Norm => (2, ty.real()),
        Reduction::Largest => (3, I32),
        Reduction::Smallest => (4, I32),
    };
    let (n, y, conjugates) = match reduction {
        Reduction::Dot(y, conjugates) => (n.max(0), y, conjugates),
        _ => (if x.1 > 0 { n.max(0) } else { 0 }, x, false),
    };
    let (x, y) = match n {
        0 => (Matrix::ABSENT, Matrix::ABSENT),
        _ => (checked("x", x, ty, n)?.conjugated_if(conjugates), checked("y", y, ty, n)?),
    };
    if !call.has_scalars_on_device {
        on_host(result)?;
    }

    // Each block leaves one partial result, and a last slot takes what the host will read.
    let blocks = (n as u32).div_ceil(16 * THREADS).clamp(1, THREADS);
    let scratch = Scratch::new(stream, (blocks as usize + 1) * PARTIAL_BYTES)?;
    let (partials, last) =
        (scratch.address, scratch.address + u64::from(blocks) * PARTIAL_BYTES as u64);
    let to = checked(
        "the result",
        (if call.has_scalars_on_device { result } else { last }, 1),
        result_type,
        1,
    )?;
    let launch = |n: i32, blocks: u32, merged: u32| {
        let (kernel, config) =
            (("reduce", Some(ty.sum().real())), LaunchConfig::new(blocks, THREADS));
        Source::Vectors.launch(
            stream,
            kernel,
            config,
            &[&code, &x, &y, &n, &blocks, &merged, &partials, &to],
        )
    };
    launch(n, blocks, 0)?;
    if blocks > 1 {
        launch(0, 1, blocks)?;
    }
    match call.has_scalars_on_device {
        true => Ok(()),
        false => stream.copy_and_wait(Copy::plain(result, last, result_type.size())),
    }
}

/// The type of x, if a norm of it has the other two.
fn norm_type(x: i32, result: i32, execution: i32) -> Result<Type> {
    let ty = common_type(&[x], &[])?;
    match result == ty.real() as i32 && Type::of(execution)?.real() == ty.sum().real() {
        true => Ok(ty),
        false => Err(not_supported("that combination of types")),
    }
}

macro_rules! of_one_vector {
    ($($ty:ident: $asum:ident, $nrm2:ident, $amax:ident, $amin:ident;)*) => {$(
        of_one_vector!($ty, $asum: AbsoluteSum, $nrm2: Norm, $amax: Largest, $amin: Smallest);
    )*};
    ($ty:ident, $($name:ident: $reduction:ident),*) => {$(routine! {
        fn $name(handle: Handle, n: i32, x: Address, step: i32, result: Address) {
            reduce(handle, Reduction::$reduction, n, $ty, (x, step), result)
        }
    })*};
}

of_one_vector! {
    F32: cublasSasum_v2, cublasSnrm2_v2, cublasIsamax_v2, cublasIsamin_v2;
    F64: cublasDasum_v2, cublasDnrm2_v2, cublasIdamax_v2, cublasIdamin_v2;
    C32: cublasScasum_v2, cublasScnrm2_v2, cublasIcamax_v2, cublasIcamin_v2;
    C64: cublasDzasum_v2, cublasDznrm2_v2, cublasIzamax_v2, cublasIzamin_v2;
}

macro_rules! dots {
    ($($name:ident: $ty:ident, $conjugates:literal;)*) => {$(routine! {
        fn $name(handle: Handle, n: i32, x: Address, x_step: i32, y: Address, y_step: i32, result: Address) {
            reduce(handle, Reduction::Dot((y, y_step), $conjugates), n, $ty, (x, x_step), result)
        }
    })*};
}

dots! {
    cublasSdot_v2: F32, false;
    cublasDdot_v2: F64, false;
    cublasCdotu_v2: C32, false;
    cublasCdotc_v2: C32, true;
    cublasZdotu_v2: C64, false;
    cublasZdotc_v2: C64, true;
}

macro_rules! typed {
    ($($dot:ident: $conjugates:literal, $norm:ident: $sum:ident, $position:ident: $extreme:ident;)*) => {$(routine! {
        fn $dot(
            handle: Handle, n: i32, x: Address, x_type: i32, x_step: i32, y: Address, y_type: i32, y_step: i32,
            result: Address, result_type: i32, execution: i32,
        ) {
            let ty = common_type(&[x_type, y_type, result_type], &[execution])?;
            reduce(handle, Reduction::Dot((y, y_step), $conjugates), n, ty, (x, x_step), result)
        }

        fn $norm(
            handle: Handle, n: i32, x: Address, x_type: i32, step: i32, result: Address, result_type: i32,
            execution: i32,
        ) {
            reduce(handle, Reduction::$sum, n, norm_type(x_type, result_type, execution)?, (x, step), result)
        }

        fn $position(handle: Handle, n: i32, x: Address, x_type: i32, step: i32, result: Address) {
            reduce(handle, Reduction::$extreme, n, common_type(&[x_type], &[])?, (x, step), result)
        }
    })*};
}

typed! {
    cublasDotEx: false, cublasNrm2Ex: Norm, cublasIamaxEx: Largest;
    cublasDotcEx: true, cublasAsumEx: AbsoluteSum, cublasIaminEx: Smallest;
}
