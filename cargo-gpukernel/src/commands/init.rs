//! `init`.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use cargo_metadata::Package;
use clap::Args;
use gpukernel_build::store::protocol::VERSION;
use gpukernel_cache::write_atomically;

use super::clangd;
use crate::shell::Shell;
use crate::workspace::{self, Packages};

const KERNEL: &str = include_str!("../../templates/saxpy.cu");
const PROGRAM: &str = include_str!("../../templates/saxpy.rs");
const RUNTIME: &str = "gpukernel-rt";

/// The `src/main.rs` files that hold nothing of the user's, without their white space.
const PLACEHOLDERS: [&str; 2] = ["fnmain(){println!(\"Hello,world!\");}", "fnmain(){}"];

#[derive(Args)]
pub struct Init {
    #[command(flatten)]
    packages: Packages,
}

impl Init {
    pub fn run(&self, shell: &Shell) -> anyhow::Result<()> {
        let metadata = workspace::metadata(self.packages.manifest_path.as_deref())
            .context("`init` adds a kernel to an existing package, which `cargo new` makes")?;
        let [package] = self.packages.select(&metadata)[..] else {
            bail!("name one package of the workspace with `--package`");
        };
        let root = workspace::root(package);
        let read = |file: &str| std::fs::read_to_string(root.join(file)).ok();
        let main_is_free = read("src/main.rs").is_some_and(|text| {
            let words: String = text.split_whitespace().collect();
            text == PROGRAM || PLACEHOLDERS.contains(&words.as_str())
        });
        let (program, run) = match main_is_free {
            true => ("src/main.rs", "cargo gpukernel run"),
            false => ("examples/saxpy.rs", "cargo gpukernel run --example saxpy"),
        };
        let files = [("kernels/saxpy.cu", KERNEL), (program, PROGRAM)];
        for (file, text) in files {
            let taken = root.join(file).exists() && read(file).as_deref() != Some(text);
            ensure!(
                !taken || file == "src/main.rs",
                "`{file}` already exists, so nothing was changed"
            );
        }
        add_dependency(package, shell)?;
        for (file, text) in files {
            write_atomically(&root.join(file), text.as_bytes())
                .with_context(|| format!("cannot write `{file}`"))?;
            shell.status("Created", file);
        }
        // The new program may be a new target. The package builds without what the editor needs.
        let metadata = workspace::metadata(self.packages.manifest_path.as_deref())?;
        for package in self.packages.select(&metadata) {
            if let Err(error) = clangd::set_up(&metadata, package, shell) {
                shell.warning(format_args!("clangd is not set up: {error:#}"));
            }
        }
        shell.status("Next", run);
        Ok(())
    }
}

fn add_dependency(package: &Package, shell: &Shell) -> anyhow::Result<()> {
    let mut dependencies = package.dependencies.iter();
    if dependencies.any(|dependency| dependency.name == RUNTIME) {
        return Ok(());
    }
    let path = package.manifest_path.canonicalize()?;
    let mut manifest: toml_edit::DocumentMut = std::fs::read_to_string(&path)?.parse()?;
    let entry = &mut manifest.entry("dependencies").or_insert(toml_edit::table())[RUNTIME];
    match runtime_checkout().as_deref().and_then(Path::to_str) {
        Some(folder) => {
            let keys = [("version", VERSION), ("path", folder)];
            *entry = toml_edit::value(toml_edit::InlineTable::from_iter(keys));
        }
        None => *entry = toml_edit::value(VERSION),
    }
    shell.status("Adding", format_args!("{RUNTIME} = {entry}"));
    write_atomically(&path, manifest.to_string().as_bytes())
        .with_context(|| format!("cannot write `{}`", package.manifest_path))
}

/// The runtime beside this tool's own source. A tool built from a checkout matches that runtime,
/// and not necessarily a published one.
fn runtime_checkout() -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(RUNTIME);
    folder.join("Cargo.toml").is_file().then_some(folder)
}
