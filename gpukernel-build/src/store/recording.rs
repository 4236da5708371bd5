//! What the macro is asked for during a real build, which is how `vendor` learns of declarations
//! that other macros make, and of the values that build scripts give to variables.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::written::Written;

/// Names the folder that receives a file for each expansion. The macro has cargo watch it, so a new
/// folder has every declaration expanded again.
pub const VARIABLE: &str = "GPUKERNEL_RECORD";

/// One expansion of `#[kernel]`.
#[derive(Serialize, Deserialize)]
pub struct Expansion {
    pub requests: Vec<Written>,
    pub declared_in: Option<PathBuf>,
}

/// Where expansions go, if they are being recorded.
pub fn folder() -> Option<PathBuf> {
    std::env::var_os(VARIABLE).map(PathBuf::from)
}

impl Expansion {
    pub fn save(&self, folder: &Path) -> io::Result<()> {
        let (file, _) = tempfile::NamedTempFile::new_in(folder)?.keep()?;
        Ok(serde_json::to_writer(file, self)?)
    }

    /// In an order that does not depend on the build's.
    pub fn load_all(folder: &Path) -> io::Result<Vec<Self>> {
        let files = std::fs::read_dir(folder)?.map(|entry| std::fs::read(entry?.path()));
        let mut files = files.collect::<io::Result<Vec<_>>>()?;
        files.sort_unstable();
        files.iter().map(|bytes| Ok(serde_json::from_slice(bytes)?)).collect()
    }
}
