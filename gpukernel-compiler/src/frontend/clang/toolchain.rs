//! Finds the clang of the LLVM that was linked. Another major's IR may not be readable.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use gpukernel_abi::Diagnostic;

const OVERRIDE: &str = "GPUKERNEL_CLANG";

/// The programs that compile a source.
#[derive(Clone, Debug)]
pub struct Toolchain {
    /// The clang executable, by its name alone if it is on `PATH`.
    pub clang: PathBuf,
    /// Its version, such as `19.1.7`.
    pub clang_version: String,
    /// The version of the LLVM library that was linked.
    pub llvm_version: String,
}

/// Finds clang: `GPUKERNEL_CLANG` if that is set, and otherwise where distributions install it.
///
/// # Errors
///
/// When there is none of the same major version as LLVM; the error says what to install.
pub fn toolchain() -> Result<Toolchain, Diagnostic> {
    static FOUND: OnceLock<Result<Toolchain, Diagnostic>> = OnceLock::new();
    FOUND.get_or_init(find).clone()
}

fn find() -> Result<Toolchain, Diagnostic> {
    let (major, minor, patch) = inkwell::support::get_llvm_version();
    let chosen = std::env::var_os(OVERRIDE).filter(|path| !path.is_empty());
    let candidates = match &chosen {
        Some(path) => vec![path.into()],
        None => usual_places(major),
    };

    let mut message = match &chosen {
        Some(path) => format!("{OVERRIDE} is `{}`, which is no clang that runs", path.display()),
        None => format!("clang {major} is not installed"),
    };
    for candidate in candidates {
        let Some((clang, clang_version)) = identify(candidate) else {
            continue;
        };
        if clang_version.split('.').next() == Some(&major.to_string()) {
            return Ok(Toolchain {
                clang,
                clang_version,
                llvm_version: format!("{major}.{minor}.{patch}"),
            });
        }
        message = format!(
            "`{}` is clang {clang_version}, but this build of gpukernel needs clang {major}",
            clang.display()
        );
    }
    Err(Diagnostic::error(message).with_help(format!(
        "install it (`apt install clang-{major}`, `dnf install clang{major}` or \
         `brew install llvm@{major}`), or set {OVERRIDE} to its path"
    )))
}

fn usual_places(major: u32) -> Vec<PathBuf> {
    let linked = option_env!("LLVM_LIBDIR").and_then(|folder| Path::new(folder).parent());
    let packaged = [
        format!("/usr/lib/llvm-{major}"),
        format!("/usr/lib64/llvm{major}"),
        format!("/usr/lib/llvm{major}"),
        format!("/opt/homebrew/opt/llvm@{major}"),
        format!("/usr/local/opt/llvm@{major}"),
    ];
    let prefixes = linked.into_iter().chain(packaged.iter().map(Path::new));
    let names = [format!("clang-{major}"), "clang".into()];
    let installed =
        prefixes.flat_map(|prefix| names.iter().rev().map(|name| prefix.join("bin").join(name)));
    installed.filter(|path| path.exists()).chain(names.iter().map(PathBuf::from)).collect()
}

/// The path and the version of `candidate`, if it is a clang.
fn identify(candidate: PathBuf) -> Option<(PathBuf, String)> {
    // clang runs in the request's root, where a relative path would mean another file.
    let candidate = match candidate.components().count() {
        1 => candidate,
        _ => std::path::absolute(candidate).ok()?,
    };
    let scratch = tempfile::tempdir().ok()?;
    // Only the path is taken from `cc`: its flags are for the host, and include `CFLAGS`.
    let tool = cc::Build::new()
        .compiler(candidate)
        .target(env!("TARGET"))
        .host(env!("TARGET"))
        .opt_level(0)
        .debug(false)
        .out_dir(scratch.path())
        .no_default_flags(true)
        .inherit_rustflags(false)
        .cargo_metadata(false)
        .cargo_warnings(false)
        .emit_rerun_if_env_changed(false)
        .try_get_compiler()
        .ok()
        .filter(cc::Tool::is_like_clang)?;
    let output = Command::new(tool.path()).arg("-dumpversion").output().ok()?;
    let version = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    (output.status.success() && !version.is_empty()).then(|| (tool.path().to_owned(), version))
}
