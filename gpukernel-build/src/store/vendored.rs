//! Artifacts kept in a package, so that its users need neither the tool nor clang.
//!
//! Each request has `NAME.gpk`, the artifact, and `NAME.json`, the record of what it was made from.
//! The name and the record are part of the artifact format. Neither depends on where the package
//! is, on its line ends or on its `Cargo.toml`, which `cargo package` rewrites.

use std::io;
use std::path::{Path, PathBuf};

use gpukernel_abi::{Artifact, FORMAT_VERSION, format_version};
use serde::{Deserialize, Serialize};

use super::error::Error;
use super::inputs::{Inputs, digest};
use crate::paths::{normalise, portable, relative, relative_if_inside};
use crate::{Options, Request, Response, Selection, Source};

/// The folder beside `Cargo.toml`.
pub const FOLDER: &str = "gpukernel-vendor";
const HASH_DIGITS: usize = 16;

#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    /// The digest of the artifact that this record belongs to.
    artifact: String,
    #[serde(flatten)]
    inputs: Inputs,
}

/// The paths of a request's artifact and of its record.
pub fn paths(request: &Request) -> [PathBuf; 2] {
    let name = name(request);
    ["gpk", "json"].map(|kind| request.root.join(FOLDER).join(format!("{name}.{kind}")))
}

/// Whether a file is named as [`paths`] names them.
pub fn is_ours(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.strip_suffix(".gpk").or(name.strip_suffix(".json"));
    stem.and_then(|stem| stem.rsplit_once('-')).is_some_and(|(_, hash)| hash.len() == HASH_DIGITS)
}

/// The vendored response, if the package has one for this request. Checked code is never vendored.
pub fn load(request: &Request) -> Result<Option<Response>, Error> {
    let [artifact_path, record_path] = paths(request);
    if request.options.checked || !record_path.exists() {
        return Ok(None);
    }
    let root = &request.root;
    let read = |path: &Path| std::fs::read(path).map_err(|error| unusable(path, error));
    let mut record: Record = serde_json::from_slice(&read(&record_path)?)
        .map_err(|error| unusable(&record_path, error))?;
    let bytes = read(&artifact_path)?;
    let artifact = Artifact::from_bytes(&bytes).map_err(|error| unusable(&artifact_path, error))?;
    if format_version(&bytes) != Ok(record.format) || record.artifact != digest(&bytes) {
        return Err(unusable(&record_path, "it describes another artifact"));
    }

    // A file from elsewhere in the workspace is not published with the package.
    let inputs = &mut record.inputs;
    let applies = |path: &PathBuf| !path.starts_with("..") || root.join(path).exists();
    inputs.files.retain(|path, _| applies(path));
    let shadow = || Some((inputs.appeared(root)?, "is new, and an `#include` finds it"));
    if let Some((file, change)) = inputs.changed(root).or_else(shadow) {
        return Err(Error::Stale {
            root: root.clone(),
            artifact: portable(&relative(root, &artifact_path)),
            file: portable(file),
            change,
        });
    }
    let sources = inputs.files.keys().map(|path| root.join(path));
    Ok(Some(Response {
        artifact: Some(artifact),
        diagnostics: Vec::new(),
        inputs: sources.chain([artifact_path, record_path]).collect(),
        absent: Vec::new(),
    }))
}

/// The contents of the two files of [`paths`]. Of the files that were `read`, only those under
/// `workspace` are recorded: the others have no place relative to the package.
pub fn contents(
    request: &Request,
    artifact: &Artifact,
    read: &[PathBuf],
    workspace: &Path,
) -> io::Result<[Vec<u8>; 2]> {
    let Inputs { files, absent } = Inputs::record(request, read)?;
    let within = |folder: &Path, path: &Path| {
        let inside = normalise(path).starts_with(folder);
        inside.then(|| PathBuf::from(portable(&relative(&request.root, path))))
    };
    let place = |path: &Path| within(&request.root, path).or_else(|| within(workspace, path));
    let artifact = artifact.to_bytes();
    let record = Record {
        format: FORMAT_VERSION,
        artifact: digest(&artifact),
        inputs: Inputs {
            files: files
                .into_iter()
                .filter_map(|(path, digest)| Some((place(&path)?, digest)))
                .collect(),
            absent: absent.iter().filter_map(|path| within(&request.root, path)).collect(),
        },
    };
    let record = serde_json::to_string_pretty(&record)? + "\n";
    Ok([artifact, record.into_bytes()])
}

/// The source's stem, for people, and a hash of the request. The hash is over a list of settings,
/// so that a setting added in a later release leaves the names of older artifacts as they are.
fn name(request: &Request) -> String {
    let path = |path: &Path| portable(&relative_if_inside(&request.root, path));
    let (stem, source) = match &request.source {
        Source::File(file) => (file.file_stem(), ("source", path(file))),
        Source::Code(code) => (None, ("code", code.replace("\r\n", "\n"))),
    };
    let mut settings = vec![source];
    match &request.selection {
        Selection::All => {}
        Selection::AllAnd(names) => settings.push(("instances", names.join("\n"))),
        Selection::Matching(globs) => settings.push(("only", globs.join("\n"))),
        Selection::Named(name) => settings.push(("name", name.clone())),
    }
    let Options { defines, include, std, arch, fast_math, checked: _ } = &request.options;
    settings.extend(defines.iter().map(|define| ("define", define.clone())));
    settings.extend(include.iter().map(|folder| ("include", path(folder))));
    settings.extend(std.clone().map(|std| ("std", std)));
    settings.extend(arch.clone().map(|arch| ("arch", arch)));
    settings.extend(fast_math.then(|| ("fast_math", String::new())));

    let mut hasher = blake3::Hasher::new();
    for (key, value) in settings {
        hasher.update(format!("{key} {} {value}", value.len()).as_bytes());
    }
    let stem = stem.map_or("code".into(), |stem| stem.to_string_lossy());
    let stem = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    format!("{stem}-{}", &hasher.finalize().to_hex()[..HASH_DIGITS])
}

fn unusable(path: &Path, cause: impl ToString) -> Error {
    Error::Vendored { path: path.to_owned(), cause: cause.to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request(root: &str, source: &str) -> Request {
        Request {
            root: root.into(),
            source: Source::File(source.into()),
            selection: Selection::All,
            options: Options::default(),
        }
    }

    #[test]
    fn names_follow_the_settings_and_not_the_checkout() {
        let plain = name(&request("/a", "k/x.cu"));
        assert_eq!(plain, name(&request("/b/c", "./k/x.cu")));
        assert_eq!(plain, name(&request("/b", "/b/k/x.cu")));
        assert_ne!(plain, name(&request("/a", "j/x.cu")));
        let mut defined = request("/a", "k/x.cu");
        defined.options.defines.push("N=1".into());
        assert_ne!(plain, name(&defined));
    }
}
