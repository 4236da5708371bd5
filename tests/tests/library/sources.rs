//! What the compiler makes of the files in `library/sources`, none of which is launched.

use gpukernel_abi::{Artifact, Diagnostic};
use gpukernel_build::Options;
use gpukernel_tests::library::Result;

use crate::{ROOT, common, complete};

fn compile(name: &str, std: &str) -> Result<Artifact> {
    let options = Options { std: Some(std.to_owned()), ..Options::default() };
    Ok(common::compile(ROOT, format!("sources/{name}.cu"), options)?)
}

/// Each line of the source that holds `mark` must have one of `reasons`, with the words after it.
fn check_marks(name: &str, mark: &str, reasons: &[&Diagnostic]) -> Result<()> {
    let source = std::fs::read_to_string(format!("{ROOT}/sources/{name}.cu"))?;
    let lines = source.lines().zip(1..);
    let wanted = lines.filter_map(|(text, line)| Some((line, text.split_once(mark)?.1)));
    let wanted: Vec<_> = wanted.collect();
    let wrong = wanted.iter().filter_map(|&(line, words)| {
        let is_here = |it: &&&Diagnostic| it.location.as_ref().is_some_and(|at| at.line == line);
        let said = reasons.iter().find(is_here).map_or("nothing", |reason| &reason.message);
        (!said.contains(words)).then(|| format!("line {line} wants {words:?}, and has: {said}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert_eq!(reasons.len(), wanted.len());
    Ok(())
}

fn check_refusals(name: &str) -> Result<()> {
    let artifact = compile(name, "c++17")?;
    let reasons: Vec<_> = artifact.refused.iter().map(|it| &it.reason).collect();
    check_marks(name, "// refused: ", &reasons)?;
    assert_eq!(artifact.kernels.len(), 1);
    Ok(())
}

pub fn refusals() -> Result<()> {
    check_refusals("refused")
}

pub fn asm_operands() -> Result<()> {
    check_refusals("asm_operands")
}

pub fn dynamic_parallelism() -> Result<()> {
    check_refusals("nested_launch")
}

pub fn nvidia_only() -> Result<()> {
    let kernels = complete(compile("nvidia_only", "c++17")?)?.kernels;
    let reasons: Vec<_> = kernels.iter().flat_map(|kernel| &kernel.nvidia_only).collect();
    check_marks("nvidia_only", "// nvidia: ", &reasons)
}

pub fn dependent_launch() -> Result<()> {
    let options = Options { arch: Some("sm_90".to_owned()), ..Options::default() };
    let artifact = complete(common::compile(ROOT, "sources/dependent_launch.cu", options)?)?;
    assert!(artifact.kernels.len() == 1 && artifact.kernels[0].nvidia_only.is_none());
    Ok(())
}

pub fn host_code() -> Result<()> {
    for std in ["c++11", "c++17", "c++20"] {
        assert_eq!(complete(compile("host_code", std)?)?.kernels.len(), 1);
    }
    Ok(())
}

pub fn own_names() -> Result<()> {
    assert_eq!(complete(compile("own_names", "c++17")?)?.kernels.len(), 1);
    Ok(())
}
