//! A package's defaults, from `[package.metadata.gpukernel]`.

use std::path::{Path, PathBuf};

use serde::Deserialize;

/// The package that a declaration belongs to.
#[derive(Clone, Debug)]
pub struct Package {
    /// The folder of its `Cargo.toml`.
    pub root: PathBuf,
    /// The targets' files that the manifest names.
    pub target_files: Vec<PathBuf>,
    pub(super) defaults: Settings,
}

/// The keys that both an attribute and a package may set.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Settings {
    pub defines: Vec<String>,
    pub include: Vec<String>,
    pub std: Option<String>,
    pub arch: Option<String>,
    #[serde(alias = "fast-math")]
    pub fast_math: Option<bool>,
    /// For the command alone, and only in a manifest.
    #[serde(rename = "toolkit")]
    pub _toolkit: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum PackageError {
    #[error("cannot read {}: {}", .0.display(), .1)]
    Read(PathBuf, std::io::Error),
    #[error("invalid `[package.metadata.gpukernel]` in {}: {}", .0.display(), .1)]
    Invalid(PathBuf, Box<toml::de::Error>),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest {
    package: PackageTable,
    lib: Option<TargetTable>,
    bin: Vec<TargetTable>,
    example: Vec<TargetTable>,
    test: Vec<TargetTable>,
    bench: Vec<TargetTable>,
}

#[derive(Deserialize)]
struct TargetTable {
    path: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PackageTable {
    metadata: Metadata,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    gpukernel: Settings,
}

impl Package {
    pub fn load(manifest_dir: &Path) -> Result<Self, PackageError> {
        let path = manifest_dir.join("Cargo.toml");
        let text = std::fs::read_to_string(&path)
            .map_err(|error| PackageError::Read(path.clone(), error))?;
        let Manifest { package, lib, bin, example, test, bench } =
            toml::from_str(&text).map_err(|error| PackageError::Invalid(path, error.into()))?;
        let targets = lib.into_iter().chain([bin, example, test, bench].into_iter().flatten());
        Ok(Self {
            root: manifest_dir.to_owned(),
            target_files: targets.filter_map(|it| Some(manifest_dir.join(it.path?))).collect(),
            defaults: package.metadata.gpukernel,
        })
    }

    pub fn manifest(&self) -> PathBuf {
        self.root.join("Cargo.toml")
    }
}
