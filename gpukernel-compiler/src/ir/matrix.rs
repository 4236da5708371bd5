//! What the lanes of a warp do together for PTX's matrix instructions. The `matrices` pass builds
//! each from shared memory and a sync point.

use super::Named;
use super::op::named;

named! {
    /// Which part of a few 8x8 matrices of 16-bit elements each lane holds, in `i32`s.
    Arrangement {
        /// Four words: one row of the lane's own.
        Rows "rows"
        /// A word of each matrix, where four lanes share a row.
        Fragments "fragments"
        /// A word of each matrix, where four lanes share a column.
        Transposed "transposed"
    }
    /// What a product's factors are made of, by PTX's name. Bits go by how they are combined.
    Element {
        F16 "f16" BF16 "bf16" TF32 "tf32" F64 "f64" E4M3 "e4m3" E5M2 "e5m2"
        S8 "s8" U8 "u8" S4 "s4" U4 "u4" BitAnd "and" BitXor "xor"
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matrix {
    /// Lets each lane read what the others have written to shared memory.
    AwaitWrites,
    /// Takes matrices in the first arrangement, and gives them in the second.
    Rearrange(Arrangement, Arrangement),
    /// Takes the registers of `mma`'s A, B and C, and gives those of D. Sums are `f32`, `i32` or
    /// `f64`: two for 8 rows, or four for 16.
    Product(Element, Element),
    /// The same for `m8n8k4` on `f16`, where each eight lanes have a product of their own. Takes two
    /// registers of A, two of B and eight sums. `wide` arranges those as PTX does for `f32`.
    Quads { a_by_rows: bool, b_by_rows: bool, wide: bool },
}
