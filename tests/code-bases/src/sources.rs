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

/// candle links this into a host library, as it does the files in its folders. `scripts/crates` translates them.
const LEFT_OUT: &str = "mmvq_gguf.cu";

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
            if path == Path::new(LEFT_OUT) {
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
