//! `vendor`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use cargo_metadata::{Metadata, Package};
use clap::Args;
use gpukernel_abi::{Diagnostic, Severity};
use gpukernel_build::store::{self, vendored};
use gpukernel_build::{Response, declaration};
use gpukernel_cache::write_atomically;
use walkdir::WalkDir;

use super::sources::{Compiler, Jobs};
use crate::shell::{Shell, counted};
use crate::workspace::{self, Kernels, Packages, Scan, mentions_declaration};

#[derive(Args)]
pub struct Vendor {
    /// Change nothing, and fail if a vendored artifact is missing, stale or unused
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    packages: Packages,
}

/// The vendoring of one package.
struct Job<'a> {
    metadata: &'a Metadata,
    package: &'a Package,
    shell: &'a Shell,
    compiler: &'a Compiler<'a>,
}

impl Vendor {
    pub fn run(&self, shell: &Shell) -> anyhow::Result<()> {
        let metadata = &workspace::metadata(self.packages.manifest_path.as_deref())?;
        if let Some(spec) = self.packages.unknown(metadata) {
            bail!("the workspace has no package `{spec}`");
        }
        let compiler = &Compiler::new(&self.jobs, false, shell)?;
        let mut failures = 0;
        for package in self.packages.select(metadata) {
            let job = Job { metadata, package, shell, compiler };
            let result = job.discover().and_then(|wanted| match self.check {
                true => job.check(&wanted),
                false => job.write(&wanted),
            });
            if let Err(error) = result {
                shell.error(format_args!("{error:#}"));
                failures += 1;
            }
        }
        let verb = if self.check { "verify" } else { "vendor" };
        ensure!(failures == 0, "could not {verb} {}", counted(failures, "package"));
        Ok(())
    }
}

impl<'a> Job<'a> {
    fn root(&self) -> &Path {
        workspace::root(self.package)
    }

    fn shown(&self, path: &Path) -> String {
        let relative = path.strip_prefix(&self.metadata.workspace_root);
        relative.unwrap_or(path).display().to_string()
    }

    /// Every declaration, under any `cfg`, since the package's users choose their own.
    fn discover(&self) -> anyhow::Result<Vec<Kernels<'a>>> {
        let defaults = declaration::Package::load(self.root())?;
        let (mut wanted, mut scanned) = (Vec::new(), HashSet::new());
        for target in &self.package.targets {
            let scan = Scan::of_crate(target.src_path.as_ref());
            scanned.extend(scan.files);
            let shipped = !(target.is_test() || target.is_bench() || target.is_example());
            let cannot = |file: &Path, why: String, needed: bool| {
                let message = format!("cannot vendor a kernel of {}: {why}", self.shown(file));
                ensure!(!needed, message);
                self.shell.warning(message);
                Ok(())
            };
            for file in &scan.hidden_in {
                let why = "it is declared inside a macro\n  help: write the declaration out";
                cannot(file, why.into(), shipped)?;
            }
            for found in scan.found {
                let required = found.conditions.is_empty();
                match workspace::request(&found.declaration, &defaults, false) {
                    Ok(request) => Kernels {
                        request,
                        package: self.package,
                        target,
                        declared_in: found.file,
                        required,
                    }
                    .merge_into(&mut wanted),
                    Err(unset) => {
                        let why = format!(
                            "`{}` depends on `${{{}}}`, whose value is known only while each \
                             user builds\n  help: keep its files in the package, and give their \
                             paths from Cargo.toml",
                            found.declaration.name(),
                            unset.name
                        );
                        cannot(&found.file, why, shipped && required)?;
                    }
                }
            }
        }
        self.warn_of_strays(&scanned);
        Ok(wanted)
    }

    /// A file that no `mod` leads to is most often unused, but a macro may bring it in.
    fn warn_of_strays(&self, scanned: &HashSet<PathBuf>) {
        let files = WalkDir::new(self.root().join("src")).sort_by_file_name();
        for file in files.into_iter().flatten() {
            let file = file.path();
            if file.extension().is_some_and(|kind| kind == "rs")
                && file.canonicalize().is_ok_and(|real| !scanned.contains(&real))
                && let Ok(text) = std::fs::read_to_string(file)
                && text.parse().is_ok_and(mentions_declaration)
            {
                self.shell.warning(format_args!(
                    "the kernels of {} are not vendored, since no `mod` item leads to it",
                    self.shown(file)
                ));
            }
        }
    }

    /// The response for kernels that compile; none for kernels under a `cfg` that do not.
    fn accept(
        &self,
        kernels: &Kernels,
        response: Result<Response, store::Error>,
    ) -> anyhow::Result<Option<Response>> {
        let response = response?;
        let Err(errors) = kernels.outcome(&response) else {
            return Ok(Some(response));
        };
        for mut error in errors {
            if !kernels.required {
                error.severity = Severity::Warning;
            }
            self.show(&error, kernels);
        }
        ensure!(!kernels.required, "could not compile {kernels}");
        let note = format!("{kernels} is under a `cfg` and does not compile, so it is left out");
        self.shell.warning(note);
        Ok(None)
    }

    fn compiles(&self, kernels: &Kernels) -> anyhow::Result<bool> {
        let outcome = self.compiler.respond(std::slice::from_ref(kernels)).pop();
        let (_, response) = outcome.expect("each declaration has an outcome");
        Ok(self.accept(kernels, response)?.is_some())
    }

    fn show(&self, diagnostic: &Diagnostic, kernels: &Kernels) {
        let sources = kernels.sources(self.metadata);
        self.shell.diagnostic(diagnostic, sources, Some(kernels));
    }

    fn write(&self, wanted: &[Kernels]) -> anyhow::Result<()> {
        let outcomes = self.compiler.respond(wanted).into_iter();
        let compiled: Vec<_> =
            outcomes.map(|(one, response)| Ok((one, self.accept(one, response)?))).collect();
        // Nothing is written unless everything can be.
        let compiled: Vec<_> = compiled.into_iter().collect::<anyhow::Result<_>>()?;
        let mut kept = Vec::new();
        for (Kernels { request, .. }, response) in compiled {
            let Some((Some(artifact), read)) = response.map(|one| (one.artifact, one.inputs))
            else {
                continue;
            };
            let workspace = self.metadata.workspace_root.as_std_path();
            let contents = vendored::contents(request, &artifact, &read, workspace)?;
            for (path, bytes) in vendored::paths(request).into_iter().zip(contents) {
                // An untouched file does not make cargo rebuild.
                if std::fs::read(&path).ok().as_ref() != Some(&bytes) {
                    write_atomically(&path, &bytes)
                        .with_context(|| format!("cannot write {}", self.shown(&path)))?;
                }
                kept.push(path);
            }
        }
        for path in self.unused(&kept) {
            std::fs::remove_file(&path)
                .with_context(|| format!("cannot remove {}", self.shown(&path)))?;
            self.shell.status("Removed", self.shown(&path));
        }
        self.finish("Vendored", &kept);
        Ok(())
    }

    fn check(&self, wanted: &[Kernels]) -> anyhow::Result<()> {
        let rerun = |message| Diagnostic::error(message).with_help("run `cargo gpukernel vendor`");
        let (mut kept, mut faults) = (Vec::new(), 0);
        for kernels in wanted {
            let fault = match vendored::load(&kernels.request) {
                Ok(Some(_)) => None,
                Ok(None) if !kernels.required && !self.compiles(kernels)? => continue,
                Ok(None) => Some(rerun(format!(
                    "{kernels} is not vendored with the options that {} and Cargo.toml now give",
                    self.shown(&kernels.declared_in)
                ))),
                Err(error) => Some(error.into()),
            };
            kept.extend(vendored::paths(&kernels.request));
            if let Some(fault) = fault {
                self.show(&fault, kernels);
                faults += 1;
            }
        }
        for path in self.unused(&kept) {
            let message = format!("no declaration uses {}", self.shown(&path));
            self.shell.error(rerun(message));
            faults += 1;
        }
        let name = &self.package.name;
        ensure!(faults == 0, "the vendored artifacts of `{name}` are out of date");
        self.finish("Verified", &kept);
        Ok(())
    }

    fn unused(&self, kept: &[PathBuf]) -> Vec<PathBuf> {
        let files = WalkDir::new(self.root().join(vendored::FOLDER)).max_depth(1);
        let files = files.sort_by_file_name().into_iter().flatten();
        files
            .map(walkdir::DirEntry::into_path)
            .filter(|path| vendored::is_ours(path) && !kept.contains(path))
            .collect()
    }

    fn finish(&self, verb: &str, kept: &[PathBuf]) {
        let (artifacts, name) = (counted(kept.len() / 2, "artifact"), &self.package.name);
        self.shell.status(verb, format_args!("{artifacts} of {name}"));
        if let Some(path) = self.first_unpublished(kept) {
            self.shell.warning(format_args!(
                "`cargo package` would leave out {}\n  help: check `include` and `exclude` in \
                 Cargo.toml, and .gitignore",
                self.shown(path)
            ));
        }
    }

    fn first_unpublished<'p>(&self, kept: &'p [PathBuf]) -> Option<&'p PathBuf> {
        kept.first()?;
        let mut list = crate::process::cargo();
        list.args(["package", "--list", "--allow-dirty", "--exclude-lockfile", "--offline"]);
        let list = list.arg("--manifest-path").arg(&self.package.manifest_path);
        let list = list.output().ok().filter(|list| list.status.success())?;
        let list = String::from_utf8_lossy(&list.stdout);
        let published: HashSet<_> = list.lines().map(|file| self.root().join(file)).collect();
        kept.iter().find(|path| !published.contains(*path))
    }
}
