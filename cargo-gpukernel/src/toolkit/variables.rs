//! Points a cargo command's build scripts, links and programs at the toolkit.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, ensure};
use gpukernel_build::cccl;

use super::folder::Toolkit;
use crate::shell::Shell;

/// The names under which build scripts look for the folder.
const ROOTS: &[&str] = &[
    "CUDA_HOME",
    "CUDA_PATH",
    "CUDA_ROOT",
    "CUDA_TOOLKIT_ROOT_DIR",
    "CUDAToolkit_ROOT",
    // The crate find_cuda_helper adds `lib64` to it.
    "CUDA_LIBRARY_PATH",
];
/// What is taken for the device's architecture, unless the user has set another. With these,
/// cudaforge asks no `nvidia-smi`, and CMake no device.
const DEFAULTS: [(&str, &str); 2] = [("CUDA_COMPUTE_CAP", "80"), ("CUDAARCHS", "80")];

/// `platforms` are those of `--target`.
pub fn point_at(
    toolkit: &Toolkit,
    cargo: &mut Command,
    platforms: &[String],
    checked: bool,
    shell: &Shell,
) -> anyhow::Result<()> {
    cargo.envs(ROOTS.iter().map(|name| (name, toolkit.folder())));
    cargo.envs(["NVCC", "CUDACXX"].map(|name| (name, toolkit.nvcc())));
    // The crate cc prefers a variable that names the platform.
    let specific = env::vars_os().filter_map(|(name, _)| name.into_string().ok()).filter(|name| {
        let own = env!("TARGET").replace('-', "_");
        ["HOST_NVCC", "TARGET_NVCC", &format!("NVCC_{own}")].contains(&&*name.replace('-', "_"))
    });
    cargo.envs(specific.map(|name| (name, toolkit.nvcc())));
    cargo.envs(DEFAULTS.into_iter().filter(|(name, _)| env::var_os(name).is_none()));
    let searched = [
        ("PATH", toolkit.folder().join("bin")),
        ("LIBRARY_PATH", toolkit.link_folder()),
        ("LD_LIBRARY_PATH", toolkit.libraries()),
    ];
    for (name, first) in searched {
        let others = env::var_os(name).filter(|list| !list.is_empty());
        let folders = [first].into_iter().chain(others.iter().flat_map(env::split_paths));
        let list = env::join_paths(folders.collect::<Vec<PathBuf>>());
        cargo.env(name, list.with_context(|| format!("the toolkit's path cannot go in {name}"))?);
    }
    // The package may have been found through one of the variables that are replaced.
    let package = cccl::Package::find()?
        .filter(|it| ROOTS.iter().filter_map(env::var_os).any(|root| it.folder.starts_with(root)));
    cargo.envs(package.map(|package| (cccl::VARIABLE, package.folder)));

    let mut flags = users_flags(platforms)?;
    if flags.iter().any(|flag| flag.starts_with("--remap-path-prefix")) {
        shell.warning(
            "with `--remap-path-prefix`, cargo reuses what build scripts made with another nvcc, or \
             with or without `--checked`; give each such build a `--target-dir` of its own",
        );
    }
    // Cargo keeps a folder for each set of flags. So a build script that skips outputs which seem
    // fresh never finds those of NVIDIA's nvcc, nor unchecked kernels in a checked build.
    flags.extend(checked.then(|| "--cfg=gpukernel_checked".to_owned()));
    flags.push(format!("-Lnative={}", toolkit.libraries().display()));
    flags.extend(toolkit.run_path_arguments().map(|it| format!("-Clink-arg={}", it.display())));
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    Ok(())
}

/// The flags that cargo would give rustc, from the environment or its configuration files.
fn users_flags(platforms: &[String]) -> anyhow::Result<Vec<String>> {
    let configuration =
        cargo_config2::Config::load().context("cannot read cargo's configuration")?;
    let mut flags = Vec::new();
    for platform in configuration.build_target_for_config(platforms)? {
        let (name, own) = (platform.triple(), env!("TARGET"));
        ensure!(name == own, "the toolkit builds for {own}, and not for {name}");
        flags = configuration.rustflags(platform)?.unwrap_or_default().flags;
    }
    Ok(flags)
}
