//! `clangd`.
//!
//! `.clangd` names the CUDA files and sends clangd to a compilation database for them, by relative
//! paths alone. All that is particular to the machine is in the databases, whose folder hides
//! itself from git and cargo.
//!
//! clangd reads a file that a database lacks as it does the most similar one there. So the files
//! with the package's own options have a database to themselves, which a new file then falls into.

mod config;
mod files;
mod requests;

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use cargo_metadata::{Metadata, Package};
use clap::Args;
use gpukernel_build::Options;
use serde_json::json;

use self::config::Fragment;
use self::files::Files;
use crate::shell::{Shell, counted};
use crate::toolkit::{editor_headers, update};
use crate::workspace::{self, Packages};

const FOLDER: &str = ".gpukernel";
/// In [`FOLDER`], the databases of the files that are read with the package's options, and of the others.
const DATABASES: [&str; 2] = ["clangd/package", "clangd/declared"];

#[derive(Args)]
pub struct Clangd {
    #[command(flatten)]
    packages: Packages,
}

impl Clangd {
    pub fn run(&self, shell: &Shell) -> anyhow::Result<()> {
        let metadata = workspace::metadata(self.packages.manifest_path.as_deref())?;
        if let Some(spec) = self.packages.unknown(&metadata) {
            bail!("the workspace has no package `{spec}`");
        }
        let selected = self.packages.select(&metadata);
        let mut has_any = false;
        for package in &selected {
            let files = Files::of(&metadata, package, shell)?;
            if selected.len() == 1 || !files.options.is_empty() {
                write(&metadata, package, &files, shell)?;
                has_any = true;
            }
        }
        ensure!(has_any, "no package has a CUDA file; name one with `--package`");
        Ok(())
    }
}

/// Sets clangd up for one package.
pub fn set_up(metadata: &Metadata, package: &Package, shell: &Shell) -> anyhow::Result<()> {
    write(metadata, package, &Files::of(metadata, package, shell)?, shell)
}

fn write(
    metadata: &Metadata,
    package: &Package,
    files: &Files,
    shell: &Shell,
) -> anyhow::Result<()> {
    let (root, top) = (workspace::root(package), metadata.workspace_root.as_std_path());
    let (mut usual, listed): (Vec<_>, Vec<_>) =
        files.options.iter().partition(|(file, options)| {
            file.starts_with(root) && files::has_cuda_extension(file) && **options == files.defaults
        });
    // A database with no entry would have nothing to say of a first file.
    let stand_in = root.join(FOLDER).join("empty.cu");
    usual.push((&stand_in, &files.defaults));

    let (headers, folder) = (editor_headers()?, root.join(FOLDER));
    let databases = DATABASES.map(|name| folder.join(name));
    save(&folder.join(".gitignore"), b"*\n")?;
    save(&stand_in, b"")?;
    for (folder, entries) in databases.iter().zip([&usual, &listed]) {
        save(&folder.join("compile_commands.json"), database(root, entries, &headers)?.as_bytes())?;
    }

    // A `.clangd` reaches only the files under its folder.
    let (inside, outside): (Vec<_>, Vec<_>) =
        listed.iter().map(|(file, _)| file.as_path()).partition(|file| file.starts_with(root));
    let [usual, declared] = &databases;
    let mut fragments = vec![Fragment::for_extensions(root, files::EXTENSIONS, usual)];
    fragments.extend(Fragment::for_files(root, &inside, declared));
    config::update(root, &package.name, &fragments)?;
    if top != root {
        let shared = Fragment::for_files(top, &outside, declared);
        config::update(top, &package.name, shared.as_slice())?;
    }
    let count = counted(files.options.len(), "file");
    shell.status("Configured", format_args!("clangd for {count} of {}", package.name));
    Ok(())
}

fn database(
    root: &Path,
    entries: &[(&PathBuf, &Options)],
    headers: &Path,
) -> anyhow::Result<String> {
    // clangd looks for the C++ library from where this lies.
    let clang = gpukernel_compiler::toolchain().map_or("clang".into(), |found| found.clang);
    let mut commands = Vec::new();
    for &(file, options) in entries {
        let flags = gpukernel_compiler::editor::arguments(root, options, text(headers)?)
            .map_err(|error| anyhow!("the options of `{}` are wrong: {error}", file.display()))?;
        let arguments =
            [vec![text(&clang)?.to_owned()], flags, vec![text(file)?.to_owned()]].concat();
        commands
            .push(json!({ "directory": text(root)?, "file": text(file)?, "arguments": arguments }));
    }
    Ok(serde_json::to_string_pretty(&commands)? + "\n")
}

fn text(path: &Path) -> anyhow::Result<&str> {
    path.to_str().with_context(|| format!("the path `{}` is not UTF-8", path.display()))
}

fn save(file: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    update(file, bytes).with_context(|| format!("cannot write `{}`", file.display()))
}
