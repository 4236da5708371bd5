//! Counts the kernels in what `scripts/crates` left: a log for each file, and an artifact unless it failed.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use gpukernel_abi::{Artifact, Kernel, Target};

use crate::Result;

#[derive(Default)]
struct Counts {
    files: usize,
    /// Files of which every kernel translates for every device.
    whole: usize,
    kernels: usize,
    everywhere: usize,
}

/// Prints a line for each file that falls short and one for each code base, and counts the former.
pub fn count(logs: &[(String, std::path::PathBuf)]) -> Result<usize> {
    let mut totals = BTreeMap::<&str, Counts>::new();
    for (name, log) in logs {
        let (code_base, _) = name.split_once('/').ok_or("a log lies outside any code base")?;
        let total = totals.entry(code_base).or_default();
        total.files += 1;
        let Some((everywhere, kernels)) = kernels(log)? else {
            println!("{}: FAILED", log.display());
            continue;
        };
        total.kernels += kernels;
        total.everywhere += everywhere;
        if everywhere == kernels {
            total.whole += 1;
        } else {
            println!("{}: FAILED for {} of {kernels} kernels", log.display(), kernels - everywhere);
        }
    }
    for (name, Counts { files, whole, kernels, everywhere }) in &totals {
        println!("{name}: {whole} of {files} files, {everywhere} of {kernels} kernels");
    }
    Ok(totals.values().map(|total| total.files - total.whole).sum())
}

/// How many of a file's kernels run everywhere, and how many it has.
fn kernels(log: &Path) -> Result<Option<(usize, usize)>> {
    let Ok(bytes) = fs::read(log.with_extension("gpk")) else {
        // An earlier message might tell of host code that was left out, and that instantiates kernels.
        let log = fs::read_to_string(log)?;
        let is_empty = log.lines().next().is_some_and(|first| first.ends_with("has no kernel"));
        return Ok(is_empty.then_some((0, 0)));
    };
    let Artifact { kernels, refused, .. } = Artifact::from_bytes(&bytes)?;
    let everywhere = kernels.iter().filter(|kernel| runs_everywhere(kernel)).count();
    Ok(Some((everywhere, kernels.len() + refused.len())))
}

/// A kernel without a wave program runs as `portable` on the GPUs that have waves.
fn runs_everywhere(kernel: &Kernel) -> bool {
    let has = |target| kernel.programs.iter().any(|program| program.target == target);
    kernel.nvidia_only.is_none()
        && [Target::Nvidia, Target::Portable, Target::Cpu].into_iter().all(has)
}
