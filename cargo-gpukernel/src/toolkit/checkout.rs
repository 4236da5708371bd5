//! Which files of the repository make the CUDA library. The build script shares this module.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// The library's crate, and the crates under it.
pub const CRATES: [&str; 6] = [
    "gpukernel-cuda",
    "gpukernel-abi",
    "gpukernel-build",
    "gpukernel-cache",
    "gpukernel-macros",
    "gpukernel-rt",
];

/// The repository that the tool was built in; none for a package from a registry.
pub fn root() -> Option<&'static Path> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent()?;
    let has_crates = CRATES.iter().all(|name| root.join(name).join("Cargo.toml").is_file());
    (has_crates && root.join("Cargo.lock").is_file()).then_some(root)
}

/// Their paths under `root`.
pub fn files(root: &Path) -> io::Result<Vec<PathBuf>> {
    let is_needed = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let unneeded = ["target", "tests", "benches", "examples"].contains(&&*name);
        !(name.starts_with('.') || (entry.depth() == 1 && unneeded))
    };
    let mut files = vec!["Cargo.toml".into(), "Cargo.lock".into()];
    for name in CRATES {
        let walk = WalkDir::new(root.join(name)).follow_links(true).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(is_needed) {
            let entry = entry?;
            let path = entry.path().strip_prefix(root).ok().map(Path::to_owned);
            files.extend(path.filter(|_| entry.file_type().is_file()));
        }
    }
    Ok(files)
}
