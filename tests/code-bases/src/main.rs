//! Translates, builds and checks the kernels of other projects. Only `translate` needs the compiler
//! and the sources, so the other steps also run on a machine that has just the artifacts.

mod case;
mod cases;
mod count;
mod element;
mod sources;

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use gpukernel_cache::write_atomically;
use gpukernel_rt::{Device, Module};
use walkdir::WalkDir;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
struct Arguments {
    step: Step,
    /// The folder of artifacts
    folder: PathBuf,
    /// Take only what has one of these in its name, such as `candle/` or `softmax_f16`
    filters: Vec<String>,
    /// Take only every Nth of those
    #[arg(long, value_name = "N", default_value = "1")]
    every: std::num::NonZeroUsize,
    /// Start at this one, so that N processes can share the work
    #[arg(long, default_value = "0")]
    first: usize,
    /// Check the kernels that `scripts/crates` fetches, and not the others
    #[arg(long)]
    fetched: bool,
    /// Translate in checked mode
    #[arg(long)]
    checked: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Step {
    /// Write each source's artifact
    Translate,
    /// Have the default device's driver build each kernel
    Build,
    /// Launch kernels on the default device, and compare their results with references
    Check,
    /// Count the kernels that `scripts/crates` translated
    Count,
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let failures = match arguments.step {
        Step::Translate => translate(&arguments)?,
        Step::Build => build(&arguments)?,
        Step::Check => check(&arguments)?,
        Step::Count => count(&arguments)?,
    };
    Ok(ExitCode::from(u8::from(failures > 0)))
}

fn translate(arguments: &Arguments) -> Result<usize> {
    arguments.each(sources::all()?, |name, mut request| {
        request.options.checked = arguments.checked;
        let artifact = sources::translate(&request)?;
        let path = sources::artifact_path(&arguments.folder, name);
        write_atomically(&path, &artifact.to_bytes())?;
        Ok(format!("translated {} kernels", artifact.kernels.len()))
    })
}

fn build(arguments: &Arguments) -> Result<usize> {
    let device = open_device()?;
    let mut kernels = Vec::new();
    for entry in WalkDir::new(&arguments.folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|it| it == "gpk") {
            let source = path.strip_prefix(&arguments.folder)?.with_extension("");
            for kernel in Module::from_bytes(&fs::read(&path)?)?.kernels() {
                kernels.push((format!("{}/{}", source.display(), kernel.name()), kernel));
            }
        }
    }
    arguments.each(kernels, |_, kernel| {
        kernel.build(&device)?;
        Ok("built".into())
    })
}

fn check(arguments: &Arguments) -> Result<usize> {
    let device = open_device()?;
    let cases = if arguments.fetched { cases::fetched::cases() } else { cases::all() }.into_iter();
    let named = cases.map(|case| (format!("{}/{}", case.source, case.kernel), case));
    arguments.each(named.collect(), |_, case| {
        let artifact = fs::read(sources::artifact_path(&arguments.folder, &case.source))?;
        case.check(&Module::from_bytes(&artifact)?, &device)?;
        Ok("correct".into())
    })
}

fn count(arguments: &Arguments) -> Result<usize> {
    let mut logs = Vec::new();
    for entry in WalkDir::new(&arguments.folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|it| it == "log") {
            logs.push((path.strip_prefix(&arguments.folder)?.display().to_string(), path));
        }
    }
    count::count(&arguments.chosen(logs)?)
}

fn open_device() -> Result<Device> {
    let device = Device::open_default()?;
    println!("device: {}", device.name());
    Ok(device)
}

impl Arguments {
    fn chosen<T>(&self, mut items: Vec<(String, T)>) -> Result<Vec<(String, T)>> {
        if !self.filters.is_empty() {
            items.retain(|(name, _)| self.filters.iter().any(|filter| name.contains(filter)));
        }
        if items.is_empty() {
            return Err("there is nothing of that name".into());
        }
        Ok(items)
    }

    /// Does the work for each chosen item, prints a line for it, and counts the failures.
    fn each<T>(
        &self,
        items: Vec<(String, T)>,
        work: impl Fn(&str, T) -> Result<String>,
    ) -> Result<usize> {
        let items = self.chosen(items)?;
        let mut failures = 0;
        for (name, item) in items.into_iter().skip(self.first).step_by(self.every.get()) {
            let outcome = work(&name, item).unwrap_or_else(|error| {
                failures += 1;
                format!("FAILED: {error}")
            });
            println!("{name}: {outcome}");
        }
        Ok(failures)
    }
}
