//! The packages and targets that cargo's flags select.
//!
//! A spelling that is not understood here, such as a glob, selects nothing, and the macro compiles
//! those kernels when cargo reaches them.

use std::path::PathBuf;

use cargo_metadata::{Dependency, DependencyKind, Metadata, Package, Target};
use clap::Args;

#[derive(Args)]
#[command(next_help_heading = "Package selection")]
pub struct Packages {
    /// Only this package
    #[arg(short, long, value_name = "SPEC", num_args = 0..=1)]
    package: Vec<String>,
    /// Every package of the workspace
    #[arg(long, alias = "all")]
    workspace: bool,
    /// With --workspace, not this package
    #[arg(long, value_name = "SPEC")]
    exclude: Vec<String>,
    /// The path of Cargo.toml
    #[arg(long, value_name = "PATH")]
    pub manifest_path: Option<PathBuf>,
}

fn is_named(package: &Package, spec: &str) -> bool {
    spec.split('@').next() == Some(package.name.as_str())
}

impl Packages {
    pub fn select<'m>(&self, metadata: &'m Metadata) -> Vec<&'m Package> {
        let selected = |package: &&Package| {
            let excluded =
                |spec: &String| is_named(package, spec) || spec.contains(['*', '?', '[']);
            if self.workspace {
                !self.exclude.iter().any(excluded)
            } else if self.package.is_empty() {
                metadata.workspace_default_members.contains(&package.id)
            } else {
                self.package.iter().any(|spec| is_named(package, spec))
            }
        };
        metadata.packages.iter().filter(selected).collect()
    }

    /// A `--package` or `--exclude` that names no member of the workspace.
    pub fn unknown(&self, metadata: &Metadata) -> Option<&String> {
        let mut specs = self.package.iter().chain(&self.exclude);
        specs.find(|spec| !metadata.packages.iter().any(|one| is_named(one, spec)))
    }
}

/// The other members of the workspace that the `selected` ones always need, and how each is reached.
pub fn dependencies<'m>(
    metadata: &'m Metadata,
    selected: &[&'m Package],
) -> Vec<(&'m Package, &'m Dependency)> {
    let mut seen = selected.to_vec();
    let mut pending = seen.clone();
    let mut reached = Vec::new();
    while let Some(user) = pending.pop() {
        for dependency in &user.dependencies {
            let path = dependency.path.as_deref();
            let mut members = metadata.packages.iter();
            if dependency.kind == DependencyKind::Normal
                && !dependency.optional
                && dependency.target.is_none()
                && let Some(member) = members.find(|one| one.manifest_path.parent() == path)
                && !seen.iter().any(|other| other.id == member.id)
            {
                seen.push(member);
                pending.push(member);
                reached.push((member, dependency));
            }
        }
    }
    reached
}

/// What cargo is about to do.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Build,
    Run,
    Test,
    Bench,
    Doc,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Target selection")]
pub struct Targets {
    /// The library
    #[arg(long, alias = "doc")]
    lib: bool,
    /// This binary
    #[arg(long, value_name = "NAME", num_args = 0..=1)]
    bin: Vec<String>,
    /// Every binary
    #[arg(long)]
    bins: bool,
    /// This example
    #[arg(long, value_name = "NAME", num_args = 0..=1)]
    example: Vec<String>,
    /// Every example
    #[arg(long)]
    examples: bool,
    /// This test target
    #[arg(long, value_name = "NAME", num_args = 0..=1)]
    test: Vec<String>,
    /// Every test target
    #[arg(long)]
    tests: bool,
    /// This benchmark
    #[arg(long, value_name = "NAME", num_args = 0..=1)]
    bench: Vec<String>,
    /// Every benchmark
    #[arg(long)]
    benches: bool,
    /// Every target
    #[arg(long)]
    all_targets: bool,
}

/// How cargo is expected to treat a target.
pub struct Plan {
    /// Whether it is built for certain.
    pub certain: bool,
    /// Whether it is built with `cfg(test)`, perhaps as well as without.
    pub as_test: bool,
}

impl Targets {
    /// What is built of a dependency.
    pub fn library() -> Self {
        Self { lib: true, ..Self::default() }
    }

    /// The plan for a target of a selected package; none if it is not built.
    pub fn plan(&self, mode: Mode, package: &Package, target: &Target) -> Option<Plan> {
        let named = |names: &[String]| names.contains(&target.name);
        let testing = matches!(mode, Mode::Test | Mode::Bench);
        let unspecified = *self == Self::default();
        let runs = (package.default_run.as_ref()).is_none_or(|name| *name == target.name);
        let (asked, by_default) = match () {
            () if target.is_custom_build() => return None,
            () if target.is_bin() => (self.bins || named(&self.bin), mode != Mode::Run || runs),
            () if target.is_example() => {
                (self.examples || named(&self.example), mode == Mode::Test)
            }
            () if target.is_test() => (named(&self.test), mode == Mode::Test),
            () if target.is_bench() => (named(&self.bench) || self.benches, mode == Mode::Bench),
            // Whatever else is built needs the library.
            () => (true, true),
        };
        let asked = asked || self.all_targets || (self.tests && target.test);
        let harnessed = target.is_test() || target.is_bench();
        (asked || (unspecified && by_default)).then_some(Plan {
            // Whether tests and benchmarks build the binaries and examples depends on more than flags.
            // `doc` passes over a binary that has the library's name.
            certain: asked
                || (!testing && mode != Mode::Doc)
                || (mode == Mode::Test && target.test),
            as_test: harnessed || testing || self.tests || self.all_targets,
        })
    }
}
