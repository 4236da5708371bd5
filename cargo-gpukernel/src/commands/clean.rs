//! `clean`.

use std::io::ErrorKind;

use anyhow::Context;
use gpukernel_cache::{Folder, Shelf};
use indicatif::HumanBytes;
use walkdir::WalkDir;

use crate::shell::{Shell, counted};

pub fn run(shell: &Shell) -> anyhow::Result<()> {
    let root = gpukernel_cache::root()
        .context("there is no cache: neither HOME nor GPUKERNEL_CACHE is set")?;
    let mut sizes = Vec::new();
    // Only these are removed, since `GPUKERNEL_CACHE` may name a folder that holds other things.
    let shelves = [Shelf::artifacts(), Shelf::programs(), Shelf::tuning()].into_iter().flatten();
    for folder in shelves.map(|shelf| shelf.folder().to_owned()).chain(Folder::parent()) {
        let folder = folder.as_path();
        let files = WalkDir::new(folder).into_iter().flatten();
        let files = files.filter_map(|file| file.metadata().ok());
        sizes.extend(files.filter(|file| file.is_file()).map(|file| file.len()));
        match std::fs::remove_dir_all(folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            result => result.with_context(|| format!("cannot remove {}", folder.display()))?,
        }
    }
    let (files, bytes) = (counted(sizes.len(), "file"), HumanBytes(sizes.iter().sum()));
    shell.status("Removed", format_args!("{files}, {bytes}, from {}", root.display()));
    Ok(())
}
