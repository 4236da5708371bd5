//! A copy of our headers for editors to read.
//!
//! It is named by its contents, so it never changes under a package that points at it, and it lies
//! beside the toolkits, where nothing that empties a cache reaches it.

use std::path::{Path, PathBuf};

use anyhow::Context;
use gpukernel_build::cccl;
use gpukernel_compiler::editor::{CCCL_FOLDER, CCCL_LIBRARIES};

use super::files;
use super::folder::home;

/// The folder, with whatever it lacked put back.
pub fn editor_headers() -> anyhow::Result<PathBuf> {
    let scratch = tempfile::tempdir()?;
    gpukernel_compiler::program::write_headers(scratch.path())?;
    let (headers, package) = (files::read_tree(scratch.path())?, cccl::Package::find()?);
    let mut hasher = blake3::Hasher::new();
    for (name, bytes) in &headers {
        hasher.update(format!("{name:?} {} {package:?}", bytes.len()).as_bytes()).update(bytes);
    }
    let folder = home()?.join("headers").join(&hasher.finalize().to_hex()[..12]);
    write(&folder, &headers, package)
        .with_context(|| format!("cannot write the CUDA headers to `{}`", folder.display()))?;
    Ok(folder)
}

fn write(
    folder: &Path,
    headers: &files::Tree,
    package: Option<cccl::Package>,
) -> std::io::Result<()> {
    headers.iter().try_for_each(|(name, bytes)| files::update(&folder.join(name), bytes))?;
    let Some(package) = package else {
        return Ok(());
    };
    for name in CCCL_LIBRARIES.into_iter().filter(|name| package.offers(name)) {
        let (link, target) = (folder.join(CCCL_FOLDER).join(name), package.folder.join(name));
        if !link.read_link().is_ok_and(|found| found == target) {
            files::link(&link, target)?;
        }
    }
    Ok(())
}
