//! What to compile.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// One CUDA file, and those of nvcc's options that bear on it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Job {
    /// The absolute folder that relative paths start from.
    pub root: PathBuf,
    /// It is read as CUDA, whatever its extension.
    pub source: PathBuf,
    /// A folder with a toolkit's headers is searched last, here and in `system_include`.
    pub include: Vec<PathBuf>,
    pub system_include: Vec<PathBuf>,
    pub macros: Vec<Macro>,
    pub forced_includes: Vec<PathBuf>,
    /// The language standard; `c++17` when absent.
    pub std: Option<String>,
    /// 80 when absent.
    pub arch: Option<u32>,
    pub fast_math: bool,
    /// Fuse no product with a sum.
    pub no_fmad: bool,
    /// Guard every memory access and division.
    pub checked: bool,
    /// Leave the device code to [`device_link`](super::device_link).
    pub relocatable: bool,
    /// Flags for the host compiler, as g++ spells them.
    pub host_flags: Vec<String>,
    /// The compiler whose C++ library to use; `g++` when absent.
    pub host_compiler: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Macro {
    /// `NAME` or `NAME=VALUE`.
    Define(String),
    Undefine(String),
}

impl Job {
    pub(super) fn arch(&self) -> u32 {
        self.arch.unwrap_or(80)
    }
}
