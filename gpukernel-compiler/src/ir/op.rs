//! The operations of the IR.

use std::borrow::Cow;

use gpukernel_abi::texture;

use super::{FunctionId, Matrix, ObjectId, Simd, Space, Ty};

/// Declares a plain enum together with each variant's name in the text form.
macro_rules! named {
    ($($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $variant:ident $text:literal)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[$note])* $variant),*
        }

        impl Named for $name {
            const ALL: &[(Self, &str)] = &[$((Self::$variant, $text)),*];
        }
    )*};
}
pub(super) use named;

pub trait Named: Copy + PartialEq + 'static {
    const ALL: &[(Self, &str)];

    /// The position of the variant in its declaration.
    fn code(self) -> usize {
        let position = Self::ALL.iter().position(|&(variant, _)| variant == self);
        position.expect("every variant is listed")
    }

    fn name(self) -> &'static str {
        Self::ALL[self.code()].1
    }

    fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|(_, text)| *text == name).map(|&(variant, _)| variant)
    }
}

named! {
    /// Arithmetic wraps, except in the `Nsw` forms, where signed overflow is undefined. As in PTX,
    /// a shift by the width or more shifts every bit out, and division by zero does not trap.
    IntOp {
        Add "add" Sub "sub" Mul "mul" AddNsw "add_nsw" SubNsw "sub_nsw" MulNsw "mul_nsw"
        UDiv "udiv" SDiv "sdiv" URem "urem" SRem "srem"
        And "and" Or "or" Xor "xor" Shl "shl" LShr "lshr" AShr "ashr"
    }
    FloatOp { Add "fadd" Sub "fsub" Mul "fmul" Div "fdiv" }
    Cond { Eq "eq" Ne "ne" ULt "ult" ULe "ule" SLt "slt" SLe "sle" }
    /// All are false when an operand is NaN.
    FloatCond { Eq "feq" Lt "flt" Le "fle" }
    Cast {
        /// Truncates or zero-extends an integer, or converts between float widths.
        Resize "resize"
        SignExtend "sext"
        /// Saturates to 32 or 64 bits, and treats NaN as `GK_SATURATE` says.
        FloatToSigned "fptosi"
        FloatToUnsigned "fptoui"
        SignedToFloat "sitofp"
        UnsignedToFloat "uitofp"
        Bits "bitcast"
        /// Before the `spaces` pass the integer says which space it points into; after, it is the
        /// bare address within the pointer's space.
        PtrToInt "ptrtoint"
        IntToPtr "inttoptr"
        /// From a pointer into shared memory to its 32-bit address, as PTX has them.
        ToShared "to_shared"
        /// Back from such an address, which may have been extended to 64 bits.
        FromShared "from_shared"
    }
    /// All are `i32`.
    Special {
        ThreadX "thread_x" ThreadY "thread_y" ThreadZ "thread_z"
        BlockX "block_x" BlockY "block_y" BlockZ "block_z"
        BlockDimX "block_dim_x" BlockDimY "block_dim_y" BlockDimZ "block_dim_z"
        GridDimX "grid_dim_x" GridDimY "grid_dim_y" GridDimZ "grid_dim_z"
        /// The thread's linear index in its block.
        Thread "thread"
        Lane "lane"
        /// From 1, in a kernel that synchronises its grid. In any other it is 0.
        Phase "phase"
    }
    AtomicOp {
        Exchange "exch" Add "add" And "and" Or "or" Xor "xor"
        SMin "smin" SMax "smax" UMin "umin" UMax "umax"
        FAdd "fadd" FMin "fmin" FMax "fmax"
        /// CUDA's `atomicInc`.
        Inc "inc"
        Dec "dec"
        /// Takes the expected value, then the new one.
        CompareSwap "cas"
    }
    Scope {
        Block "cta" Device "gl" System "sys"
        /// The device's where it has such a fence, and else the block's. CUDA promises none here.
        Widest "widest"
    }
    /// A point where threads meet. Operands and results are `i32`. The prelude knows these by
    /// their position, as `GK_SYNC_` and the name in capitals.
    Sync {
        Barrier "barrier"
        /// A barrier that takes 0 or 1 from each thread and gives the sum.
        Count "count"
        /// The lanes of a warp that stand here go on together.
        Converge "converge"
        /// Like `Converge`, and gives those lanes.
        ActiveMask "activemask"
        /// Lets the other threads run. Takes 1 if the thread has changed nothing since it last
        /// stood here and waits for its own block alone, else 0.
        Yield "yield"
        /// `__syncwarp`. This and all that follow take the mask of the lanes to wait for.
        Warp "warp"
        /// Takes a value, and PTX's `b` and `c`.
        ShuffleIndex "shfl_idx" ShuffleUp "shfl_up" ShuffleDown "shfl_down" ShuffleXor "shfl_bfly"
        /// Takes 0 or 1.
        Ballot "ballot"
        Match "match"
        ReduceAdd "redux_add" ReduceAnd "redux_and" ReduceOr "redux_or" ReduceXor "redux_xor"
        ReduceSMin "redux_min" ReduceSMax "redux_max" ReduceUMin "redux_umin" ReduceUMax "redux_umax"
        /// Several shuffles and what combines them, in the `cpu` lowering. Takes a value, and a
        /// constant made of `prelude::fold`'s. Its lanes meet only at one place.
        Fold "fold"
    }
    /// A meeting that the lowerings never see, because a pass first builds it from simpler ones.
    Gate {
        /// Waits for the whole grid.
        Grid "grid"
        /// PTX's named barriers. Each takes the barrier's number, its threads (0 for the whole
        /// block), and 0 or 1.
        Wait "wait"
        Arrive "arrive"
        /// Waits, and gives the sum.
        Count "count"
    }
}

impl Named for texture::Kind {
    const ALL: &[(Self, &str)] = &[(Self::Texture, "texture"), (Self::Surface, "surface")];
}

impl AtomicOp {
    /// OpenCL C's function for it, if every device that has the width has it.
    pub fn in_opencl(self, ty: Ty) -> Option<&'static str> {
        use AtomicOp::*;
        Some(match (self, ty) {
            (Exchange, Ty::I32) => "atomic_xchg",
            (Add, Ty::I32) => "atomic_add",
            (And, Ty::I32) => "atomic_and",
            (Or, Ty::I32) => "atomic_or",
            (Xor, Ty::I32) => "atomic_xor",
            (SMin | UMin, Ty::I32) => "atomic_min",
            (SMax | UMax, Ty::I32) => "atomic_max",
            (CompareSwap, Ty::I32) => "atomic_cmpxchg",
            (Exchange, Ty::I64) => "atom_xchg",
            (Add, Ty::I64) => "atom_add",
            (CompareSwap, Ty::I64) => "atom_cmpxchg",
            _ => return None,
        })
    }
}

impl Special {
    pub const THREAD: [Self; 3] = [Self::ThreadX, Self::ThreadY, Self::ThreadZ];
    pub const BLOCK: [Self; 3] = [Self::BlockX, Self::BlockY, Self::BlockZ];
    pub const GRID_DIM: [Self; 3] = [Self::GridDimX, Self::GridDimY, Self::GridDimZ];
    pub const BLOCK_DIM: [Self; 3] = [Self::BlockDimX, Self::BlockDimY, Self::BlockDimZ];

    pub fn differs_by_thread(self) -> bool {
        Self::THREAD.contains(&self) || matches!(self, Self::Thread | Self::Lane)
    }
}

impl Sync {
    pub fn is_barrier(self) -> bool {
        matches!(self, Self::Barrier | Self::Count)
    }

    pub fn takes_mask(self) -> bool {
        self.code() >= Self::Warp.code()
    }

    /// How many it takes.
    pub fn operands(self) -> usize {
        match self {
            Self::Barrier | Self::Converge | Self::ActiveMask => 0,
            Self::Count | Self::Yield | Self::Warp => 1,
            Self::Fold => 3,
            _ if self.is_shuffle() => 4,
            _ => 2,
        }
    }

    pub fn is_shuffle(self) -> bool {
        self.name().starts_with("shfl")
    }

    /// What a CUDA programmer calls it.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Barrier | Self::Count => "__syncthreads",
            Self::Converge => "a volatile access",
            Self::ActiveMask => "__activemask",
            Self::Yield => "a spin-wait",
            Self::Warp => "__syncwarp",
            Self::Ballot => "a warp vote",
            Self::Match => "a warp match",
            _ if self.is_shuffle() || self == Self::Fold => "a warp shuffle",
            _ => "a warp reduction",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mem {
    pub align: u32,
    pub volatile: bool,
    /// The source asks for an atomic load or store, which is also volatile.
    pub atomic: bool,
}

impl Mem {
    pub const fn aligned(align: u32) -> Self {
        Self { align, volatile: false, atomic: false }
    }

    /// The same access, `offset` bytes further on.
    pub fn at(self, offset: u64) -> Self {
        let known = 1 << offset.trailing_zeros().min(16);
        Self { align: self.align.min(known), ..self }
    }
}

/// A `cudaTextureObject_t` or a `cudaSurfaceObject_t` among a kernel's parameters.
#[derive(Clone, Debug)]
pub struct Handle {
    pub kind: texture::Kind,
    pub offset: u32,
    /// The way to it from the parameter list.
    pub path: String,
}

/// PTX for NVIDIA's compiler. Operands are `%0`, `%1`, ...: first the results, then the arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Asm {
    pub text: String,
    /// One for each operand, such as `=r`, `l`, `n`, or `0` for an input tied to a result.
    pub constraints: Vec<String>,
    /// It must stay where it is, even if its results are unused.
    pub volatile: bool,
    pub clobbers_memory: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Copy,
    Int(IntOp),
    /// `fusable` lets a product and a sum become one fma.
    Float {
        op: FloatOp,
        fusable: bool,
    },
    Negate,
    /// Of integers or pointers.
    Compare(Cond),
    FloatCompare(FloatCond),
    Select,
    Cast(Cast),
    /// A pure OpenCL C built-in or prelude function.
    Builtin(Cow<'static, str>),
    /// A prelude function with side effects.
    Effect(Cow<'static, str>),
    Special(Special),
    /// True in the native lowering on NVIDIA.
    IsPtx,
    /// Likewise, but only if addresses are the hardware's, so that PTX can use them.
    HasPtxAddresses,
    /// True where one lane multiplies matrices for its whole warp.
    HasWholeProducts,
    /// Reads the argument block at this offset, plus an `i64` argument if there is one.
    Argument(u32),
    /// The pointer in this slot of the layout.
    PointerArgument(u32),
    /// Takes a handle, and gives the texels and the words of the descriptor that it stands for.
    Texture(texture::Kind),
    Address(ObjectId),
    /// A pointer plus `scale` times a signed `i64`, which is known to be below `len`.
    Offset {
        scale: u64,
        len: Option<u32>,
    },
    InSpace(Space),
    /// Several results are consecutive elements of one vector.
    Load(Mem),
    /// Takes the address, then the values as `Load` gives them.
    Store(Mem),
    /// Takes the address and the operands, and gives the old value.
    Atomic(AtomicOp),
    Fence(Scope),
    Sync(Sync),
    Matrix(Matrix),
    Gate(Gate),
    Simd(Simd),
    Asm(Box<Asm>),
    Call(FunctionId),
}

impl Op {
    pub fn callee(&self) -> Option<FunctionId> {
        if let Self::Call(callee) = self { Some(*callee) } else { None }
    }

    /// The object whose address it gives.
    pub fn object(&self) -> Option<ObjectId> {
        if let Self::Address(object) = self { Some(*object) } else { None }
    }

    /// Whether it works lane by lane on vectors, where a scalar stands for the same in every lane.
    pub fn is_elementwise(&self) -> bool {
        matches!(
            self,
            Self::Copy
                | Self::Int(_)
                | Self::Float { .. }
                | Self::Negate
                | Self::Compare(_)
                | Self::FloatCompare(_)
                | Self::Select
                | Self::Cast(_)
                | Self::Builtin(_)
        )
    }

    /// Whether it touches the memory that its first argument points to.
    pub fn is_access(&self) -> bool {
        matches!(self, Self::Load(_) | Self::Store(_) | Self::Atomic(_))
    }

    pub fn is_volatile(&self) -> bool {
        matches!(self, Self::Load(mem) | Self::Store(mem) if mem.volatile)
    }

    pub fn is_write(&self) -> bool {
        matches!(self, Self::Store(_) | Self::Atomic(_))
    }

    pub fn sync(&self) -> Option<Sync> {
        match self {
            Self::Sync(sync) => Some(*sync),
            _ => None,
        }
    }
}
