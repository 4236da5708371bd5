//! The types of elements, and which of them make a product.

use crate::model::{Result, not_supported};

/// The values of `cudaDataType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub(super) enum Type {
    F32 = 0,
    F64 = 1,
    F16 = 2,
    I8 = 3,
    C32 = 4,
    C64 = 5,
    I32 = 10,
    Bf16 = 14,
}

use Type::{Bf16, C32, C64, F16, F32, F64, I8, I32};

impl Type {
    pub fn of(code: i32) -> Result<Self> {
        let found =
            [F32, F64, F16, I8, C32, C64, I32, Bf16].into_iter().find(|it| *it as i32 == code);
        found.ok_or_else(|| not_supported(&format!("the data type {code}")))
    }

    /// What its kernels' names end in.
    pub fn name(self) -> &'static str {
        match self {
            F32 => "f32",
            F64 => "f64",
            F16 => "f16",
            I8 => "i8",
            C32 => "c32",
            C64 => "c64",
            I32 => "i32",
            Bf16 => "bf16",
        }
    }

    pub fn size(self) -> usize {
        match self {
            I8 => 1,
            F16 | Bf16 => 2,
            F32 | I32 => 4,
            F64 | C32 => 8,
            C64 => 16,
        }
    }

    /// The type in which kernels compute with it.
    pub fn sum(self) -> Self {
        match self {
            F16 | Bf16 => F32,
            I8 => I32,
            other => other,
        }
    }

    /// The type of its real part.
    pub fn real(self) -> Self {
        match self {
            C32 => F32,
            C64 => F64,
            other => other,
        }
    }

    pub fn is_complex(self) -> bool {
        self != self.real()
    }
}

/// Checks the types of a product against its `cublasComputeType_t`, and gives that of alpha and beta.
/// The types that allow less precision get the full one.
pub(super) fn scale_of(compute: i32, [a, b, c]: [Type; 3]) -> Result<Type> {
    // CUDA 10's programs name a data type instead.
    let scale = match (compute, a, c) {
        _ if a != b => None,
        (64 | 65 | 2, F16, F16) => Some(F16),
        (68 | 69 | 74 | 75 | 77 | 0, F32 | I8, F32) => Some(F32),
        (68 | 69 | 74 | 75 | 77 | 0, F16 | Bf16, _) if c == a || c == F32 => Some(F32),
        (68 | 69 | 74 | 75 | 77 | 4, C32, C32) => Some(C32),
        (70 | 71 | 1, F64, F64) => Some(F64),
        (70 | 71 | 5, C64, C64) => Some(C64),
        (72 | 73 | 10, I8, I32) => Some(I32),
        _ => None,
    };
    scale.ok_or_else(|| {
        let [a, b, c] = [a, b, c].map(Type::name);
        not_supported(&format!("a product of {a} and {b} into {c} with the compute type {compute}"))
    })
}
