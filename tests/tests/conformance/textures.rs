//! The recording in `textures/` in the same ways as the cases, and in checked mode.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;

use gpukernel_abi::Artifact;
use gpukernel_build::Options;
use gpukernel_tests::OCLGRIND_LIBRARY;
use libtest_mimic::{Failed, Trial};

use crate::{SMALL, common, compilers};

const EXPECTED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/textures/expected.txt");

/// The file of the artifact, which stays for `run-textures` on other devices.
fn compiled(checked: bool) -> Result<PathBuf, Failed> {
    static FILES: [OnceLock<Result<PathBuf, Failed>>; 2] = [const { OnceLock::new() }; 2];
    let compile = || {
        let artifact =
            common::compile("textures", "kernels.cu", Options { checked, ..Options::default() })?;
        let name = if checked { "textures-checked.gpk" } else { "textures.gpk" };
        let file = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::write(&file, artifact.to_bytes())?;
        Ok(file)
    };
    FILES[usize::from(checked)].get_or_init(compile).clone()
}

fn run(variant: &str) -> Result<(), Failed> {
    let mut command = Command::new("timeout");
    command
        .args(["900", env!("CARGO_BIN_EXE_run-textures"), EXPECTED])
        .arg(compiled(variant == "checked")?);
    command.env("GPUKERNEL_CACHE", "/dev/null");
    match variant {
        "cpu" | "checked" => command.env("GPUKERNEL_LOWERING", "cpu"),
        "small" => command.env("GPUKERNEL_IMPOSE", SMALL).env_remove("GPUKERNEL_LOWERING"),
        _ => command.env("GPUKERNEL_LOWERING", "portable").env("GPUKERNEL_IMPOSE", "specialized"),
    };
    if variant == "oclgrind" {
        command.env("OCL_ICD_VENDORS", OCLGRIND_LIBRARY).env("GPUKERNEL_DEVICE", "Oclgrind");
        command.env("OCLGRIND_MAX_ERRORS", "3").arg("--brief");
    }
    let output = command.output()?;
    // Oclgrind reports what it finds on standard error, and goes on.
    if output.status.success() && (variant != "oclgrind" || output.stderr.is_empty()) {
        return Ok(());
    }
    let text = [output.stdout, output.stderr].concat();
    Err(format!("{}\n{}", output.status, String::from_utf8_lossy(&text)).into())
}

pub fn trials() -> impl Iterator<Item = Trial> {
    let runs = ["cpu", "portable", "oclgrind", "small", "checked"].map(|variant| {
        let trial = Trial::test(format!("{variant}::textures"), move || run(variant));
        trial.with_ignored_flag(matches!(variant, "small" | "checked"))
    });
    let builds = compilers::BUILDS.iter().map(|build| {
        let trial = Trial::test(format!("{}::textures", build.name), || {
            build.check(&Artifact::from_bytes(&fs::read(compiled(false)?)?)?)
        });
        // These kernels are large, so the optimising compilers take them only under `--ignored`.
        trial.with_ignored_flag(build.name != "spir")
    });
    runs.into_iter().chain(builds)
}
