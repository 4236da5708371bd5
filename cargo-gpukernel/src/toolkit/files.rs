//! Changes to folders that other processes may be reading, and that a kill may interrupt.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// Contents, by relative path.
pub type Tree = BTreeMap<PathBuf, Vec<u8>>;

/// Waits until no other process works in the folder. The lock ends with the file, or the process.
pub fn lock(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::create(folder.join(".lock"))?;
    #[cfg(unix)]
    rustix::fs::flock(&file, rustix::fs::FlockOperation::LockExclusive)?;
    Ok(file)
}

/// A file that is already right keeps its time, so that nothing is rebuilt for it.
pub fn update(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match holds(path, bytes) {
        true => Ok(()),
        false => gpukernel_cache::write_atomically(path, bytes),
    }
}

pub fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::read(path).is_ok_and(|found| found == bytes)
}

pub fn read_tree(folder: &Path) -> io::Result<Tree> {
    let mut tree = Tree::new();
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        if let (true, Ok(name)) = (entry.file_type().is_file(), entry.path().strip_prefix(folder)) {
            tree.insert(name.to_owned(), fs::read(entry.path())?);
        }
    }
    Ok(tree)
}

/// Makes the folder hold these files and no others. Links stay.
pub fn update_tree(folder: &Path, tree: &Tree) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    for entry in WalkDir::new(folder).min_depth(1) {
        let entry = entry?;
        let is_wanted = entry.path().strip_prefix(folder).is_ok_and(|it| tree.contains_key(it));
        if entry.file_type().is_file() && !is_wanted {
            fs::remove_file(entry.path())?;
        }
    }
    tree.iter().try_for_each(|(name, bytes)| update(&folder.join(name), bytes))
}

#[cfg(unix)]
pub fn link(path: &Path, target: impl AsRef<Path>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let make = |at: &Path| std::os::unix::fs::symlink(&target, at);
    Ok(tempfile::Builder::new().make_in(folder, make)?.persist(path)?)
}

#[cfg(unix)]
pub fn update_executable(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if holds(path, bytes) {
        return Ok(());
    }
    let new = path.with_extension("new");
    gpukernel_cache::write_atomically(&new, bytes)?;
    fs::set_permissions(&new, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    fs::rename(new, path)
}

#[cfg(not(unix))]
pub fn link(_: &Path, _: impl AsRef<Path>) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(not(unix))]
pub fn update_executable(_: &Path, _: &[u8]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
