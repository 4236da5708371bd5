//! Vectors that hold one number for each of some neighbouring threads.

use super::op::named;
use super::{Named, Ty};

/// The threads of a vector.
pub const LANES: u32 = 16;

named! {
    /// What vectors need besides elementwise operations, and loads and stores of neighbours.
    Simd {
        /// Whether the device has vectors, and each row of the block fills whole ones.
        Fits "fits"
        /// The same, but never in the kernel's first build.
        FitsLate "fits_late"
        /// Each lane's own number.
        Ramp "ramp"
        /// A scalar in every lane.
        Spread "spread"
        First "first" Any "any" All "all" Sum "sum"
        /// Takes each lane's address as a number, and which lanes are on. The others get anything.
        Gather "gather"
        /// Takes those and the values. Of lanes with one address, the last stays.
        Scatter "scatter"
        /// Takes the first lane's pointer, and which lanes are on. They are neighbours.
        LoadSome "load_some"
        StoreSome "store_some"
        /// Takes the first lane's pointer, and the bytes from each lane to the next.
        LoadStrided "load_strided"
        StoreStrided "store_strided"
        /// Takes an address as a number, which need not be valid.
        Prefetch "prefetch"
    }
}

impl Simd {
    pub fn accepts(self, args: &[Ty], results: &[Ty]) -> bool {
        use Ty::{Bool, I32, I64, Ptr};
        match (self, args, results) {
            (Self::Spread | Self::First, [arg], [result]) => arg == result,
            (Self::Gather, [I64, Bool], [data])
            | (Self::Scatter, [I64, Bool, data], [])
            | (Self::LoadSome, [Ptr(_), Bool], [data])
            | (Self::StoreSome, [Ptr(_), Bool, data], [])
            | (Self::LoadStrided, [Ptr(_), I64], [data])
            | (Self::StoreStrided, [Ptr(_), I64, data], []) => *data != Bool,
            (Self::Fits | Self::FitsLate, [], [Bool])
            | (Self::Ramp, [], [I32])
            | (Self::Any | Self::All, [Bool], [Bool])
            | (Self::Sum, [I32], [I32])
            | (Self::Prefetch, [I64], []) => true,
            _ => false,
        }
    }

    /// For each operand, whether it is a vector.
    pub fn vector_operands(self) -> &'static [bool] {
        match self {
            Self::Fits | Self::FitsLate | Self::Ramp => &[],
            Self::Spread | Self::Prefetch => &[false],
            Self::First | Self::Any | Self::All | Self::Sum => &[true],
            Self::Gather => &[true, true],
            Self::Scatter => &[true, true, true],
            Self::LoadSome => &[false, true],
            Self::StoreSome => &[false, true, true],
            Self::LoadStrided => &[false, false],
            Self::StoreStrided => &[false, false, true],
        }
    }

    pub fn gives_vector(self) -> bool {
        matches!(
            self,
            Self::Ramp | Self::Spread | Self::Gather | Self::LoadSome | Self::LoadStrided
        )
    }
}
