//! What the steps of one command share: running a program or the compiler, and writing a file.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use gpukernel_abi::{Diagnostic, Severity};
use gpukernel_build::render::Sources;
use gpukernel_build::store::{Memo, Tool};
use gpukernel_compiler::program::Outcome;

use super::answers::quoted;
use super::options::Options;
use crate::shell::Shell;
use crate::toolkit::Toolkit;

pub struct Session<'a> {
    pub options: &'a Options,
    pub shell: &'a Shell,
    pub tool: &'a Tool,
    /// Where intermediate files go.
    pub scratch: &'a Path,
}

/// What the compiler made, and the files that it read.
#[derive(Default)]
pub struct Made {
    pub bytes: Vec<u8>,
    pub inputs: Vec<PathBuf>,
    /// They have been shown, and the shell shows none twice.
    pub warnings: Vec<Diagnostic>,
}

impl Session<'_> {
    pub fn toolkit(&self) -> anyhow::Result<Toolkit> {
        Toolkit::with_headers(self.tool)
    }

    pub fn host_compiler(&self) -> Command {
        Command::new(self.options.job.host_compiler.as_deref().unwrap_or("g++".as_ref()))
    }

    /// Shows a step under `--verbose`, and says whether to take it.
    pub fn announce(&self, step: impl std::fmt::Display) -> bool {
        if self.options.verbose {
            self.shell.line(format_args!("#$ {step}"));
        }
        !self.options.dry_run
    }

    pub fn announce_command(&self, command: &Command) -> bool {
        let words = std::iter::once(command.get_program()).chain(command.get_args());
        self.announce(Vec::from_iter(words.map(|it| quoted(&it.to_string_lossy()))).join(" "))
    }

    pub fn run(&self, command: &mut Command) -> anyhow::Result<()> {
        if self.announce_command(command) {
            let name = command.get_program().display().to_string();
            let status = command.status().with_context(|| format!("cannot run `{name}`"))?;
            ensure!(status.success(), "`{name}` failed ({status})");
        }
        Ok(())
    }

    /// Takes the result from the cache or from `work`, and shows its diagnostics either way. A
    /// failure is not cached.
    pub fn cached(&self, memo: &Memo, work: impl FnOnce() -> Outcome<Vec<u8>>) -> Option<Made> {
        if let Some(((diagnostics, inputs), bytes)) = memo.find::<(Vec<Diagnostic>, _)>() {
            return self.report(Outcome { value: Some(bytes), diagnostics, inputs });
        }
        let outcome = work();
        if let Some(bytes) = &outcome.value {
            memo.store(&(&outcome.diagnostics, &outcome.inputs), bytes, &outcome.inputs);
        }
        self.report(outcome)
    }

    pub fn report(&self, outcome: Outcome<Vec<u8>>) -> Option<Made> {
        let sources = Sources { root: &self.options.job.root, code: None, prefix: Path::new("") };
        for diagnostic in &outcome.diagnostics {
            if diagnostic.severity == Severity::Error || !self.options.no_warnings {
                self.shell.diagnostic(diagnostic, sources, None);
            }
        }
        Some(Made { bytes: outcome.value?, inputs: outcome.inputs, warnings: outcome.diagnostics })
    }

    /// `-` is the standard output.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
        let written = if self.options.dry_run {
            Ok(())
        } else if path == Path::new("-") {
            std::io::stdout().write_all(bytes)
        } else if path.symlink_metadata().is_ok_and(|file| !file.is_file()) {
            // Such as `/dev/null`, which must not be replaced.
            std::fs::write(path, bytes)
        } else {
            gpukernel_cache::write_atomically(path, bytes)
        };
        written.with_context(|| format!("cannot write `{}`", path.display()))
    }

    /// `-o`, or else `name`, in the folder of `-odir`.
    pub fn output(&self, name: impl AsRef<Path>) -> PathBuf {
        let name = self.options.output.as_deref().unwrap_or(name.as_ref());
        match &self.options.output_folder {
            Some(folder) if name != Path::new("-") => folder.join(name),
            _ => name.to_owned(),
        }
    }
}
