//! `cublasStatus_t`, and the way from the model's errors to it.

use std::ffi::{CStr, c_char};
use std::fmt::Display;

use crate::model::{Code, Error, Result, guard};

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub(super) struct Status(pub i32);

/// Where a copy between the host and the device fails.
pub(super) const MAPPING_ERROR: Code = Code::INVALID_DIRECTION;

const TEXTS: [(i32, &CStr, &CStr); 10] = [
    (0, c"CUBLAS_STATUS_SUCCESS", c"success"),
    (1, c"CUBLAS_STATUS_NOT_INITIALIZED", c"the handle or the device is not usable"),
    (3, c"CUBLAS_STATUS_ALLOC_FAILED", c"out of memory"),
    (7, c"CUBLAS_STATUS_INVALID_VALUE", c"an argument is not valid"),
    (8, c"CUBLAS_STATUS_ARCH_MISMATCH", c"the device lacks a feature"),
    (11, c"CUBLAS_STATUS_MAPPING_ERROR", c"a copy to or from the device failed"),
    (13, c"CUBLAS_STATUS_EXECUTION_FAILED", c"a kernel could not run"),
    (14, c"CUBLAS_STATUS_INTERNAL_ERROR", c"the library failed"),
    (15, c"CUBLAS_STATUS_NOT_SUPPORTED", c"not supported"),
    (16, c"CUBLAS_STATUS_LICENSE_ERROR", c"a licence is missing"),
];

/// Runs the body of the C function `name`, which a failure's reason then begins with.
pub(super) fn entry(name: &str, body: impl FnOnce() -> Result<()>) -> Status {
    let named = |error: Error| match error.reason {
        Some(reason) => {
            error.code.because(format_args!("{}: {reason}", name.trim_end_matches("_v2")))
        }
        None => error,
    };
    Status(match Code::of(guard(|| body().map_err(named))) {
        Code::SUCCESS => 0,
        Code::NOT_INITIALIZED | Code::NO_DEVICE => 1,
        Code::OUT_OF_MEMORY => 3,
        Code::INVALID_VALUE => 7,
        MAPPING_ERROR => 11,
        Code::UNKNOWN => 14,
        Code::NOT_SUPPORTED => 15,
        _ => 13,
    })
}

/// A status does not tell which of twenty arguments is wrong, so this prints it.
pub(super) fn require(holds: bool, complaint: impl Display) -> Result<()> {
    if holds { Ok(()) } else { Err(Code::INVALID_VALUE.because(complaint)) }
}

pub(super) fn require_sizes(sizes: &[i32]) -> Result<()> {
    require(sizes.iter().all(|&size| size >= 0), "a size is negative")
}

fn text(
    status: Status,
    pick: fn(&(i32, &'static CStr, &'static CStr)) -> &'static CStr,
) -> *const c_char {
    TEXTS.iter().find(|row| row.0 == status.0).map_or(c"<unknown>", pick).as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn cublasGetStatusName(status: Status) -> *const c_char {
    text(status, |row| row.1)
}

#[unsafe(no_mangle)]
extern "C" fn cublasGetStatusString(status: Status) -> *const c_char {
    text(status, |row| row.2)
}

#[unsafe(no_mangle)]
extern "C" fn cublasLtGetStatusName(status: Status) -> *const c_char {
    cublasGetStatusName(status)
}

#[unsafe(no_mangle)]
extern "C" fn cublasLtGetStatusString(status: Status) -> *const c_char {
    cublasGetStatusString(status)
}
