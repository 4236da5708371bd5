//! Sources that a running program holds in memory, as files for the tool.
//!
//! The tool's cache goes by paths, so the folder is named by its contents and outlives the process.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use tempfile::TempDir;

/// How long a folder is kept after its last use.
const KEPT: Duration = Duration::from_secs(7 * 24 * 60 * 60);

pub struct Folder {
    pub root: PathBuf,
    /// Where the files' names start: deep enough that none with `..` leads out of the root.
    pub base: PathBuf,
    _temporary: Option<TempDir>,
}

impl Folder {
    /// The cache's folder that holds all of these.
    pub fn parent() -> Option<PathBuf> {
        Some(crate::root()?.join("run-time-sources"))
    }

    /// Writes each text under its name. Of two with one name, the first counts.
    pub fn new(files: &[(&str, &[u8])]) -> io::Result<Self> {
        if let Some((name, _)) = files.iter().find(|(name, _)| Path::new(name).has_root()) {
            return Err(io::Error::other(format!("the header {name} needs a relative name")));
        }
        let mut hasher = blake3::Hasher::new();
        for part in files.iter().flat_map(|(name, text)| [name.as_bytes(), text]) {
            hasher.update(&part.len().to_le_bytes()).update(part);
        }
        let cached = Self::parent().and_then(|parent| {
            let root = parent.join(&hasher.finalize().to_hex()[..32]);
            if !root.exists() {
                remove_old(&parent);
            }
            Self::fill(root, None, files).ok()
        });
        match cached {
            Some(folder) => Ok(folder),
            None => {
                let temporary = TempDir::new()?;
                Self::fill(temporary.path().to_owned(), Some(temporary), files)
            }
        }
    }

    fn fill(
        root: PathBuf,
        temporary: Option<TempDir>,
        files: &[(&str, &[u8])],
    ) -> io::Result<Self> {
        let parents = |name| Path::new(name).components().filter(|it| *it == Component::ParentDir);
        let depth = files.iter().map(|(name, _)| parents(*name).count()).max().unwrap_or(0);
        let base = root.join("in/".repeat(depth + 1));
        fs::create_dir_all(&base)?;
        // This shows that the folder can be written, and marks it as used.
        tempfile::NamedTempFile::new_in(&root)?;
        let mut written = HashSet::new();
        for (name, text) in files {
            let path = base.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&base))?;
            let real = path.parent().unwrap_or(&base).canonicalize()?;
            let is_first = written.insert((real, path.file_name().map(ToOwned::to_owned)));
            if is_first && !path.is_dir() && !fs::read(&path).is_ok_and(|found| found == *text) {
                crate::write_atomically(&path, text)?;
            }
        }
        Ok(Self { root, base, _temporary: temporary })
    }
}

fn remove_old(folders: &Path) {
    for folder in fs::read_dir(folders).into_iter().flatten().flatten() {
        let age = folder.metadata().and_then(|it| it.modified()).map(|it| it.elapsed());
        if matches!(age, Ok(Ok(age)) if age > KEPT) {
            // Another process may be removing it too.
            let _ = fs::remove_dir_all(folder.path());
        }
    }
}
