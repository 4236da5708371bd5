//! Finds the `#[kernel]` declarations of a workspace, and which of them a cargo command will expand.

mod configuration;
mod declared;
mod guesses;
mod outdated;
mod scan;
mod selection;

use std::path::{Path, PathBuf};

use anyhow::ensure;
use cargo_metadata::{Metadata, MetadataCommand, Package, Target};
use gpukernel_abi::{Artifact, Diagnostic};
use gpukernel_build::declaration::{self, CHECKED_VARIABLE, Declaration, UnsetVariable};
use gpukernel_build::render::Sources;
use gpukernel_build::{Request, Response, Selection, Source, Written};

pub use configuration::{Configuration, Features};
pub use declared::Declared;
pub use outdated::false_premises;
pub use scan::{Scan, mentions_declaration};
pub use selection::{Mode, Packages, Targets, dependencies};

/// Reads the manifests of the workspace's own packages, which needs no network and no lock file.
pub fn metadata(manifest: Option<&Path>) -> anyhow::Result<Metadata> {
    let mut command = MetadataCommand::new();
    if let Some(manifest) = manifest {
        command.manifest_path(manifest);
    }
    let metadata = command.no_deps().exec()?;
    ensure!(!metadata.packages.is_empty(), "the workspace has no package");
    Ok(metadata)
}

/// The folder of a package's `Cargo.toml`.
pub fn root(package: &Package) -> &Path {
    let manifest = package.manifest_path.as_std_path();
    manifest.parent().expect("a manifest is a file")
}

/// What one or more declarations of a package ask for.
#[derive(Clone)]
pub struct Kernels<'m> {
    pub request: Request,
    /// The Rust name of a generic declaration's instance.
    pub instance: Option<String>,
    pub package: &'m Package,
    pub target: &'m Target,
    /// The first Rust file that declares it.
    pub declared_in: PathBuf,
    /// Whether it is certain that the build needs it. If not, its failure is not yet an error.
    pub required: bool,
}

impl<'m> Kernels<'m> {
    /// One like this for each selection of `declaration`.
    pub fn for_each_of(&self, declaration: &Declaration) -> Vec<Self> {
        let each =
            declaration.selections().into_iter().enumerate().map(|(index, selection)| Self {
                request: self.request.with_selection(selection),
                instance: declaration.instances.get(index).map(|instance| instance.rust.clone()),
                ..self.clone()
            });
        each.collect()
    }

    /// Adds this to a list that has each request once.
    pub fn merge_into(self, list: &mut Vec<Self>) {
        match list.iter_mut().find(|other| other.request == self.request) {
            Some(other) => other.required |= self.required,
            None => list.push(self),
        }
    }

    /// Its source and its package, for a status line.
    pub fn source_name(&self) -> String {
        match &self.request.source {
            Source::File(file) => format!("{} ({})", file.display(), self.package.name),
            Source::Code(_) => format!("inline code ({})", self.package.name),
        }
    }

    /// Names files from the workspace's root, as cargo has rustc do.
    pub fn sources(&self, metadata: &Metadata) -> Sources<'_> {
        let root = &self.request.root;
        Sources {
            prefix: root.strip_prefix(&metadata.workspace_root).unwrap_or(root),
            ..Sources::of(&self.request)
        }
    }

    /// The artifact, or the errors that the macro is sure to make of this response.
    pub fn outcome<'r>(&self, response: &'r Response) -> Result<&'r Artifact, Vec<Diagnostic>> {
        let mut errors = match &response.artifact {
            None => response.diagnostics.clone(),
            Some(all) if all.kernels.is_empty() && !all.refused.is_empty() => {
                all.refused.iter().map(|one| one.reason.clone()).collect()
            }
            Some(artifact) => return Ok(artifact),
        };
        if let Some(instance) = &self.instance {
            errors.iter_mut().for_each(|error| declaration::blame_instance(instance, error));
        }
        Err(errors)
    }
}

/// The subject of a status line.
impl std::fmt::Display for Kernels<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Selection::Named(name) = &self.request.selection {
            write!(f, "`{name}` of ")?;
        }
        f.write_str(&self.source_name())
    }
}

/// The request that the macro will make. A build script may set or override any variable but
/// cargo's own, so a declaration that reads one cannot be resolved ahead of the build.
pub fn request(
    declaration: &Declaration,
    package: &declaration::Package,
    checked: bool,
) -> Result<Request, UnsetVariable> {
    written(declaration, package, checked).resolve()
}

/// That request, with its variables left open.
pub fn written(
    declaration: &Declaration,
    package: &declaration::Package,
    checked: bool,
) -> Written {
    declaration.written(package, |name| (checked && name == CHECKED_VARIABLE).then(|| "1".into()))
}
