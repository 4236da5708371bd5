//! Finds and runs `cargo-gpukernel`.

use std::env;
use std::fs::File;
use std::io::{self, BufRead, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::Error;
use super::protocol::{GREETING, Task, VARIABLE, VERSION};
use crate::batch::{Answers, Batch};
use crate::request::{Request, Response};

#[derive(Clone, Debug)]
pub struct Tool {
    path: PathBuf,
    build: [u8; 32],
    prepare: fn(&mut Command),
}

impl Tool {
    /// The program that `GPUKERNEL_TOOL` names, else `cargo-gpukernel` on `PATH`.
    pub fn locate() -> Result<Self, Error> {
        let on_path = |name: &Path| {
            env::split_paths(&env::var_os("PATH")?)
                .map(|folder| folder.join(name))
                .find(|path| path.is_file())
        };
        let path = match env::var_os(VARIABLE).filter(|name| !name.is_empty()) {
            Some(name) => on_path(name.as_ref()).unwrap_or_else(|| name.into()),
            None => on_path(format!("cargo-gpukernel{}", env::consts::EXE_SUFFIX).as_ref())
                .ok_or(Error::NoTool)?,
        };
        Self::at(&path)
    }

    pub fn at(path: &Path) -> Result<Self, Error> {
        let identify = || -> io::Result<Self> {
            let file = std::fs::metadata(path)?;
            let uses = (env::var_os("GPUKERNEL_CLANG"), crate::cccl::stamp());
            let stamp = (file.len(), file.modified()?, uses);
            let stamp = postcard::to_stdvec(&stamp).map_err(io::Error::other)?;
            let (path, build) = (std::path::absolute(path)?, blake3::hash(&stamp).into());
            Ok(Self { path, build, prepare: |_| {} })
        };
        identify().map_err(|error| unusable(path, error))
    }

    /// This tool, with `prepare` applied to each of its runs.
    pub fn prepared_by(self, prepare: fn(&mut Command)) -> Self {
        Self { prepare, ..self }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Differs between two builds of the tool, and with the clang and the CCCL that it will use.
    pub fn build(&self) -> [u8; 32] {
        self.build
    }

    /// Answers one request, without the cache.
    pub fn compile(&self, request: &Request) -> Result<Response, Error> {
        let answers: Answers = self.run(Task::Compile, &Batch::from(request.clone()))?;
        Ok(answers.into_response(&request.selection))
    }

    pub fn run<A: DeserializeOwned>(
        &self,
        task: Task,
        request: &impl Serialize,
    ) -> Result<A, Error> {
        let request = postcard::to_stdvec(request).map_err(|_| Error::PathNotUnicode)?;
        let mut command = Command::new(&self.path);
        (self.prepare)(&mut command);
        let output = command
            .arg(task.argument())
            .stdin(spool(&request).map_err(Error::Spool)?)
            .output()
            .map_err(|error| unusable(&self.path, error))?;
        let mut answer = &output.stdout[..];
        let version = greeting(&mut answer);
        let status = output.status.to_string();
        let complaint = String::from_utf8_lossy(&output.stderr).trim().to_owned();
        if let Some(resource) = exhausted(output.status, &complaint) {
            return Err(Error::Exhausted(resource));
        }
        match version {
            _ if was_stopped(output.status) => Err(Error::Stopped(status)),
            None => {
                let cause = format!("it did not answer as cargo-gpukernel ({status}) {complaint}");
                Err(unusable(&self.path, cause.trim_end()))
            }
            Some(found) if found != VERSION => {
                Err(Error::Mismatch { path: self.path.clone(), found })
            }
            Some(_) => postcard::from_bytes(answer)
                .ok()
                .filter(|_| output.status.success())
                .ok_or(Error::Crashed { status, output: complaint }),
        }
    }
}

/// A file and not a pipe, because writing to a tool that has died would kill rustc with SIGPIPE.
fn spool(request: &[u8]) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(request)?;
    file.rewind()?;
    Ok(file)
}

/// Takes the line with the tool's version from the start of its output.
fn greeting(output: &mut &[u8]) -> Option<String> {
    let mut line = String::new();
    output.read_line(&mut line).ok()?;
    Some(line.strip_prefix(GREETING)?.trim_end().to_owned())
}

fn unusable(path: &Path, cause: impl ToString) -> Error {
    Error::Unusable { path: path.to_owned(), cause: cause.to_string() }
}

/// Whether something outside the process ended it: SIGHUP, SIGINT, SIGKILL or SIGTERM.
fn was_stopped(status: ExitStatus) -> bool {
    matches!(signal(status), Some(1 | 2 | 9 | 15))
}

/// What the tool ran out of, if that ended it.
fn exhausted(status: ExitStatus, complaint: &str) -> Option<&'static str> {
    const SIGXCPU: i32 = 24;
    // What Rust, LLVM and libstdc++ print before they abort.
    let no_memory = ["memory allocation of", "out of memory", "std::bad_alloc"];
    match signal(status)? {
        SIGXCPU => Some("processor time"),
        _ => no_memory.iter().any(|words| complaint.contains(words)).then_some("memory"),
    }
}

#[cfg(unix)]
fn signal(status: ExitStatus) -> Option<i32> {
    std::os::unix::process::ExitStatusExt::signal(&status)
}

#[cfg(not(unix))]
fn signal(_: ExitStatus) -> Option<i32> {
    None
}
