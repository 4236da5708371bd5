//! Runs clang.
//!
//! It runs in the request's root and is given relative paths, and our headers appear there as a
//! virtual folder, so that nothing it writes depends on where the package or the scratch files lie.

mod expanded;
pub mod messages;
mod toolchain;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use gpukernel_abi::{Diagnostic, Severity};
use include_dir::{Dir, include_dir};
use inkwell::context::Context;
use inkwell::module::Module;
use serde_json::json;

pub use self::expanded::{ECHO, Expanded};
pub use self::toolchain::{Toolchain, toolchain};
use super::HEADER_PREFIX;
use super::source::absolute;
use crate::limits::Limits;

pub static HEADERS: Dir<'_> = include_dir!("$OUT_DIR/include");

const LIMITS: Limits = Limits { seconds: 120, memory_gib: 2 };

const FLAGS: &[&str] = &[
    "--no-default-config",
    // Unoptimised IR, but without `optnone`.
    "-c -emit-llvm -O1 -Xclang -disable-llvm-passes",
    // Otherwise -O1 marks every loop as if it had `#pragma unroll 1`.
    "-funroll-loops",
    "-fdebug-compilation-dir=. -ffile-prefix-map=./=",
    "-fno-caret-diagnostics -fno-color-diagnostics -fmessage-length=0 -fshow-overloads=best",
    // One process, which the limits then apply to.
    "-fintegrated-cc1 -fno-crash-diagnostics",
    "-Wno-unknown-warning-option -Wno-unused-command-line-argument",
];

/// Variables through which the host's C set-up would reach device code.
const IGNORED_VARIABLES: &[&str] =
    &["CCC_OVERRIDE_OPTIONS", "CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"];

/// How the paths of the C and C++ libraries' headers start.
const SYSTEM_FOLDERS: [&str; 3] = ["/usr/include/", "/usr/lib", "/usr/bin/"];
/// Is in the paths of clang's own headers, wherever it is installed.
const CLANG_FOLDER: &str = "/lib/clang/";

pub struct Job<'a> {
    pub root: &'a Path,
    /// What messages call the input.
    pub name: &'a str,
    /// The file that `text` stands in for, whose folder `#include` searches first.
    pub path: Option<&'a Path>,
    pub text: &'a [u8],
    /// Fixed flags, any number to a string.
    pub flags: &'a [&'a str],
    /// Arguments with the user's text in them, which are never split.
    pub args: &'a [String],
}

#[derive(Default)]
pub struct Output {
    /// Absent when there is an error among the diagnostics, unless clang only preprocessed.
    pub bitcode: Option<Vec<u8>>,
    pub diagnostics: Vec<Diagnostic>,
    /// The user's headers that were read, even on failure.
    pub headers: Vec<PathBuf>,
    /// Where headers were looked for that were found nowhere.
    pub absent: Vec<PathBuf>,
    /// Whether clang crashed or passed a limit.
    pub is_stopped: bool,
    pub stderr: String,
}

impl Job<'_> {
    pub fn run(&self) -> Result<Output, Diagnostic> {
        self.run_replacing(&[])
    }

    /// clang reads the given bytes in place of each of these headers.
    pub fn run_replacing(&self, headers: &[(PathBuf, Vec<u8>)]) -> Result<Output, Diagnostic> {
        let clang = toolchain()?.clang;
        self.run_with(&clang, headers).map_err(|error| {
            let (clang, root) = (clang.display(), self.root.display());
            let scratch = std::env::temp_dir();
            Diagnostic::error(format!(
                "cannot run `{clang}` in `{root}` with scratch files in `{}`: {error}",
                scratch.display()
            ))
        })
    }

    fn run_with(&self, clang: &Path, headers: &[(PathBuf, Vec<u8>)]) -> io::Result<Output> {
        let scratch = tempfile::Builder::new().prefix("gpukernel").tempdir()?;
        let [include, input, overlay, header_list, output] =
            ["include", "input", "overlay", "headers", "output"].map(|at| scratch.path().join(at));
        fs::create_dir(&include)?;
        HEADERS.extract(&include)?;
        fs::write(&input, self.text)?;
        let mut files = Vec::from_iter(self.path.map(|path| (path, input.clone())));
        for (path, bytes) in headers.iter().filter(|(path, _)| Some(&**path) != self.path) {
            let copy = scratch.path().join(files.len().to_string());
            fs::write(&copy, bytes)?;
            files.push((path, copy));
        }
        fs::write(&overlay, self.overlay(&include, &files)?)?;
        File::create(&header_list)?;

        // clang deletes an output file after an error, and the preprocessor's may not count.
        let only_preprocesses = self.args.iter().any(|arg| arg == "-E");
        let mut command = Command::new(clang);
        let flags = FLAGS.iter().chain(self.flags);
        command
            .current_dir(self.root)
            // Without it, a root that is reached through a link would not match the overlay.
            .env("PWD", self.root)
            .args(flags.flat_map(|flags| flags.split(' ')))
            .args(self.args)
            .arg("-ivfsoverlay")
            .arg(&overlay)
            .args(["-Xclang", "-header-include-file", "-Xclang"])
            .arg(&header_list)
            .arg("-o")
            .arg(if only_preprocesses { Path::new("-") } else { &output })
            .arg(self.path.map_or("-".into(), |_| operand(self.name)))
            .stdin(File::open(&input)?)
            .stdout(File::create(&output)?)
            .stderr(Stdio::piped());
        // Artifacts are the same whenever they are made. A program's host code may print its date.
        if !self.flags.iter().any(|flags| flags.contains("--cuda-host-only")) {
            command.env("SOURCE_DATE_EPOCH", "0");
        }
        for variable in IGNORED_VARIABLES {
            command.env_remove(variable);
        }
        let child = command.spawn()?;
        LIMITS.apply(Some(&child));
        let ended = child.wait_with_output()?;

        let stderr = String::from_utf8_lossy(&ended.stderr).into_owned();
        let mut diagnostics = messages::parse(&stderr);
        let succeeded = ended.status.success();
        let explained = diagnostics.iter().any(|it| it.severity == Severity::Error);
        let is_stopped = !succeeded && (!explained || ended.status.code() != Some(1));
        if is_stopped {
            diagnostics.retain(|it| it.location.is_some());
            diagnostics.push(stopped(self.name, ended.status, &stderr));
        }
        Ok(Output {
            bitcode: (succeeded || only_preprocesses).then(|| fs::read(&output)).transpose()?,
            diagnostics,
            headers: self.headers(&String::from_utf8_lossy(&fs::read(&header_list)?)),
            absent: Vec::new(),
            is_stopped,
            stderr,
        })
    }

    /// `files` pairs each path that clang sees with where its bytes are.
    fn overlay(&self, include: &Path, files: &[(&Path, PathBuf)]) -> io::Result<Vec<u8>> {
        let package = super::cccl::overlay(self.root, self.args);
        let folder = self.root.join(HEADER_PREFIX.trim_end_matches('/'));
        let files = files.iter().map(|(name, contents)| ("file", *name, contents.as_path()));
        let entries = [("directory-remap", folder.as_path(), include)].into_iter().chain(files);
        let package = package.iter().map(|(kind, name, contents)| (*kind, &**name, &**contents));
        let roots = package.chain(entries).map(|(kind, name, contents)| {
            let [name, contents] = [name, contents].map(Path::to_string_lossy);
            json!({ "type": kind, "name": name, "external-contents": contents })
        });
        let roots: Vec<_> = roots.collect();
        let overlay = json!({ "version": 0, "use-external-names": false, "roots": roots });
        Ok(serde_json::to_vec(&overlay)?)
    }

    /// clang writes one path a line, with `\` and `"` escaped.
    fn headers(&self, list: &str) -> Vec<PathBuf> {
        let theirs = |line: &&str| !line.trim_start_matches("./").starts_with(HEADER_PREFIX);
        let unescaped = |line: &str| line.replace("\\\"", "\"").replace("\\\\", "\\");
        let paths = list.lines().filter(theirs).map(unescaped);
        let is_given = |path: &str| {
            let folders = self
                .args
                .iter()
                .filter_map(|it| it.strip_prefix("-I").or(it.strip_prefix("-isystem")));
            folders.map(Path::new).any(|folder| Path::new(path).starts_with(folder))
        };
        let has_all = self.args.iter().any(|arg| arg == "-sys-header-deps");
        let is_systems = |path: &String| {
            let is_library = SYSTEM_FOLDERS.iter().any(|it| path.starts_with(it));
            has_all && (is_library || path.contains(CLANG_FOLDER)) && !is_given(path)
        };
        paths.filter(|it| !is_systems(it)).map(|path| absolute(self.root, path.as_ref())).collect()
    }
}

/// The error for a clang that failed without reporting one.
fn stopped(name: &str, status: ExitStatus, stderr: &str) -> Diagnostic {
    let Limits { seconds, memory_gib } = LIMITS;
    let said = stderr.lines().find(|line| line.contains("ERROR")).unwrap_or_default();
    let message = format!("clang stopped on `{name}` ({status}) {said}");
    Diagnostic::error(message.trim_end()).with_help(format!(
        "clang may take {seconds} s of processor time and {memory_gib} GiB of memory for one \
         source; look for a macro or a template that expands without end"
    ))
}

/// A path that clang cannot take for an option or a response file.
pub fn operand(name: &str) -> String {
    match name {
        "" => ".".to_owned(),
        _ if Path::new(name).is_absolute() => name.to_owned(),
        _ => format!("./{name}"),
    }
}

/// Parses IR or bitcode that clang has written or accepted.
pub fn parse<'ctx>(context: &'ctx Context, ir: &[u8]) -> Result<Module<'ctx>, Diagnostic> {
    let buffer = inkwell::memory_buffer::MemoryBuffer::create_from_memory_range_copy(ir, "source");
    let module = context.create_module_from_ir(buffer);
    module.map_err(|error| Diagnostic::error(format!("LLVM cannot read the module: {error}")))
}
