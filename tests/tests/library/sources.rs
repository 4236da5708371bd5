//! What the compiler makes of the files in `library/sources`, none of which is launched.

use gpukernel_abi::Artifact;
use gpukernel_build::Options;
use gpukernel_tests::library::Result;

use crate::{ROOT, common, complete};

fn compile(name: &str, std: &str) -> Result<Artifact> {
    let options = Options { std: Some(std.to_owned()), ..Options::default() };
    Ok(common::compile(ROOT, format!("sources/{name}.cu"), options)?)
}

pub fn refusals() -> Result<()> {
    let artifact = compile("refused", "c++17")?;
    assert_eq!(artifact.kernels.len(), 1);
    let source = std::fs::read_to_string(format!("{ROOT}/sources/refused.cu"))?;
    let lines = source.lines().zip(1..);
    let wanted = lines.filter_map(|(text, line)| Some((line, text.split_once("// refused: ")?.1)));
    let wanted: Vec<_> = wanted.collect();
    assert_eq!(artifact.refused.len(), wanted.len());
    let places: Vec<_> = artifact
        .refused
        .iter()
        .flat_map(|it| &it.reason.location)
        .map(|at| at.to_string())
        .collect();
    for (line, words) in wanted {
        let mut reasons = artifact.refused.iter().map(|it| &it.reason);
        let reason = reasons.find(|it| it.location.as_ref().is_some_and(|at| at.line == line));
        let reason = reason.ok_or_else(|| format!("line {line} is not among {places:?}"))?;
        assert!(reason.message.contains(words), "{reason}");
    }
    Ok(())
}

pub fn dynamic_parallelism() -> Result<()> {
    let error = compile("nested_launch", "c++17").err();
    let error = error.ok_or("the launch was accepted")?.to_string();
    assert!(error.contains("nested_launch.cu:3: dynamic parallelism"), "{error}");
    Ok(())
}

pub fn clocks() -> Result<()> {
    let kernels = complete(compile("clocks", "c++17")?)?.kernels;
    assert_eq!(kernels.len(), 2);
    assert!(kernels.iter().all(|kernel| kernel.nvidia_only.is_some()));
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
