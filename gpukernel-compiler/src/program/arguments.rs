//! From a job to the arguments that clang gets for both halves.

use std::path::{Path, PathBuf};
use std::process::Command;

use gpukernel_abi::Diagnostic;
use gpukernel_build::Options;

use super::host_flags::HostFlags;
use super::job::{Job, Macro};
use crate::frontend::report::{Failed, Report};
use crate::frontend::{clang, cuda, source};
use crate::ir::HEADER_PREFIX;

/// Together they mark a folder of CUDA's headers, ours or NVIDIA's.
const TOOLKIT_HEADERS: [&str; 3] = ["cuda_runtime.h", "cuda_runtime_api.h", "driver_types.h"];

/// A job with its source read.
pub struct Input<'a> {
    pub job: &'a Job,
    pub host_flags: HostFlags,
    /// Tells this file's `static` names from those of any other that it is linked with.
    pub id: String,
    /// The arguments for either half.
    pub args: Vec<String>,
    name: &'a str,
    path: PathBuf,
    bytes: Vec<u8>,
}

impl<'a> Input<'a> {
    pub fn read(job: &'a Job, report: &mut Report) -> Result<Self, Failed> {
        let path = source::absolute(&job.root, &job.source);
        report.inputs.push(path.clone());
        let name = report.check(text_of(&job.source))?;
        let bytes = source::read_limited(&path, name).and_then(|it| source::without_bom(it, name));
        let bytes = report.check(bytes)?;
        let host_flags = HostFlags::sort(&job.host_flags, report)?;
        let mut hash = blake3::Hasher::new();
        hash.update(format!("{job:?}").as_bytes()).update(&bytes);
        let id = hash.finalize().to_hex()[..24].to_owned();
        let mut input = Self { job, host_flags, id, args: Vec::new(), name, path, bytes };
        input.args = report.check(input.arguments())?;
        Ok(input)
    }

    pub fn options(&self) -> Options {
        let Job { fast_math, checked, .. } = *self.job;
        let arch = Some(format!("sm_{}", self.job.arch()));
        Options { std: self.job.std.clone(), arch, fast_math, checked, ..Options::default() }
    }

    pub fn clang_job<'b>(&'b self, flags: &'b [&'b str], args: &'b [String]) -> clang::Job<'b> {
        let (root, path) = (&self.job.root, Some(&*self.path));
        clang::Job { root, name: self.name, path, text: &self.bytes, flags, args }
    }

    fn arguments(&self) -> Result<Vec<String>, Diagnostic> {
        let job = self.job;
        let is_toolkit = |folder: &&PathBuf| {
            TOOLKIT_HEADERS.iter().all(|header| job.root.join(folder).join(header).is_file())
        };
        let folders = || job.include.iter().chain(&job.system_include);
        let include = folders().filter(|it| !is_toolkit(it)).cloned().collect();
        let mut args = cuda::common_arguments(&job.root, &Options { include, ..self.options() })?;
        args.extend(library_of(job)?);
        args.push(format!("-isystem{HEADER_PREFIX}openmp"));
        args.push("-D__GK_WHOLE_PROGRAM".to_owned());
        args.push(format!("-D__CUDA_ARCH_LIST__={}0", job.arch()));
        args.extend(["-Xclang", "-sys-header-deps"].map(String::from));
        if job.std.is_none() {
            // That much of g++'s default dialect is safe in the device half.
            args.extend(["-fgnu-keywords", "-Dlinux", "-Dunix"].map(String::from));
        }
        if job.relocatable {
            let flags = "-D__CUDACC_RDC__ -Xclang -fgpu-rdc -Xclang";
            args.extend(flags.split(' ').map(String::from).chain([format!("-cuid={}", self.id)]));
        }
        for each in &job.macros {
            args.push(match each {
                Macro::Define(define) => {
                    source::split_define(define).map(|_| format!("-D{define}"))
                }
                Macro::Undefine(name) => source::split_define(name).map(|_| format!("-U{name}")),
            }?);
        }
        for (flag, folders) in [("-I", &job.include), ("-isystem", &job.system_include)] {
            for folder in folders {
                let flag = if is_toolkit(&folder) { "-idirafter" } else { flag };
                args.push(format!("{flag}{}", clang::operand(text_of(folder)?)));
            }
        }
        for header in &job.forced_includes {
            // Without `=`, a name that starts with `-pch` would be another flag.
            args.push(format!("--include={}", text_of(header)?));
        }
        Ok(args)
    }
}

fn text_of(path: &Path) -> Result<&str, Diagnostic> {
    let error = || Diagnostic::error(format!("the path `{}` is not UTF-8", path.display()));
    path.to_str().ok_or_else(error)
}

/// The argument that gives clang the host compiler's libstdc++. By itself it takes the newest
/// version's, which is not the one that is linked and may have no headers.
fn library_of(job: &Job) -> Result<Option<String>, Diagnostic> {
    let compiler = job.host_compiler.as_deref().unwrap_or("g++".as_ref());
    let asked =
        Command::new(compiler).arg("-print-libgcc-file-name").current_dir(&job.root).output();
    let output = match asked {
        Ok(output) => output,
        Err(_) if job.host_compiler.is_none() => return Ok(None),
        Err(error) => {
            let compiler = compiler.display();
            return Err(Diagnostic::error(format!(
                "cannot run the host compiler `{compiler}`: {error}"
            )));
        }
    };
    let library = PathBuf::from(String::from_utf8_lossy(&output.stdout).trim());
    let folder = library.parent().filter(|it| it.is_absolute() && it.join("crtbegin.o").is_file());
    Ok(folder.map(|folder| format!("--gcc-install-dir={}", folder.display())))
}
