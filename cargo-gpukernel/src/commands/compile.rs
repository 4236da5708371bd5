//! `compile`.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::Args;
use gpukernel_abi::{Artifact, Diagnostic, Severity};
use gpukernel_build::render::Sources;
use gpukernel_build::{Options, Request, Selection, Source, warnings};
use gpukernel_cache::write_atomically;

use crate::shell::{Shell, counted};

#[derive(Args)]
pub struct Compile {
    #[command(flatten)]
    input: Input,
    /// Where to write the artifact
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Write the kernels that compile, and only warn of the others
    #[arg(long)]
    keep_going: bool,
}

/// A file outside any package, with what `#[kernel]` would say about it.
#[derive(Args)]
pub struct Input {
    /// The file to read
    pub file: PathBuf,
    /// Search this folder for headers
    #[arg(short = 'I', long, value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]")]
    define: Vec<String>,
    /// The C++ standard [default: c++17]
    #[arg(long)]
    std: Option<String>,
    /// What `__CUDA_ARCH__` follows [default: sm_80]
    #[arg(long)]
    arch: Option<String>,
    /// Allow approximate maths, like nvcc's --use_fast_math
    #[arg(long)]
    fast_math: bool,
    /// Guard every memory access and division
    #[arg(long)]
    checked: bool,
    /// Only this kernel, in any C++ spelling; instantiates a template
    #[arg(long, conflicts_with = "only")]
    pub name: Option<String>,
    /// Only the kernels whose names match
    #[arg(long, value_name = "GLOB")]
    pub only: Vec<String>,
}

impl Input {
    pub fn request(&self) -> anyhow::Result<Request> {
        Ok(Request {
            root: std::env::current_dir().context("cannot find the current folder")?,
            source: Source::File(self.file.clone()),
            selection: match &self.name {
                Some(name) => Selection::Named(name.clone()),
                None if self.only.is_empty() => Selection::All,
                None => Selection::Matching(self.only.clone()),
            },
            options: Options {
                defines: self.define.clone(),
                include: self.include.clone(),
                std: self.std.clone(),
                arch: self.arch.clone(),
                fast_math: self.fast_math,
                checked: self.checked,
            },
        })
    }

    /// Runs the compiler and shows its diagnostics, but not the kernels that it refused.
    pub fn artifact(&self, shell: &Shell) -> anyhow::Result<Artifact> {
        let response = crate::process::own_tool()?.compile(&self.request()?)?;
        self.show(&response.diagnostics, shell)?;
        response.artifact.with_context(|| self.failure())
    }

    pub fn show(&self, diagnostics: &[Diagnostic], shell: &Shell) -> anyhow::Result<()> {
        let request = self.request()?;
        for diagnostic in diagnostics {
            shell.diagnostic(diagnostic, Sources::of(&request), None);
        }
        Ok(())
    }

    pub fn failure(&self) -> String {
        format!("could not compile `{}`", self.file.display())
    }
}

/// Why each refused kernel was refused.
pub fn refusals(artifact: &Artifact, severity: Severity) -> Vec<Diagnostic> {
    let reasons =
        artifact.refused.iter().map(|refusal| Diagnostic { severity, ..refusal.reason.clone() });
    reasons.collect()
}

impl Compile {
    pub fn run(&self, shell: &Shell) -> anyhow::Result<()> {
        let (input, output) = (&self.input, &self.output);
        let existing = output.canonicalize().ok();
        ensure!(
            existing.is_none() || existing != input.file.canonicalize().ok(),
            "the output would overwrite the source `{}`",
            input.file.display()
        );
        shell.status("Compiling", input.file.display());
        let artifact = input.artifact(shell)?;
        let severity = match self.keep_going {
            true => Severity::Warning,
            false => Severity::Error,
        };
        input.show(&refusals(&artifact, severity), shell)?;
        input.show(&warnings::nvidia_only(&artifact), shell)?;
        let (good, bad) = (artifact.kernels.len(), artifact.refused.len());
        ensure!(good + bad > 0, "`{}` has no kernel", input.file.display());
        ensure!(
            bad == 0 || self.keep_going,
            "{}: {bad} of {} refused\n  help: `--keep-going` writes the others",
            input.failure(),
            counted(good + bad, "kernel"),
        );
        // A rename would replace a device, a pipe or a link instead of writing to it.
        let written = match output.symlink_metadata() {
            Ok(file) if !file.is_file() => std::fs::write(output, artifact.to_bytes()),
            _ => write_atomically(output, &artifact.to_bytes()),
        };
        written.with_context(|| format!("cannot write `{}`", output.display()))?;
        let kernels = counted(good, "kernel");
        shell.status("Finished", format_args!("{kernels} in {}", output.display()));
        Ok(())
    }
}
