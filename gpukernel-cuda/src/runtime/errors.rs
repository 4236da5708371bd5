//! The names and texts of errors.

use std::ffi::{CStr, c_char};

use crate::model::Code;

const UNKNOWN: &CStr = c"unrecognized error code";

#[unsafe(no_mangle)]
extern "C" fn cudaGetErrorName(code: Code) -> *const c_char {
    code.describe().map_or(UNKNOWN, |(name, _)| name).as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetErrorString(code: Code) -> *const c_char {
    code.describe().map_or(UNKNOWN, |(_, text)| text).as_ptr()
}
