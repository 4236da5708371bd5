//! Our IR: a module of functions over SSA values, whose blocks take parameters in place of phis.
//! Values are scalars until the `cpu` lowering's last step.
//!
//! `analysis/verify.rs` lists its invariants. `Display` prints it, and `FromStr` reads that back.

mod builder;
mod edit;
mod effects;
mod fold;
pub mod graph;
mod matrix;
mod module;
mod op;
mod simd;
mod source_map;
mod table;
mod text;
mod types;

pub use builder::Builder;
pub use edit::CutCall;
pub use effects::Effects;
pub use fold::fold;
pub use matrix::*;
pub use module::*;
pub use op::*;
pub use simd::*;
pub use source_map::{Frame, HEADER_PREFIX, Loc, SourceMap};
pub use table::*;
pub use types::*;

/// Why a kernel was not translated.
#[derive(Debug)]
pub enum Error {
    /// The input uses something that cannot be translated.
    Refused { message: String, help: Option<String>, loc: Loc },
    /// A pass broke an invariant: our bug.
    Internal(String),
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn refused(message: impl Into<String>, loc: Loc) -> Self {
        Self::Refused { message: message.into(), help: None, loc }
    }

    pub fn unsupported(what: impl std::fmt::Display, loc: Loc) -> Self {
        Self::refused(format!("{what} is not supported"), loc)
    }

    pub fn too_large(loc: Loc) -> Self {
        let message = format!(
            "the kernel has more than {SIZE_LIMIT} instructions once its calls are inlined and its loops unrolled"
        );
        Self::refused(message, loc).with_help(
            "unroll less, or call functions with barriers or warp operations from fewer places",
        )
    }

    /// Gives it a place if it has none.
    #[must_use]
    pub fn or_at(mut self, place: Loc) -> Self {
        if let Self::Refused { loc: loc @ Loc(0), .. } = &mut self {
            *loc = place;
        }
        self
    }

    #[must_use]
    pub fn with_help(mut self, text: impl Into<String>) -> Self {
        if let Self::Refused { help, .. } = &mut self {
            *help = Some(text.into());
        }
        self
    }
}

/// The most instructions that a function may have once it is inlined and unrolled.
pub const SIZE_LIMIT: usize = 500_000;
/// The most alignment that every driver gives shared memory.
pub const REAL_SHARED_ALIGN: u32 = 128;
/// About what a driver spends on compiling a sync point, in ordinary instructions.
pub const SYNC_WEIGHT: usize = 40;
