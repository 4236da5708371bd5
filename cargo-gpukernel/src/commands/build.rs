//! `build` and its kin: fill the cache in parallel, then hand over to cargo.
//!
//! The macro compiles whatever this misses, so the first step only ever saves time and gives better
//! messages. It reports a failure only when the macro would be sure to, and then cargo is not run.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, bail, ensure};
use cargo_metadata::Metadata;
use clap::Args;
use gpukernel_abi::Diagnostic;
use gpukernel_build::declaration::{CHECKED_VARIABLE, Package};
use gpukernel_build::store::protocol;

use super::profile;
use super::sources::{Compiler, Jobs};
use crate::shell::{Shell, counted};
use crate::toolkit::{self, Toolkit};
use crate::workspace::{self, Configuration, Features, Kernels, Mode, Packages, Scan, Targets};

/// Our own flags, and those of cargo's that decide which kernels a build needs.
#[derive(Args)]
pub struct Build {
    /// Turn a kernel's bad memory access or division by zero into an error
    #[arg(long)]
    pub checked: bool,
    /// Have build scripts use gpukernel's nvcc and libraries in place of NVIDIA's
    #[arg(long)]
    pub toolkit: bool,
    /// Print the device time of each kernel and copy afterwards
    #[arg(long)]
    pub profile_kernels: bool,
    /// Profile, and write a trace that Perfetto opens
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    #[command(flatten)]
    pub jobs: Jobs,
    /// Build with optimisations
    #[arg(short, long)]
    pub release: bool,
    /// Build for this platform
    #[arg(long, value_name = "TRIPLE", num_args = 0..=1)]
    #[arg(env = "CARGO_BUILD_TARGET", hide_env = true)]
    pub target: Vec<String>,
    /// The folder for all that cargo builds
    #[arg(long, value_name = "DIRECTORY")]
    pub target_dir: Option<PathBuf>,
    /// Build as much as possible after an error
    #[arg(long)]
    pub keep_going: bool,
    #[command(flatten)]
    pub packages: Packages,
    #[command(flatten)]
    pub targets: Targets,
    #[command(flatten)]
    pub features: Features,
}

pub fn run(
    mode: Mode,
    options: &Build,
    forwarded: &[OsString],
    shell: &Shell,
) -> anyhow::Result<ExitCode> {
    let compiler = Compiler::new(&options.jobs, true, shell)?;
    let mut cargo = crate::process::cargo();
    let checked = options.checked || std::env::var_os(CHECKED_VARIABLE).is_some_and(|v| v == "1");
    let mut wants_toolkit = options.toolkit;
    // If the manifests are wrong, cargo is about to say so.
    if let Ok(metadata) = workspace::metadata(options.packages.manifest_path.as_deref()) {
        let wanted = discover(&metadata, mode, options, checked);
        precompile(&metadata, &wanted, &compiler, shell)?;
        let variables = workspace::false_premises(&build_folder(&metadata, options));
        cargo.envs(variables.iter().map(|name| (name, "false")));
        wants_toolkit |= asks_for_toolkit(&metadata, options)?;
    }
    if wants_toolkit {
        ensure!(
            !configures_rustflags(forwarded),
            "the toolkit would hide the `rustflags` of `--config`; put them in RUSTFLAGS"
        );
        let toolkit = Toolkit::complete(&compiler.tool, shell)?;
        toolkit::point_at(&toolkit, &mut cargo, &options.target, checked, shell)?;
    }
    cargo.args(forwarded).env(protocol::VARIABLE, compiler.tool.path());
    // rustc runs in other folders, where a relative path would be another cache.
    cargo.envs(gpukernel_cache::root().map(|root| (gpukernel_cache::VARIABLE, root)));
    cargo.envs(checked.then_some((CHECKED_VARIABLE, "1")));
    if options.profile_kernels || options.trace.is_some() {
        return profile::run(cargo, options.trace.as_deref(), shell);
    }
    hand_over(cargo).context("cannot run cargo")
}

/// Whether the workspace, or a package of it that is built, has `toolkit = true`.
fn asks_for_toolkit(metadata: &Metadata, options: &Build) -> anyhow::Result<bool> {
    let selected = options.packages.select(metadata);
    let reached = workspace::dependencies(metadata, &selected).into_iter().map(|(it, _)| it);
    let tables = selected.iter().copied().chain(reached).map(|package| &package.metadata);
    let mut asks = false;
    for table in tables.chain([&metadata.workspace_metadata]) {
        if let Some(value) = table.pointer("/gpukernel/toolkit") {
            asks |= value.as_bool().with_context(|| {
                format!("`toolkit` in the `gpukernel` metadata must be true or false, not {value}")
            })?;
        }
    }
    Ok(asks)
}

/// Whether a `--config` among cargo's arguments, or the file that it names, sets rustc's flags.
fn configures_rustflags(forwarded: &[OsString]) -> bool {
    let mut words = forwarded.iter().filter_map(|word| word.to_str()).take_while(|it| *it != "--");
    while let Some(word) = words.next() {
        let value = if word == "--config" { words.next() } else { word.strip_prefix("--config=") };
        let text = value.map(|it| std::fs::read_to_string(it).unwrap_or_else(|_| it.to_owned()));
        if text.is_some_and(|text| text.contains("rustflags")) {
            return true;
        }
    }
    false
}

/// Where rustc writes: the target folder, unless cargo is told to keep only final results there.
fn build_folder(metadata: &Metadata, options: &Build) -> PathBuf {
    let apart = metadata.build_directory.as_ref().filter(|&it| *it != metadata.target_directory);
    match (apart, &options.target_dir) {
        (Some(folder), _) => folder.into(),
        (None, Some(folder)) => folder.clone(),
        (None, None) => metadata.target_directory.clone().into(),
    }
}

/// Becomes cargo, so that signals and the exit status pass as they would without us.
#[cfg(unix)]
fn hand_over(mut cargo: Command) -> std::io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(&mut cargo))
}

#[cfg(not(unix))]
fn hand_over(mut cargo: Command) -> std::io::Result<ExitCode> {
    cargo.status().map(crate::process::exit_code)
}

/// The requests that the macro is expected to make.
fn discover<'m>(
    metadata: &'m Metadata,
    mode: Mode,
    options: &Build,
    checked: bool,
) -> Vec<Kernels<'m>> {
    let platform = options.target.first().map(String::as_str);
    let configuration = Configuration::new(platform, options.release || mode == Mode::Bench);
    let selected = options.packages.select(metadata);
    let reached = workspace::dependencies(metadata, &selected).into_iter();
    let packages = (selected.iter().map(|&package| (package, None)))
        .chain(reached.map(|(package, dependency)| (package, Some(dependency))));
    let library = Targets::library();

    let mut wanted = Vec::new();
    for (package, dependency) in packages {
        let mut dependencies = package.dependencies.iter();
        if !dependencies.any(|dependency| dependency.name == "gpukernel-rt") {
            continue;
        }
        let Ok(defaults) = Package::load(workspace::root(package)) else {
            continue;
        };
        let features = options.features.of(package, dependency);
        for target in &package.targets {
            let plan = match dependency {
                Some(_) => library.plan(Mode::Build, package, target),
                None => options.targets.plan(mode, package, target),
            };
            let enabled = (target.required_features.iter()).all(|name| features.contains(name));
            let Some(plan) = plan.filter(|_| enabled) else {
                continue;
            };
            for found in Scan::of_crate(target.src_path.as_ref()).found {
                let holds = |test| configuration.holds(&found.conditions, &features, test);
                if (holds(false) || holds(plan.as_test))
                    && let Ok(request) = workspace::request(&found.declaration, &defaults, checked)
                {
                    let kernels = Kernels {
                        request,
                        instance: None,
                        package,
                        target,
                        declared_in: found.file,
                        required: plan.certain
                            && found.conditions.is_empty()
                            && !options.keep_going,
                    };
                    for kernels in kernels.for_each_of(&found.declaration) {
                        kernels.merge_into(&mut wanted);
                    }
                }
            }
        }
    }
    wanted
}

fn precompile(
    metadata: &Metadata,
    wanted: &[Kernels],
    compiler: &Compiler,
    shell: &Shell,
) -> anyhow::Result<()> {
    let failed = compiler.respond(wanted).into_iter().filter_map(|(kernels, response)| {
        let errors = match response {
            Ok(response) => kernels.outcome(&response).err(),
            Err(error) => Some(vec![Diagnostic::from(error)]),
        };
        let errors = errors.filter(|_| kernels.required)?;
        for error in &errors {
            shell.diagnostic(error, kernels.sources(metadata), Some(kernels));
        }
        Some(kernels)
    });
    let failed: Vec<_> = failed.collect();
    let Some((first, others)) = failed.split_first() else {
        return Ok(());
    };
    shell.build_failed();
    let file = &first.declared_in;
    let file = file.strip_prefix(&metadata.workspace_root).unwrap_or(file);
    let others = match others.len() {
        0 => String::new(),
        count => format!(", and {}", counted(count, "other declaration")),
    };
    bail!("could not compile {first}, declared in {}{others}", file.display())
}
