//! Builds `libgpukernel_cuda.so`, once for each state of its sources.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::{env, fs};

use anyhow::{Context, ensure};
use gpukernel_build::store::protocol::{self, VERSION};
use gpukernel_cache::{Key, Shelf};
use toml_edit::{Array, DocumentMut};

use super::checkout;
use super::files::{self, Tree};
use crate::shell::Shell;

pub const FILE: &str = "libgpukernel_cuda.so";
/// The variable that gives a library to use, in place of building one.
pub const VARIABLE: &str = "GPUKERNEL_LIBRARY";
const PACKAGE: &str = checkout::CRATES[0];
const TARGET: &str = env!("TARGET");

#[expect(dead_code, reason = "the build script makes one variant")]
enum Sources {
    /// The same version of the crate.
    Registry,
    Checkout,
    Embedded(&'static [(&'static str, &'static [u8])]),
}

const SOURCES: Sources = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

pub enum Library {
    Given(Vec<u8>),
    /// A cargo workspace that builds it.
    Workspace(Tree),
}

pub fn given() -> Option<PathBuf> {
    std::path::absolute(env::var_os(VARIABLE)?).ok()
}

impl Library {
    pub fn find() -> anyhow::Result<Self> {
        if let Some(path) = given() {
            let context = || format!("cannot read `{}`, which {VARIABLE} names", path.display());
            return fs::read(&path).map(Self::Given).with_context(context);
        }
        let tree: Tree = match SOURCES {
            Sources::Registry => return Ok(Self::Workspace(from_registry())),
            Sources::Embedded(files) => {
                files.iter().map(|&(name, bytes)| (name.into(), bytes.to_vec())).collect()
            }
            Sources::Checkout => {
                let root = checkout::root().context(
                    "this debug build of the tool needs the checkout that it was built in; \
                     `cargo install` without `--debug` makes one that does not",
                )?;
                let read = |name: PathBuf| fs::read(root.join(&name)).map(|bytes| (name, bytes));
                checkout::files(root)?.into_iter().map(read).collect::<Result<_, _>>()?
            }
        };
        let files = tree.into_iter().map(|(name, bytes)| match name.ends_with("Cargo.toml") {
            true => Ok((name, trimmed_manifest(&bytes)?)),
            false => Ok((name, bytes)),
        });
        files.collect::<anyhow::Result<_>>().map(Self::Workspace)
    }

    /// Differs whenever the library would.
    pub fn digest(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        match self {
            Self::Given(bytes) => _ = hasher.update(bytes),
            Self::Workspace(tree) => {
                for (name, bytes) in tree {
                    hasher.update(format!("{TARGET} {name:?} {}", bytes.len()).as_bytes());
                    hasher.update(bytes);
                }
            }
        }
        hasher.finalize().to_string()
    }

    /// Every tool of a user builds in one folder under `home`, so the dependencies are built once.
    pub fn bytes(self, home: &Path, tool: &Path, shell: &Shell) -> anyhow::Result<Vec<u8>> {
        let key = Key::new(&[self.digest()]);
        let tree = match self {
            Self::Given(bytes) => return Ok(bytes),
            Self::Workspace(tree) => tree,
        };
        let (shelf, folder) = (Shelf::at(home.join("libraries")), home.join("build"));
        if let Some(bytes) = shelf.load(key) {
            return Ok(bytes);
        }
        shell.status("Building", format_args!("{FILE} in {}, once", folder.display()));
        let _lock = files::lock(&folder)?;
        if let Some(bytes) = shelf.load(key) {
            return Ok(bytes);
        }
        let bytes = build(&tree, &folder, tool)?;
        let _ = shelf.store(key, || Some(bytes.clone())).and_then(|()| shelf.trim());
        Ok(bytes)
    }
}

fn from_registry() -> Tree {
    let manifest = format!(
        "[package]\nname = 'toolkit'\nedition = '2024'\nrust-version = '{}'\n\
         [dependencies]\n{PACKAGE} = '={VERSION}'\n[workspace]\n",
        env!("CARGO_PKG_RUST_VERSION")
    );
    Tree::from([("Cargo.toml".into(), manifest.into()), ("src/lib.rs".into(), Vec::new())])
}

/// A manifest without what the copy of the repository lacks.
fn trimmed_manifest(bytes: &[u8]) -> anyhow::Result<Vec<u8>> {
    let mut manifest: DocumentMut = std::str::from_utf8(bytes)?.parse()?;
    for table in ["dev-dependencies", "test", "bench", "example"] {
        manifest.remove(table);
    }
    if let Some(workspace) = manifest.get_mut("workspace") {
        workspace["members"] = toml_edit::value(Array::from_iter(checkout::CRATES));
    }
    Ok(manifest.to_string().into())
}

fn build(tree: &Tree, folder: &Path, tool: &Path) -> anyhow::Result<Vec<u8>> {
    let (sources, target) = (folder.join("sources"), folder.join("target"));
    files::update_tree(&sources, tree)?;
    let mut cargo = crate::process::cargo();
    for name in env::vars_os().map(|(name, _)| name).filter(belongs_to_caller) {
        cargo.env_remove(name);
    }
    cargo
        .current_dir(&sources)
        .args(["build", "--release", "--package", PACKAGE, "--target", TARGET, "--target-dir"])
        .arg(&target)
        // The library is shipped, so a `target-cpu` in the user's configuration must not reach it.
        .env("CARGO_ENCODED_RUSTFLAGS", "")
        .env("CARGO_PROFILE_RELEASE_PANIC", "unwind")
        .env("CARGO_PROFILE_RELEASE_STRIP", "symbols")
        .env(protocol::VARIABLE, tool)
        .stdin(Stdio::null());
    let output = cargo.output().with_context(|| {
        format!("cannot run cargo to build {FILE}; without Rust, set {VARIABLE} to a built one")
    })?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "cargo could not build {FILE}:\n{}", said.trim_end());
    Ok(fs::read(target.join(TARGET).join("release").join(FILE))?)
}

/// Whether a variable is about the build that called us, and not about reaching the registry.
fn belongs_to_caller(name: &OsString) -> bool {
    let name = name.to_string_lossy();
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    starts(&[
        "CARGO_",
        "RUSTC_",
        "RUSTFLAGS",
        "CLIPPY_",
        "MAKEFLAGS",
        "MFLAGS",
        "GPUKERNEL_CHECKED",
    ]) && !starts(&["CARGO_HOME", "CARGO_HTTP_", "CARGO_NET_", "CARGO_REGISTR"])
}
