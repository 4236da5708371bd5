//! Compiles a program with the tool.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

use gpukernel_abi::Artifact;
use gpukernel_abi::image::Image;
use gpukernel_cache::Folder;

use super::options::Options;
use super::{names, standard};

const MAIN: &str = "__gk_main.cu";
const NO_TOOL: &str = "NVRTC needs gpukernel's compiler: run `cargo install cargo-gpukernel`, \
                       or set GPUKERNEL_TOOL to the path of cargo-gpukernel";

pub struct Source {
    pub name: String,
    pub text: Vec<u8>,
    pub headers: Vec<(String, Vec<u8>)>,
    pub expressions: Vec<String>,
}

pub struct Compiled {
    pub image: Image,
    /// For each name expression.
    pub symbols: Vec<Option<String>>,
}

impl Source {
    /// The name of the source's file, which must fit between the quotes of an `#include`.
    fn file_name(&self) -> &str {
        let name = Path::new(&self.name).file_name().and_then(OsStr::to_str);
        let is_taken = |name| name == MAIN || self.headers.iter().any(|(it, _)| it == name);
        name.filter(|name| !name.contains(['"', '\\', '\n', '\r']) && !is_taken(*name))
            .unwrap_or("default_program")
    }

    fn main(&self, options: &Options, renamed: &BTreeSet<String>) -> String {
        let mut main = "#define __CUDACC_RTC__ 1\n".to_owned();
        // assert.h comes again for the sake of NDEBUG.
        main += &format!("{}#include <assert.h>\n", options.directives);
        main += &standard::renaming(renamed);
        let files = options.forced.iter().map(String::as_str).chain([self.file_name()]);
        let includes: String = files.map(|file| format!("#include \"{file}\"\n")).collect();
        if options.device_by_default {
            let pragma = "#pragma clang force_cuda_host_device";
            main += &format!("{pragma} begin\n{includes}{pragma} end\n");
        } else {
            main += &includes;
        }
        main + &names::markers(&self.expressions)
    }

    /// The result if there is one, and the log.
    pub fn compile(&self, options: &Options) -> io::Result<(Option<Compiled>, String)> {
        let mut renamed = BTreeSet::new();
        loop {
            let (compiled, log) = self.attempt(options, &self.main(options, &renamed))?;
            let clashes = standard::clashes(&log);
            if compiled.is_some() || clashes.is_subset(&renamed) {
                return Ok((compiled, log));
            }
            renamed.extend(clashes);
        }
    }

    fn attempt(&self, options: &Options, main: &str) -> io::Result<(Option<Compiled>, String)> {
        let mut files = vec![(MAIN, main.as_bytes()), (self.file_name(), &self.text)];
        files.extend(self.headers.iter().map(|(name, text)| (name.as_str(), &text[..])));
        let folder = Folder::new(&files)?;
        let result = tempfile::NamedTempFile::new_in(&folder.root)?;

        let mut tool = tool();
        tool.arg("--ptx").arg("-I").arg(&folder.base).args(&options.flags).args(["-I", "."]);
        tool.arg("-o").arg(result.path()).arg(folder.base.join(MAIN)).stdin(Stdio::null());
        // They are meant for nvcc, and NVRTC does not read them.
        tool.env_remove("NVCC_PREPEND_FLAGS").env_remove("NVCC_APPEND_FLAGS");
        let output = tool.output().map_err(|error| {
            let tool = Path::new(tool.get_program()).display();
            io::Error::other(format!("cannot run {tool}: {error}. {NO_TOOL}"))
        })?;
        let log =
            String::from_utf8_lossy(&output.stderr).replace(&*folder.base.to_string_lossy(), "");
        if !output.status.success() {
            return Ok((None, log));
        }
        let image = Image::read(&fs::read(result.path())?).map_err(io::Error::other)?;
        let symbols = match self.expressions.len() {
            0 => Vec::new(),
            count => names::lowered(
                &Artifact::from_bytes(&image.artifact).map_err(io::Error::other)?,
                count,
            ),
        };
        Ok((Some(Compiled { image, symbols }), log))
    }
}

fn tool() -> Command {
    let chosen = std::env::var_os("GPUKERNEL_TOOL").filter(|it| !it.is_empty());
    let beside = || Some(library()?.parent()?.parent()?.join("bin/nvcc")).filter(|it| it.exists());
    if let Some(nvcc) = chosen.is_none().then(beside).flatten() {
        return Command::new(nvcc);
    }
    let mut tool = Command::new(chosen.unwrap_or_else(|| "cargo-gpukernel".into()));
    tool.arg("nvcc");
    tool
}

/// This library's file, unless it is linked into a program, whose neighbour may be NVIDIA's nvcc.
#[cfg(unix)]
fn library() -> Option<PathBuf> {
    use std::ffi::CStr;
    use std::os::unix::ffi::OsStrExt;

    let mut found = std::mem::MaybeUninit::<libc::Dl_info>::zeroed();
    // SAFETY: `dladdr` fills `found` when it succeeds, and the name lives as long as this code.
    let name = unsafe {
        let is_found = libc::dladdr(library as *const _, found.as_mut_ptr()) != 0;
        let name = found.assume_init().dli_fname;
        (is_found && !name.is_null()).then(|| CStr::from_ptr(name))?
    };
    let path = fs::canonicalize(OsStr::from_bytes(name.to_bytes())).ok()?;
    (path.file_name()? == "libgpukernel_cuda.so").then_some(path)
}

#[cfg(not(unix))]
fn library() -> Option<PathBuf> {
    None
}
