//! A folder that holds each source, its artifact and its cubin.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, thread};

use gpukernel_abi::Artifact;
use walkdir::WalkDir;

use super::cases::Case;
use crate::{Result, run, tool};

/// Where each subfolder is copied from.
const ORIGINS: [(&str, &str); 4] = [
    ("own", concat!(env!("CARGO_MANIFEST_DIR"), "/kernels/gpu")),
    ("cpu", concat!(env!("CARGO_MANIFEST_DIR"), "/kernels/cpu")),
    ("candle", env!("CANDLE_KERNELS")),
    ("eigen", "/usr/include/eigen3"),
];

/// What both compilers are told.
const OPTIONS: [&str; 4] = ["-I", "eigen", "--std", "c++17"];

pub struct Folder {
    pub path: PathBuf,
    /// Where the artifacts are, under the names of their sources.
    pub artifacts: PathBuf,
    /// Only the sources of these are looked at.
    pub cases: Vec<&'static Case>,
}

impl Folder {
    /// Copies the sources here, and translates them, with the `other` tool too if there is one. The
    /// rest needs neither clang nor cargo.
    pub fn fill(&self, other: Option<&Path>) -> Result<()> {
        let is_used = |name| self.sources().any(|source| source.contains(name));
        for (name, origin) in ORIGINS.into_iter().filter(|(name, _)| is_used(*name)) {
            copy_tree(origin.as_ref(), &self.path.join(name))?;
        }
        for source in self.sources() {
            self.translate(tool(), source, &self.artifact(source))?;
            let others = self.others_artifact(source);
            match other {
                Some(other) => self.translate(Command::new(other), source, &others)?,
                None if others.exists() => fs::remove_file(others)?,
                None => {}
            }
        }
        Ok(())
    }

    fn translate(&self, mut tool: Command, source: &str, artifact: &Path) -> Result<()> {
        let cases = self.cases.iter().filter(|case| case.source == source);
        fs::create_dir_all(artifact.parent().unwrap_or(artifact))?;
        tool.args(["compile", source]).args(OPTIONS);
        tool.args(cases.flat_map(|case| ["--only".into(), format!("*{}*", case.kernel)]));
        run(tool.arg("-o").arg(artifact).current_dir(&self.path))
    }

    /// Has nvcc compile, all at once, the sources that have no cubin yet.
    pub fn run_nvcc(&self) -> Result<()> {
        let compile = |source| {
            let mut nvcc = Command::new("nvcc");
            nvcc.args(["-cubin", "-O3", "-arch=native", "--expt-relaxed-constexpr"]);
            nvcc.args(OPTIONS).args([source, "-o"]);
            run(nvcc.arg(self.cubin(source)).current_dir(&self.path)).map_err(|it| it.to_string())
        };
        thread::scope(|scope| {
            let missing = self.sources().filter(|source| !self.cubin(source).exists());
            let jobs = Vec::from_iter(missing.map(|source| scope.spawn(move || compile(source))));
            (jobs.into_iter()).try_for_each(|job| Ok(job.join().expect("a job does not panic")?))
        })
    }

    /// The source's artifact, and then the other tool's if the folder was filled with one.
    pub fn read(&self, source: &str) -> Result<Vec<Artifact>> {
        let read = |path: PathBuf| {
            let bytes = fs::read(&path).map_err(|error| format!("{}: {error}", path.display()))?;
            Ok(Artifact::from_bytes(&bytes)?)
        };
        let others = Some(self.others_artifact(source)).filter(|path| path.exists());
        [self.artifact(source)].into_iter().chain(others).map(read).collect()
    }

    pub fn cubin(&self, source: &str) -> PathBuf {
        self.path.join(source).with_extension("cubin")
    }

    fn others_artifact(&self, source: &str) -> PathBuf {
        self.artifacts.join(source).with_extension("other.gpk")
    }

    fn artifact(&self, source: &str) -> PathBuf {
        self.artifacts.join(source).with_extension("gpk")
    }

    fn sources(&self) -> impl Iterator<Item = &'static str> {
        BTreeSet::from_iter(self.cases.iter().map(|case| case.source)).into_iter()
    }
}

fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        match entry.file_type().is_dir() {
            true => fs::create_dir_all(copy)?,
            false => drop(fs::copy(entry.path(), copy)?),
        }
    }
    Ok(())
}
