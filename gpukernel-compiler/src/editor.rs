//! What an editor's clang needs to read a CUDA source as the compiler's does.
//!
//! It has no virtual folder, so our headers lie in a real one. It may be of any release, and only
//! parses, so it gets the flags of the language and none of those that shape the code.

use std::path::Path;

use gpukernel_abi::Diagnostic;
use gpukernel_build::Options;

use crate::frontend::{cccl, cuda};
use crate::ir::HEADER_PREFIX;

const FLAGS: &str = concat!(
    "-xcuda --cuda-device-only -fsyntax-only -ferror-limit=0 ",
    "-Wno-unknown-warning-option -Wno-unused-command-line-argument ",
    // With C++20's modules, a precompiled header merges the device's `printf` into the host's.
    "-Xclang -fno-cxx-modules",
);

/// The folder among the headers that must hold the libraries of CCCL, or links to them.
pub const CCCL_FOLDER: &str = "cccl";
pub use cccl::FOLDERS as CCCL_LIBRARIES;

/// clang's arguments, to be run in `root`. `headers` is where [ours](crate::program::write_headers) are.
///
/// # Errors
///
/// When an option is one that the compiler would refuse.
pub fn arguments(root: &Path, options: &Options, headers: &str) -> Result<Vec<String>, Diagnostic> {
    let fixed = [FLAGS, cuda::DIALECT_FLAGS].into_iter().flat_map(str::split_whitespace);
    let mut arguments = Vec::from_iter(fixed.map(str::to_owned));
    for argument in cuda::common_arguments(root, options)? {
        if let Some(arch) = argument.strip_prefix("--cuda-gpu-arch=sm_") {
            arguments.extend(architecture(arch));
        } else if argument.starts_with("-std=") {
            // Every release knows the draft's name. Past the driver, it outranks a standard that
            // the user's configuration adds for their other files.
            arguments.extend(["-Xclang".to_owned(), argument.replace("++23", "++2b")]);
        } else {
            arguments.push(argument.replace(HEADER_PREFIX.trim_end_matches('/'), headers));
        }
    }
    arguments.extend(cuda::users_arguments(root, options)?);
    Ok(arguments)
}

/// clang refuses an architecture that is newer than itself, and only the macros matter here.
fn architecture(arch: &str) -> Vec<String> {
    let number = arch.trim_end_matches(['a', 'f']);
    let fixed = ["--cuda-gpu-arch=sm_80", "-U__CUDA_ARCH__"].map(str::to_owned);
    let features = arch.ends_with('a').then(|| format!("-D__CUDA_ARCH_FEAT_SM{number}_ALL"));
    fixed.into_iter().chain([format!("-D__CUDA_ARCH__={number}0")]).chain(features).collect()
}
