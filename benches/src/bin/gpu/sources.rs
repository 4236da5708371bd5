//! A folder that holds each source, its artifact and its cubin.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, thread};

use gpukernel_benches::{Result, run, tool};
use gpukernel_rt::Module;
use walkdir::WalkDir;

use crate::cases::CASES;

/// Where each subfolder is copied from.
const ORIGINS: [(&str, &str); 3] = [
    ("own", concat!(env!("CARGO_MANIFEST_DIR"), "/kernels/gpu")),
    ("candle", env!("CANDLE_KERNELS")),
    ("eigen", "/usr/include/eigen3"),
];

/// What both compilers are told.
const OPTIONS: [&str; 4] = ["-I", "eigen", "--std", "c++17"];

pub struct Folder(pub PathBuf);

impl Folder {
    /// Copies the sources here, and translates them, with the `other` tool too if there is one. The
    /// rest needs neither clang nor cargo.
    pub fn fill(&self, other: Option<&Path>) -> Result<()> {
        for (name, origin) in ORIGINS {
            copy_tree(origin.as_ref(), &self.0.join(name))?;
        }
        for source in sources() {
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
        let cases = CASES.iter().filter(|case| case.source == source);
        tool.args(["compile", source]).args(OPTIONS);
        tool.args(cases.flat_map(|case| ["--only".into(), format!("*{}*", case.kernel)]));
        run(tool.arg("-o").arg(artifact).current_dir(&self.0))
    }

    /// Has nvcc compile, all at once, the sources that have no cubin yet.
    pub fn run_nvcc(&self) -> Result<()> {
        let compile = |source| {
            let mut nvcc = Command::new("nvcc");
            nvcc.args(["-cubin", "-O3", "-arch=native", "--expt-relaxed-constexpr"]);
            nvcc.args(OPTIONS).args([source, "-o"]);
            run(nvcc.arg(self.cubin(source)).current_dir(&self.0)).map_err(|it| it.to_string())
        };
        thread::scope(|scope| {
            let missing = sources().filter(|source| !self.cubin(source).exists());
            let jobs = Vec::from_iter(missing.map(|source| scope.spawn(move || compile(source))));
            (jobs.into_iter()).try_for_each(|job| Ok(job.join().expect("a job does not panic")?))
        })
    }

    pub fn module(&self, source: &str) -> Result<Module> {
        Ok(Module::from_bytes(&fs::read(self.artifact(source))?)?)
    }

    /// The source as the other tool compiled it, if the folder was filled with one.
    pub fn others_module(&self, source: &str) -> Result<Option<Module>> {
        let path = self.others_artifact(source);
        path.exists().then(|| Ok(Module::from_bytes(&fs::read(path)?)?)).transpose()
    }

    pub fn cubin(&self, source: &str) -> PathBuf {
        self.0.join(source).with_extension("cubin")
    }

    fn others_artifact(&self, source: &str) -> PathBuf {
        self.0.join(source).with_extension("other.gpk")
    }

    fn artifact(&self, source: &str) -> PathBuf {
        self.0.join(source).with_extension("gpk")
    }
}

fn sources() -> impl Iterator<Item = &'static str> {
    let sources = CASES.iter().map(|case| case.source);
    std::collections::BTreeSet::from_iter(sources).into_iter()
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
