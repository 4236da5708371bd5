//! Why a request got no response.

use std::path::PathBuf;

use gpukernel_abi::Diagnostic;

use super::protocol::{MEMORY_GIB, SECONDS, VERSION};
use crate::written::UnsetVariable;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "compiling this kernel needs `cargo-gpukernel`, which is not on PATH\n  help: {}",
        install()
    )]
    NoTool,
    #[error(
        "cannot run the gpukernel tool `{}`: {cause}\n  help: {}",
        path.display(),
        install()
    )]
    Unusable { path: PathBuf, cause: String },
    #[error(
        "`{}` is version {found}, but this package uses gpukernel {VERSION}\n  help: {}",
        path.display(),
        install()
    )]
    Mismatch { path: PathBuf, found: String },
    #[error(
        "the compiler crashed ({status}); this is a bug in gpukernel\n  \
         help: please report it, with the kernel's source and this message\n{output}"
    )]
    Crashed { status: String, output: String },
    #[error(
        "the compiler was stopped ({0})\n  \
         help: if the machine ran out of memory, build with fewer jobs"
    )]
    Stopped(String),
    #[error(
        "the compiler ran out of {0}; one source may take {SECONDS} s and {MEMORY_GIB} GiB\n  \
         help: select fewer kernels with `only`, or make the largest kernel or variable smaller"
    )]
    Exhausted(&'static str),
    #[error("the path of the package, the source or an include folder is not valid Unicode")]
    PathNotUnicode,
    #[error("cannot write a temporary file: {0}\n  help: set TMPDIR to a folder that has room")]
    Spool(std::io::Error),
    #[error(
        "the vendored artifact `{artifact}` is stale: `{file}` {change}\n  \
         help: run `cargo gpukernel vendor` in `{}`",
        root.display()
    )]
    Stale { root: PathBuf, artifact: String, file: String, change: &'static str },
    #[error(
        "the vendored artifact `{artifact}` was made from other files than this build has: `{}` \
         {change}\n  help: the package's author runs `cargo gpukernel vendor`; with \
         `cargo-gpukernel` on PATH, a build compiles the kernel from its own files",
        file.display()
    )]
    Differs { artifact: String, file: PathBuf, change: &'static str },
    #[error(transparent)]
    Unset(#[from] UnsetVariable),
    #[error(
        "cannot use the vendored file `{}`: {cause}\n  help: run `cargo gpukernel vendor` again",
        path.display()
    )]
    Vendored { path: PathBuf, cause: String },
}

fn install() -> String {
    format!(
        "in a checkout of gpukernel {VERSION}, run `cargo install --locked --path cargo-gpukernel`; \
         or set GPUKERNEL_TOOL to that program's path"
    )
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        let text = error.to_string();
        match text.split_once("\n  help: ") {
            Some((message, help)) => Self::error(message).with_help(help.trim_end()),
            None => Self::error(text),
        }
    }
}
