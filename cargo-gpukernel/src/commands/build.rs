//! `build`, `check`, `run`, `test` and `bench`: fill the cache in parallel, then hand over to cargo.
//!
//! The macro compiles whatever this misses, so the first step only ever saves time and gives better
//! messages. It reports a failure only when the macro would be sure to, and then cargo is not run.

use std::ffi::OsString;
use std::fs::File;
use std::process::{Command, ExitCode};
use std::time::SystemTime;

use anyhow::{Context, bail};
use cargo_metadata::Metadata;
use gpukernel_abi::Diagnostic;
use gpukernel_build::Response;
use gpukernel_build::declaration::{CHECKED_VARIABLE, Package};
use gpukernel_build::store::cache::{self, Cache};
use gpukernel_build::store::tool::{self, Tool};
use gpukernel_build::store::{self, vendored};

use super::profile;
use crate::arguments::Build;
use crate::shell::{Shell, counted};
use crate::workspace::{self, Configuration, Kernels, Mode, Scan, Targets};

pub fn run(
    mode: Mode,
    options: &Build,
    forwarded: &[OsString],
    shell: &Shell,
) -> anyhow::Result<ExitCode> {
    let tool = crate::own_tool()?;
    let checked = options.checked || std::env::var_os(CHECKED_VARIABLE).is_some_and(|v| v == "1");
    // If the manifests are wrong, cargo is about to say so.
    if let Ok(metadata) = workspace::metadata(options.packages.manifest_path.as_deref()) {
        let wanted = discover(&metadata, mode, options, checked);
        precompile(&metadata, &wanted, &options.jobs.pool()?, &tool, shell)?;
    }

    let mut cargo = crate::cargo();
    cargo.args(forwarded).env(tool::VARIABLE, tool.path());
    // rustc runs in other folders, where a relative path would be another cache.
    cargo.envs(gpukernel_cache::root().map(|root| (gpukernel_cache::VARIABLE, root)));
    cargo.envs(checked.then_some((CHECKED_VARIABLE, "1")));
    if options.profile_kernels || options.trace.is_some() {
        return profile::run(cargo, options.trace.as_deref(), shell);
    }
    hand_over(cargo).context("cannot run cargo")
}

/// Becomes cargo, so that signals and the exit status pass as they would without us.
#[cfg(unix)]
fn hand_over(mut cargo: Command) -> std::io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(&mut cargo))
}

#[cfg(not(unix))]
fn hand_over(mut cargo: Command) -> std::io::Result<ExitCode> {
    cargo.status().map(profile::exit_code)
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
                        package,
                        target,
                        declared_in: vec![found.file],
                        required: plan.certain
                            && found.conditions.is_empty()
                            && !options.keep_going,
                    };
                    kernels.merge_into(&mut wanted);
                }
            }
        }
    }
    wanted
}

fn precompile(
    metadata: &Metadata,
    wanted: &[Kernels],
    pool: &rayon::ThreadPool,
    tool: &Tool,
    shell: &Shell,
) -> anyhow::Result<()> {
    let cache = Cache::for_user();
    let failed = shell.in_parallel(pool, wanted, |kernels| {
        let errors = match refresh(kernels, &cache, tool, shell) {
            Ok(response) => kernels.outcome(&response).err(),
            Err(error) => Some(vec![Diagnostic::from(error)]),
        };
        let errors = errors.filter(|_| kernels.required)?;
        for error in &errors {
            shell.diagnostic(error, kernels.sources(metadata), Some(kernels));
        }
        Some(kernels)
    });
    let failed: Vec<_> = failed.into_iter().flatten().collect();
    let Some((first, others)) = failed.split_first() else {
        return Ok(());
    };
    shell.build_failed();
    let file = &first.declared_in[0];
    let file = file.strip_prefix(&metadata.workspace_root).unwrap_or(file);
    let others = match others.len() {
        0 => String::new(),
        count => format!(", and {}", counted(count, "other declaration")),
    };
    bail!("could not compile {first}, declared in {}{others}", file.display())
}

/// Does what the macro will do, with status lines.
fn refresh(
    kernels: &Kernels,
    cache: &Cache,
    tool: &Tool,
    shell: &Shell,
) -> Result<Response, store::Error> {
    if let Some(response) = vendored::load(&kernels.request)? {
        shell.verbose_status("Vendored", kernels);
        return Ok(response);
    }
    let previous = match cache.find(&kernels.request) {
        Some(entry) if entry.is_fresh(Some(tool)) => {
            shell.verbose_status("Fresh", kernels);
            return Ok(entry.response);
        }
        previous => previous.filter(cache::Entry::files_are_unchanged),
    };
    shell.status("Compiling", kernels);
    let response = cache.compile(&kernels.request, tool)?;
    // Cargo watches only the files that were read, so it knows nothing of a new tool or of a new
    // header that shadows an old one. A newer time on the Rust file makes it expand the macro again.
    if previous.is_some_and(|previous| previous.response.artifact != response.artifact) {
        for file in &kernels.declared_in {
            let touched = File::open(file).and_then(|file| file.set_modified(SystemTime::now()));
            if let Err(error) = touched {
                let file = file.display();
                shell.warning(format_args!("run `cargo clean`: cannot touch {file}: {error}"));
            }
        }
    }
    Ok(response)
}
