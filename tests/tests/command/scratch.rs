//! A user's folder, with a cache of its own.

use std::ffi::OsStr;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub const TOOL: &str = env!("GPUKERNEL_TOOL");

/// A kernel that stores `VALUE`, which it gets from `value.h`.
pub const FILL: &str = "#include \"value.h\"\n__global__ void fill(int *out) { *out = VALUE; }\n";
pub const DECLARATION: &str =
    "#[gpukernel_rt::kernel(source = \"kernels/fill.cu\")]\nfn fill(out: &mut [i32]);\n";
/// Runs `fill` and returns what it stored.
pub const VALUE: &str = "pub fn value() -> i32 {
    let stream = gpukernel_rt::Device::open_default().unwrap().default_stream();
    let mut out = gpukernel_rt::Buffer::<i32>::zeroed(&stream, 1).unwrap();
    unsafe { fill::launch(&stream, gpukernel_rt::LaunchConfig::new(1, 1), &mut out) }.unwrap();
    out.to_vec(&stream).unwrap()[0]
}
";
pub const MAIN: &str = "fn main() { print!(\"{}\", value()); }\n";

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Shared by every scratch crate, so that the dependencies are built once. Packages therefore have
/// distinct names.
pub fn target_folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("scratch")
}

/// A manifest that ends inside `[dependencies]`.
pub fn manifest(name: &str) -> String {
    let runtime = repository().join("gpukernel-rt");
    let version = env!("CARGO_PKG_VERSION");
    format!(
        "[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2024'\n[dependencies]\n\
         gpukernel-rt = {{ path = {runtime:?}, version = '{version}' }}\n"
    )
}

pub struct Scratch {
    folder: tempfile::TempDir,
}

impl Scratch {
    pub fn empty() -> Self {
        let folder = tempfile::Builder::new().prefix("user's é ").tempdir();
        let scratch = Self { folder: folder.unwrap() };
        fs::create_dir(scratch.path("")).unwrap();
        fs::create_dir(scratch.path("../bin")).unwrap();
        symlink(TOOL, scratch.path("../bin/cargo-gpukernel")).unwrap();
        // The workspace's versions are the ones that are certain to be downloaded.
        fs::copy(repository().join("Cargo.lock"), scratch.path("Cargo.lock")).unwrap();
        scratch
    }

    /// A package whose program prints 1, as `kernels/value.h` tells its kernel to.
    pub fn package(name: &str) -> Self {
        let scratch = Self::empty();
        scratch.write("Cargo.toml", manifest(name));
        scratch.write("src/main.rs", [DECLARATION, VALUE, MAIN].concat());
        scratch.write("kernels/fill.cu", FILL);
        scratch.write("kernels/value.h", "#define VALUE 1\n");
        scratch
    }

    pub fn path(&self, file: &str) -> PathBuf {
        match file.strip_prefix("../") {
            Some(beside) => self.folder.path().join(beside),
            None => self.folder.path().join("crate").join(file),
        }
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), contents).unwrap();
    }

    pub fn append(&self, file: &str, text: &str) {
        self.write(file, self.read(file) + text);
    }

    pub fn remove(&self, file: &str) {
        fs::remove_file(self.path(file)).unwrap();
    }

    pub fn script(&self, file: &str, text: &str) -> PathBuf {
        self.write(file, format!("#!/bin/sh\n{text}\n"));
        fs::set_permissions(self.path(file), PermissionsExt::from_mode(0o755)).unwrap();
        self.path(file)
    }

    /// The files of a folder, by name.
    pub fn files(&self, folder: &str) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        files.sort();
        files
    }

    /// A program run in the package's folder, where `cargo-gpukernel` is not installed.
    pub fn bare(&self, program: impl AsRef<OsStr>, arguments: &str) -> Command {
        let mut command = Command::new(program);
        let inherited = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        for name in inherited.filter(|name| name.starts_with("GPUKERNEL_")) {
            command.env_remove(name);
        }
        command
            .args(arguments.split_whitespace())
            .current_dir(self.path(""))
            .env("PATH", env::join_paths(folders_without_tool()).unwrap())
            .env("GPUKERNEL_CACHE", self.path("../cache"))
            .env("GPUKERNEL_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("home"))
            // Cargo's leads to the workspace's own build of the CUDA library.
            .env_remove("LD_LIBRARY_PATH")
            .env("CARGO_TARGET_DIR", target_folder())
            .env("CARGO_NET_OFFLINE", "true")
            .env("CARGO_TERM_COLOR", "never")
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_PROFILE_DEV_DEBUG", "false");
        command
    }

    /// Cargo, where `cargo-gpukernel` is installed.
    pub fn cargo(&self, arguments: &str) -> Command {
        let path = std::iter::once(self.path("../bin")).chain(folders_without_tool());
        let mut cargo = self.bare(env!("CARGO"), arguments);
        cargo.env("PATH", env::join_paths(path).unwrap());
        cargo
    }

    /// The tool, started as cargo starts it. Cargo itself would prefer one in its own home.
    pub fn tool(&self, arguments: &str) -> Command {
        self.bare(TOOL, &format!("gpukernel {arguments}"))
    }

    /// The toolkit, which every test shares.
    pub fn toolkit(&self) -> PathBuf {
        self.tool("toolkit").succeeds().out.trim_end().into()
    }
}

fn folders_without_tool() -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap();
    let others = env::split_paths(&path).filter(|at| !at.join("cargo-gpukernel").exists());
    let toolchain = Path::new(env!("CARGO")).parent().unwrap().to_owned();
    std::iter::once(toolchain).chain(others).collect()
}

/// What a program printed.
pub struct Said {
    pub out: String,
    pub err: String,
}

impl Said {
    #[track_caller]
    pub fn mentions(self, phrases: &[&str]) -> Self {
        let all = format!("{}{}", self.out, self.err);
        for phrase in phrases {
            assert!(all.contains(phrase), "no {phrase:?} in:\n{all}");
        }
        self
    }

    /// What the status lines with this verb name, in order of name.
    pub fn statuses(&self, verb: &str) -> Vec<&str> {
        let lines = self.err.lines().map(str::trim_start);
        let mut subjects: Vec<_> = lines.filter_map(|line| line.strip_prefix(verb)).collect();
        subjects.sort_unstable();
        subjects.into_iter().map(str::trim).collect()
    }
}

pub trait Run {
    fn ends(&mut self, successfully: bool) -> Said;

    #[track_caller]
    fn succeeds(&mut self) -> Said {
        self.ends(true)
    }

    #[track_caller]
    fn fails(&mut self) -> Said {
        self.ends(false)
    }
}

impl Run for Command {
    #[track_caller]
    fn ends(&mut self, successfully: bool) -> Said {
        let output = self.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert_eq!(output.status.success(), successfully, "{out}{err}");
        assert!(!err.contains("macro panicked"), "{err}");
        Said { out, err }
    }
}
