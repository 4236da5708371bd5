//! Shows clang one installation of Thrust, CUB and libcu++, and nothing that lies beside it.
//!
//! Its folders appear among our own headers, so an artifact names no path of the machine, and a
//! fault inside a library is reported at the user's line. `include/before_cccl` adjusts a few
//! headers of any installation. `include/without_cccl` is searched last, and stands in for the parts
//! of libcu++ that need no package.

use std::path::{Path, PathBuf};

use gpukernel_abi::Diagnostic;
use gpukernel_build::Options;
use gpukernel_build::cccl::{INSTALL, Package, VARIABLE};

use super::HEADER_PREFIX;

pub const FOLDERS: [&str; 4] = ["cub", "thrust", "cuda", "nv"];
/// Where clang would find another release's copy of a header that the package lacks.
const SYSTEM_FOLDERS: [&str; 2] = ["/usr/include", "/usr/local/include"];
/// The releases from this one on need C++17.
const FIRST_FOR_CXX17: [u32; 3] = [3, 0, 0];

const FLAGS: &[&str] = &[
    // libcu++ declares such functions for overload resolution alone.
    "-Xclang",
    "-fcuda-allow-variadic-functions",
    // For CUB 3, whose profiler ranges are libcu++'s.
    "-DCCCL_DISABLE_NVTX=",
    // What release 2.8 deprecates is current in CUDA 12.6, which we present ourselves as.
    "-DCCCL_IGNORE_DEPRECATED_API=",
    "-DCCCL_IGNORE_DEPRECATED_CPP_DIALECT=",
];

fn search_flag(folder: &str) -> String {
    format!("-isystem{HEADER_PREFIX}{folder}")
}

/// clang's arguments, to go between the one for our own headers and the request's. The package is left out if the
/// request's folders hold any of the libraries, since releases do not mix.
pub fn arguments(root: &Path, options: &Options) -> Result<Vec<String>, Diagnostic> {
    let mut folders = options.include.iter().map(|folder| root.join(folder));
    let has_own = folders.any(|folder| Package::at(folder).is_some());
    let package = Package::find().map_err(|error| {
        let help = "give the folder that holds `cub`, `thrust` and `cuda`, or `none`";
        Diagnostic::error(error.to_string()).with_help(help)
    })?;
    let standard = options.std.as_deref().unwrap_or_default();
    let is_early = ["98", "03", "11", "14"].iter().any(|year| standard.ends_with(year));
    let suits = |package: Package| !is_early || package.version() < Some(FIRST_FOR_CXX17);

    let mut args = Vec::from_iter(FLAGS.iter().map(|&flag| flag.to_owned()));
    args.push(format!("-I{HEADER_PREFIX}before_cccl"));
    if !has_own && package.is_some_and(suits) {
        args.push(search_flag("cccl"));
    }
    args.push(search_flag("without_cccl"));
    Ok(args)
}

/// The entries of clang's virtual file system that `args` need: a kind, the path that clang sees,
/// and what is there. They must come before the entry for our own headers.
pub fn overlay(root: &Path, args: &[String]) -> Vec<(&'static str, PathBuf, PathBuf)> {
    let wanted = args.contains(&search_flag("cccl"));
    let Some(package) = wanted.then(Package::find).and_then(Result::ok).flatten() else {
        return Vec::new();
    };
    let mount = root.join(HEADER_PREFIX).join("cccl");
    let mut entries = Vec::new();
    for name in FOLDERS {
        if package.offers(name) {
            entries.push(("directory-remap", mount.join(name), package.folder.join(name)));
        }
        // Nothing is found under a file.
        let others = SYSTEM_FOLDERS.map(|system| Path::new(system).join(name));
        let others = others.into_iter().filter(|it| it.is_dir() && !root.starts_with(it));
        entries.extend(others.map(|other| ("file", other, "/dev/null".into())));
    }
    entries
}

/// What to do about a header that is not found, if it is one of these libraries'.
pub fn advice(header: &str) -> Option<String> {
    let (folder, _) = header.split_once('/').filter(|(folder, _)| FOLDERS.contains(folder))?;
    let install = format!("install Thrust, CUB and libcu++ with `{INSTALL}`");
    let Ok(Some(package)) = Package::find() else {
        return Some(format!("{install}, or set {VARIABLE} to their folder"));
    };
    let place = package.folder.display();
    Some(if package.offers(folder) && package.folder.join(header).is_file() {
        format!(
            "`{place}` has it, but is not used beside an `include` folder with its own `cub`, \
             `thrust` or `cuda/std`, nor from release 3 on with a `std` before C++17; put the \
             matching `{folder}` in an `include` folder"
        )
    } else {
        format!(
            "the package in `{place}` lacks it, or is too old; {install}, or set {VARIABLE} to another"
        )
    })
}
