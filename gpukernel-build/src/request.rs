//! What to compile, and what comes back.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use gpukernel_abi::{Artifact, Diagnostic};

/// Everything the compiler needs to make one artifact.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Request {
    /// The absolute folder that relative paths start from. Paths in the artifact are relative to
    /// it, so that the artifact does not depend on where a package is checked out.
    pub root: PathBuf,
    pub source: Source,
    pub selection: Selection,
    pub options: Options,
}

impl Request {
    #[must_use]
    pub fn with_selection(&self, selection: Selection) -> Self {
        Self { selection, ..self.clone() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Source {
    /// A `.cu`, `.cl`, `.ll` or `.bc` file.
    File(PathBuf),
    /// CUDA C++ text.
    Code(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Selection {
    /// Every kernel of the source.
    All,
    /// The kernels whose C++ name matches one of these globs.
    Matching(Vec<String>),
    /// The kernel with this C++ spelling, instantiated if it is a template. An overloaded name
    /// yields every overload.
    Named(String),
    /// Every kernel of a CUDA source, and these instances, each under the name as it is spelt here.
    /// It has no siblings in its batch.
    AllAnd(Vec<String>),
}

impl Selection {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Named(name) => Some(name),
            Self::All | Self::Matching(_) | Self::AllAnd(_) => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Options {
    /// Each is `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    pub include: Vec<PathBuf>,
    /// The language standard; `c++17` when absent.
    pub std: Option<String>,
    /// What `__CUDA_ARCH__` follows; `sm_80` when absent.
    pub arch: Option<String>,
    pub fast_math: bool,
    /// Guard every memory access and division.
    pub checked: bool,
}

/// The outcome of a request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Response {
    /// Absent when the source as a whole failed. A kernel that failed alone is listed in
    /// [`Artifact::refused`] instead.
    pub artifact: Option<Artifact>,
    /// Errors about the source as a whole, and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The absolute path of every file that was read, other than system headers and our own.
    pub inputs: Vec<PathBuf>,
    /// Each place where a header was looked for that was found nowhere.
    #[serde(default)]
    pub absent: Vec<PathBuf>,
}
