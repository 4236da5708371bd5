//! The sources of each code base, and their translation.

use std::path::{Path, PathBuf};

use gpukernel_abi::Artifact;
use gpukernel_build::store::{Builder, Tool};
use gpukernel_build::{Options, Request, Selection, Siblings, Source};
use walkdir::WalkDir;

use crate::Result;

struct CodeBase {
    name: &'static str,
    folder: &'static str,
    /// How many levels of folders hold its sources.
    depth: usize,
    include: &'static str,
}

const CODE_BASES: [CodeBase; 3] = [
    CodeBase { name: "candle", folder: env!("CANDLE_KERNELS"), depth: 1, include: "." },
    CodeBase { name: "dfdx", folder: env!("DFDX_KERNELS"), depth: 2, include: "utilities" },
    CodeBase {
        name: "cub",
        folder: concat!(env!("CARGO_MANIFEST_DIR"), "/kernels"),
        depth: 1,
        include: ".",
    },
];

/// candle's sources that no test translates. It links these into a host library, and launches the
/// kernels of the others by name. `docs/code-bases.md` says what becomes of each.
const LEFT_OUT: [&str; 16] = [
    "mmq_gguf/mmq_instance_q2_k.cu",
    "mmq_gguf/mmq_instance_q3_k.cu",
    "mmq_gguf/mmq_instance_q4_0.cu",
    "mmq_gguf/mmq_instance_q4_1.cu",
    "mmq_gguf/mmq_instance_q4_k.cu",
    "mmq_gguf/mmq_instance_q5_0.cu",
    "mmq_gguf/mmq_instance_q5_1.cu",
    "mmq_gguf/mmq_instance_q5_k.cu",
    "mmq_gguf/mmq_instance_q6_k.cu",
    "mmq_gguf/mmq_instance_q8_0.cu",
    "mmq_gguf/mmq_quantize.cu",
    "mmvq_gguf.cu",
    "moe/moe_align.cu",
    "moe/moe_gguf.cu",
    "moe/moe_wmma.cu",
    "moe/moe_wmma_gguf.cu",
];

/// Each source's name, such as `candle/affine`, and its request.
pub fn all() -> Result<Vec<(String, Request)>> {
    let mut sources = Vec::new();
    for base in &CODE_BASES {
        let walk = WalkDir::new(base.folder).max_depth(base.depth);
        for entry in walk.sort_by_file_name() {
            let entry = entry?;
            let file_name = entry.file_name().to_string_lossy();
            let Some(stem) = file_name.strip_suffix(".cu") else {
                continue;
            };
            let path = entry.path().strip_prefix(base.folder)?;
            if LEFT_OUT.iter().any(|it| path == Path::new(it)) {
                continue;
            }
            let request = Request {
                root: base.folder.into(),
                source: Source::File(path.into()),
                selection: Selection::All,
                options: Options { include: vec![base.include.into()], ..Options::default() },
            };
            sources.push((format!("{}/{stem}", base.name), request));
        }
    }
    Ok(sources)
}

pub fn artifact_path(folder: &Path, source: &str) -> PathBuf {
    folder.join(format!("{source}.gpk"))
}

/// Translates through the macro's cache. Every kernel must translate for every device.
pub fn translate(request: &Request) -> Result<Artifact> {
    let tool = Tool::at(env!("GPUKERNEL_TOOL").as_ref())?;
    let (mut builder, siblings) = (Builder::default(), Siblings::default());
    let known = builder.find(request, &siblings, &tool);
    let response = known.map_or_else(|| builder.compile(request, &siblings, &tool), Ok)?.response;
    let complaints: Vec<_> = match &response.artifact {
        None => response.diagnostics.iter().collect(),
        Some(artifact) => (artifact.refused.iter().map(|refusal| &refusal.reason))
            .chain(artifact.kernels.iter().flat_map(|it| &it.nvidia_only))
            .collect(),
    };
    let complaints: Vec<_> = complaints.iter().map(ToString::to_string).collect();
    let artifact = response.artifact.filter(|_| complaints.is_empty());
    Ok(artifact.ok_or(complaints.join("\n"))?)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn each_file_of_candle_is_covered_or_named_as_left_out() {
        let root = Path::new(env!("CANDLE_KERNELS"));
        let files = WalkDir::new(root).into_iter().map(|entry| entry.unwrap().into_path());
        let files = BTreeSet::from_iter(files.filter(|it| it.extension() == Some("cu".as_ref())));
        let covered = all().unwrap().into_iter().filter_map(|(_, request)| match request.source {
            Source::File(path) if request.root == root => Some(root.join(path)),
            _ => None,
        });
        let covered = Vec::from_iter(covered);
        let claim = format!("{} of its {} `.cu` files", covered.len(), files.len());
        let known = covered.into_iter().chain(LEFT_OUT.map(|name| root.join(name)));
        assert_eq!(files, BTreeSet::from_iter(known));
        let docs =
            [include_str!("../../../README.md"), include_str!("../../../docs/code-bases.md")];
        for text in docs.map(|text| Vec::from_iter(text.split_whitespace()).join(" ")) {
            assert!(text.contains(&claim), "the docs should say {claim:?}");
        }
    }
}
