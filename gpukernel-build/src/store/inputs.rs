//! The state of the files that an artifact was made from.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::{Request, Source, includes};

/// Paths are absolute in the cache, and relative to the package when vendored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Inputs {
    /// The digest of each file that was read.
    pub files: BTreeMap<PathBuf, String>,
    /// Where an `#include` looks and finds nothing. A file that appears there may shadow a header.
    pub absent: BTreeSet<PathBuf>,
}

impl Inputs {
    pub fn record(request: &Request, read: &[PathBuf]) -> io::Result<Self> {
        let mut inputs = Self::default();
        let searched = Vec::from_iter(request.options.include.iter().map(|f| request.root.join(f)));
        if let Source::Code(code) = &request.source {
            inputs.note_absent(&searched, &request.root, code);
        }
        inputs.add(&searched, read)?;
        Ok(inputs)
    }

    /// `searched` are the folders where `#include` looks.
    pub fn add(&mut self, searched: &[PathBuf], read: &[PathBuf]) -> io::Result<()> {
        for path in read {
            let bytes = std::fs::read(path)?;
            let folder = path.parent().unwrap_or(path);
            self.note_absent(searched, folder, &String::from_utf8_lossy(&bytes));
            self.files.insert(path.clone(), digest(&bytes));
        }
        Ok(())
    }

    fn note_absent(&mut self, searched: &[PathBuf], own_folder: &Path, text: &str) {
        for places in includes::places(text, own_folder, searched) {
            self.absent.extend(places.take_while(|place| !place.is_file()));
        }
    }

    /// Removes the paths that start with `folder`, and gives what follows it.
    pub fn take_under(&mut self, folder: &Path) -> Self {
        let rest = |path: &Path| Some(path.strip_prefix(folder).ok()?.to_owned());
        let files = self.files.iter().filter_map(|(path, it)| Some((rest(path)?, it.clone())));
        let absent = self.absent.iter().filter_map(|path| rest(path));
        let taken = Self { files: files.collect(), absent: absent.collect() };
        self.files.retain(|path, _| !path.starts_with(folder));
        self.absent.retain(|path| !path.starts_with(folder));
        taken
    }

    /// Adds inputs whose paths start from `folder`.
    pub fn add_under(&mut self, folder: &Path, other: Self) {
        self.files.extend(other.files.into_iter().map(|(path, it)| (folder.join(path), it)));
        self.absent.extend(other.absent.iter().map(|path| folder.join(path)));
    }

    /// The first file that is not as it was, and how.
    pub fn difference(&self, root: &Path) -> Option<(&Path, &'static str)> {
        let shadow = || Some((self.appeared(root)?, "is new, and an `#include` finds it"));
        self.changed(root).or_else(shadow)
    }

    /// The first file that was edited or removed, and which of the two.
    pub fn changed(&self, root: &Path) -> Option<(&Path, &'static str)> {
        self.files.iter().find_map(|(path, recorded)| {
            let change = match std::fs::read(root.join(path)) {
                Ok(bytes) if digest(&bytes) == *recorded => return None,
                Ok(_) => "has changed",
                Err(_) => "is missing or unreadable",
            };
            Some((path.as_path(), change))
        })
    }

    /// The first file that has appeared where an `#include` looks.
    pub fn appeared(&self, root: &Path) -> Option<&Path> {
        let mut places = self.absent.iter().map(PathBuf::as_path);
        places.find(|path| root.join(path).is_file())
    }
}

/// Whether one of the files was written while it was being compiled.
pub(super) fn edited_since(started: SystemTime, read: &[PathBuf]) -> bool {
    let compiling = started..=SystemTime::now();
    read.iter().any(|path| {
        let modified = std::fs::metadata(path).and_then(|file| file.modified());
        modified.is_ok_and(|time| compiling.contains(&time))
    })
}

/// Hashes a file. Text hashes the same with either kind of line end, which git may swap.
pub(super) fn digest(bytes: &[u8]) -> String {
    let mut hasher = blake3::Hasher::new();
    if bytes.contains(&b'\r') && !bytes.contains(&0) {
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            match line.strip_suffix(b"\r\n") {
                Some(text) => hasher.update(text).update(b"\n"),
                None => hasher.update(line),
            };
        }
    } else {
        hasher.update(bytes);
    }
    hasher.finalize().to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_ends_count_only_in_binary_files() {
        assert_eq!(digest(b"a\r\nb\r\n"), digest(b"a\nb\n"));
        assert_ne!(digest(b"a\rb"), digest(b"ab"));
        assert_ne!(digest(b"\0\r\n"), digest(b"\0\n"));
    }
}
