//! Copies of vectors and matrices between the host and the device.

use super::operands::Address;
use super::status::{MAPPING_ERROR, require};
use crate::model::{Copy, Error, Result, Rows, Stream, Work};

/// Without a stream, it waits as `cudaMemcpy` does.
fn copy_matrix(
    [rows, columns, size]: [i32; 3],
    (from, from_ld): (Address, i32),
    (to, to_ld): (Address, i32),
    stream: Option<usize>,
) -> Result<()> {
    require(
        rows >= 0 && columns >= 0 && size > 0 && from_ld > 0 && to_ld > 0,
        "a size is not valid",
    )?;
    let bytes = |count: i32| count as usize * size as usize;
    let pitches = |ld: i32| [bytes(ld), bytes(ld).saturating_mul(columns as usize)];
    let extent = [bytes(rows), columns as usize, 1];
    let copy = Copy { to, from, rows: Rows { extent, to: pitches(to_ld), from: pitches(from_ld) } };
    MAPPING_ERROR.unless(columns <= 1 || rows <= from_ld.min(to_ld))?;
    let outcome = match stream {
        Some(stream) => Stream::find(stream)?.submit(&Work::Copy(copy)),
        None => Stream::find(0)?.copy_and_wait(copy),
    };
    outcome.map_err(|error| Error { code: MAPPING_ERROR, ..error })
}

/// The direction follows from the addresses.
macro_rules! transfers {
    ($($vector:ident, $matrix:ident $(, $stream:ident)?;)*) => {$(routine! {
        fn $vector(n: i32, size: i32, from: Address, from_step: i32, to: Address, to_step: i32 $(, $stream: usize)?) {
            copy_matrix([1, n, size], (from, from_step), (to, to_step), None$(.or(Some($stream)))?)
        }

        fn $matrix(
            rows: i32, columns: i32, size: i32, from: Address, from_ld: i32, to: Address, to_ld: i32
            $(, $stream: usize)?
        ) {
            copy_matrix([rows, columns, size], (from, from_ld), (to, to_ld), None$(.or(Some($stream)))?)
        }
    })*};
}

transfers! {
    cublasSetVector, cublasSetMatrix;
    cublasGetVector, cublasGetMatrix;
    cublasSetVectorAsync, cublasSetMatrixAsync, stream;
    cublasGetVectorAsync, cublasGetMatrixAsync, stream;
}
