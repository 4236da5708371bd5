//! Our CUDA headers: results against nvcc's, coverage, refusals and host code.

#[path = "../common/mod.rs"]
mod common;
mod coverage;
mod sources;

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gpukernel_abi::Artifact;
use gpukernel_rt::Device;
use gpukernel_tests::library::{Case, Result, Suite};
use libtest_mimic::{Arguments, Trial};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/library");

fn main() -> Result<()> {
    let arguments = Arguments::from_args();
    let root = env::var_os("GPUKERNEL_LIBRARY").map_or(ROOT.into(), PathBuf::from);
    let suite = Arc::new(Suite::read(&root)?);
    let verbose = arguments.nocapture;
    let cases = suite.cases.iter().enumerate().map(|(at, case)| {
        let suite = Arc::clone(&suite);
        trial(&case.name, move || run(&suite, &suite.cases[at], verbose))
    });
    let others = [
        trial("every_function_is_tested", coverage::check),
        trial("refusals_name_the_construct", sources::refusals),
        trial("dynamic_parallelism_is_named", sources::dynamic_parallelism),
        trial("unfitting_asm_operands_are_refused", sources::asm_operands),
        trial("nvidia_only_kernels_name_their_cause", sources::nvidia_only),
        trial("hints_about_the_next_launch_suit_every_device", sources::dependent_launch),
        trial("host_code_is_ignored", sources::host_code),
        trial("programs_may_define_library_names", sources::own_names),
    ];
    libtest_mimic::run(&arguments, cases.chain(others).collect()).exit()
}

fn trial(name: &str, test: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || Ok(test()?))
}

fn run(suite: &Suite, case: &Case, verbose: bool) -> Result<()> {
    let file = format!("cases/{}.cu", case.name);
    let bytes = complete(common::compile(&suite.root, file, case.options.clone())?)?.to_bytes();
    if let Some(folder) = env::var_os("GPUKERNEL_ARTIFACTS") {
        std::fs::write(Path::new(&folder).join(format!("{}.gpk", case.name)), &bytes)?;
    }
    let outcome = suite.run(case, &bytes, &Device::open_default()?)?;
    if verbose {
        print!("\n{}", outcome.distances);
    }
    match outcome.failures.as_str() {
        "" => Ok(()),
        failures => Err(failures.into()),
    }
}

/// The artifact, if no kernel was refused.
fn complete(artifact: Artifact) -> Result<Artifact> {
    let reasons: Vec<_> = artifact.refused.iter().map(|it| it.reason.to_string()).collect();
    match reasons.as_slice() {
        [] => Ok(artifact),
        _ => Err(reasons.join("\n").into()),
    }
}
