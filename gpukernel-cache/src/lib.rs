//! The per-user disk cache, which only ever saves time: whatever goes wrong with it is a miss.
//!
//! An entry is a file that is named by the hash of its key, and holds a checksum and its value. It
//! is put in place by renaming, so nothing is locked and any process may be killed at any time.
//!
//! This crate is internal to gpukernel. Its Rust interface may change in any release.

#![forbid(unsafe_code)]

mod folder;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tempfile::NamedTempFile;

pub use folder::Folder;

/// The variable that gives the folder of the caches.
pub const VARIABLE: &str = "GPUKERNEL_CACHE";
/// The most bytes that one shelf's entries may take together.
const LIMIT: u64 = 512 << 20;
/// The least that an entry counts for, which bounds their number and so the time to list them.
const LEAST_SIZE: u64 = 64 << 10;

/// The folder that holds every shelf; none for a user without a home.
pub fn root() -> Option<PathBuf> {
    match std::env::var_os(VARIABLE) {
        Some(folder) if !folder.is_empty() => std::path::absolute(folder).ok(),
        _ => Some(dirs::cache_dir()?.join("gpukernel")),
    }
}

/// The hash of everything that a value depends on.
#[derive(Clone, Copy, PartialEq)]
pub struct Key(blake3::Hash);

impl Key {
    pub fn new(parts: &[impl AsRef<[u8]>]) -> Self {
        let mut hasher = blake3::Hasher::new();
        for part in parts.iter().map(AsRef::as_ref) {
            hasher.update(&part.len().to_le_bytes()).update(part);
        }
        Self(hasher.finalize())
    }

    /// Its first 64 bits.
    pub fn short(&self) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|at| self.0.as_bytes()[at]))
    }

    /// It covers the key too, so one entry's value is never taken for another's.
    fn checksum(&self, value: &[u8]) -> blake3::Hash {
        blake3::keyed_hash(self.0.as_bytes(), value)
    }
}

/// A folder of entries of one kind.
pub struct Shelf(PathBuf);

impl Shelf {
    /// Compiled sources.
    pub fn artifacts() -> Option<Self> {
        Some(Self(root()?.join("artifacts")))
    }

    /// Drivers' binaries, and what checks of drivers have found.
    pub fn programs() -> Option<Self> {
        Some(Self(root()?.join("programs")))
    }

    /// The winners of programs' tuning.
    pub fn tuning() -> Option<Self> {
        Some(Self(root()?.join("tuning")))
    }

    pub fn at(folder: PathBuf) -> Self {
        Self(folder)
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    fn path(&self, key: Key) -> PathBuf {
        self.0.join(key.0.to_hex().as_str())
    }

    pub fn load(&self, key: Key) -> Option<Vec<u8>> {
        let path = self.path(key);
        let content = fs::read(&path).ok()?;
        let (checksum, value) = content.split_first_chunk::<32>()?;
        if key.checksum(value) != *checksum {
            return None;
        }
        // The time only orders eviction, and a read-only cache evicts nothing.
        let file = File::options().write(true).open(path);
        let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
        Some(value.to_vec())
    }

    /// A value may be costly, so it is asked for only if its file can be made. The caller
    /// [trims](Self::trim) the shelf after its last one.
    pub fn store(&self, key: Key, value: impl FnOnce() -> Option<Vec<u8>>) -> io::Result<()> {
        let mut file = temporary_file(&self.0)?;
        let value = value().ok_or(io::ErrorKind::Unsupported)?;
        file.write_all(key.checksum(&value).as_bytes())?;
        file.write_all(&value)?;
        file.persist(self.path(key))?;
        Ok(())
    }

    /// Removes the files used longest ago, among them what killed processes left, until the rest fit.
    pub fn trim(&self) -> io::Result<()> {
        self.trim_to(LIMIT)
    }

    fn trim_to(&self, limit: u64) -> io::Result<()> {
        let mut files: Vec<_> = fs::read_dir(&self.0)?
            .filter_map(|file| {
                let file = file.ok()?;
                let metadata = file.metadata().ok()?;
                Some((metadata.modified().ok()?, metadata.len(), file.path()))
            })
            .collect();
        files.sort_unstable();
        let mut total = 0;
        for (_, size, path) in files.iter().rev() {
            total += LEAST_SIZE.max(*size);
            if total > limit {
                // Another process may have removed it first.
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

/// Replaces a file so that a reader sees the old contents or the new, whenever the writer dies.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let mut file = temporary_file(path.parent().unwrap_or(&path))?;
    file.write_all(bytes)?;
    file.persist(&path)?;
    Ok(())
}

fn temporary_file(folder: &Path) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder)?;
    // Opened here, so that the file has the usual permissions and not a temporary file's.
    tempfile::Builder::new().make_in(folder, |at| File::create_new(at))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_damaged_or_misplaced_entry_is_a_miss() {
        let folder = tempfile::tempdir().unwrap();
        let (shelf, [a, b]) = (Shelf(folder.path().into()), ["a", "b"].map(|it| Key::new(&[it])));
        shelf.store(a, || Some(b"value".to_vec())).unwrap();
        assert_eq!(shelf.load(a).unwrap(), b"value");

        fs::copy(shelf.path(a), shelf.path(b)).unwrap();
        assert_eq!(shelf.load(b), None);

        let content = fs::read(shelf.path(a)).unwrap();
        for len in 0..content.len() {
            fs::write(shelf.path(a), &content[..len]).unwrap();
            assert_eq!(shelf.load(a), None);
        }
    }

    #[test]
    fn trimming_keeps_what_was_used_last() {
        let folder = tempfile::tempdir().unwrap();
        let shelf = Shelf(folder.path().into());
        let keys = ["a", "b", "c"].map(|name| Key::new(&[name]));
        for (key, age) in keys.into_iter().zip([300, 200, 100]) {
            shelf.store(key, || Some(vec![0; 68])).unwrap();
            let then = SystemTime::now() - Duration::from_secs(age);
            let file = File::options().write(true).open(shelf.path(key)).unwrap();
            file.set_modified(then).unwrap();
        }
        shelf.load(keys[0]).unwrap();
        shelf.trim_to(2 * LEAST_SIZE).unwrap();
        assert_eq!(keys.map(|key| shelf.load(key).is_some()), [true, false, true]);
    }
}
