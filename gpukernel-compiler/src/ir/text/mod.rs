//! The text form of the IR.
//!
//! ```text
//! o0 = shared 128 align 4 "tile"    ; kind, size, alignment and any name
//! b0:                               ; the kernel's entry
//!   v1:i32 = thread_x @3            ; `@` gives the number of a source location
//!   v2:bool = ult v1, 32:i32
//!   branch v2, b1(v1), b2
//! b1(v3:i32):
//!   v4:i32 = call.f1 v3
//!   jump b2
//! b2:
//!   exit
//! function f1 "twice" noinline []   ; its effects; without the list it may have any
//! b3(v5:i32):
//!   v6:i32 = add v5, v5
//!   return v6
//! ```
//!
//! A vector's type is written `f32[]`. Objects and blocks are numbered from 0 in the order of their lines. Source locations are printed
//! only with `{:#}`, and then reading the text gives the same module, apart from unused values and
//! the numbers of constants.

mod operation;
mod parse;
mod print;
mod scan;

use super::{LoopHint, Named, Space, Ty, Wish};

impl Named for Space {
    const ALL: &[(Self, &str)] = &[
        (Self::Generic, "generic"),
        (Self::Global, "global"),
        (Self::Shared, "shared"),
        (Self::Private, "private"),
    ];
}

impl Named for Ty {
    const ALL: &[(Self, &str)] = &[
        (Self::Bool, "bool"),
        (Self::I8, "i8"),
        (Self::I16, "i16"),
        (Self::I32, "i32"),
        (Self::I64, "i64"),
        (Self::F32, "f32"),
        (Self::F64, "f64"),
        (Self::Ptr(Space::Generic), "ptr"),
        (Self::Ptr(Space::Global), "global"),
        (Self::Ptr(Space::Shared), "shared"),
        (Self::Ptr(Space::Private), "private"),
    ];
}

impl Named for Wish {
    const ALL: &[(Self, &str)] = &[(Self::Inline, "forceinline"), (Self::Call, "noinline")];
}

impl Named for LoopHint {
    const ALL: &[(Self, &str)] = &[
        (Self::None, ""),
        (Self::Unroll, "unroll"),
        (Self::NoUnroll, "nounroll"),
        (Self::Row, "row"),
        (Self::Independent, "independent"),
        (Self::Compact, "compact"),
        (Self::Simd, "simd"),
        (Self::LateSimd, "late_simd"),
        (Self::Spare, "spare"),
        (Self::IndependentSpare, "independent_spare"),
    ];
}
