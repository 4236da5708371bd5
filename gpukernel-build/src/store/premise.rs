//! What an expansion took to be true, where cargo can be told that it no longer is.
//!
//! Cargo notices only a file whose time is later than the build's. So the macro also reads an
//! environment variable whose *name* spells each premise, and rustc lists that name in the crate's
//! dep-info file. Normally none is set. The command sets those that have become false, which makes
//! cargo rebuild just the crates that rest on them.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::inputs::digest;
use super::tool::Tool;

const PREFIX: &str = "GPUKERNEL_PREMISE_";

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Premise {
    /// A file has this digest.
    File(PathBuf, String),
    /// There is no file where an `#include` looked.
    Absent(PathBuf),
    /// The tool there is this build.
    Tool(PathBuf, [u8; 32]),
    /// The package there has this [`Survey::digest`](crate::Survey::digest).
    Declared(PathBuf, String),
}

impl Premise {
    /// That a file stays as it is now.
    pub fn file(path: &Path) -> Option<Self> {
        Some(Self::File(path.to_owned(), digest(&std::fs::read(path).ok()?)))
    }

    pub fn variable(&self) -> Option<String> {
        Some(PREFIX.to_owned() + &hex::encode(postcard::to_stdvec(self).ok()?))
    }

    pub fn from_variable(name: &str) -> Option<Self> {
        postcard::from_bytes(&hex::decode(name.strip_prefix(PREFIX)?).ok()?).ok()
    }

    /// `declared` gives the digest of the package in a folder. What has vanished is left to cargo,
    /// since the dep-info file may be of a package that is long gone.
    pub fn is_false(&self, declared: impl FnOnce(&Path) -> Option<String>) -> bool {
        match self {
            Self::File(path, _) => Self::file(path).is_some_and(|now| now != *self),
            Self::Absent(path) => path.is_file(),
            Self::Tool(path, build) => Tool::at(path).is_ok_and(|tool| tool.build() != *build),
            Self::Declared(root, digest) => declared(root).is_some_and(|now| now != *digest),
        }
    }
}
