//! Artifacts kept in a package, so that its users need neither the tool nor clang.
//!
//! Each request has `NAME.gpk`, the artifact, and `NAME.json`, the record of what it was made from.
//! The name and the record are part of the artifact format. Neither depends on where the package
//! is, on its line ends, on its variables' values or on its `Cargo.toml`, which `cargo package`
//! rewrites.
//!
//! The files behind a `${VAR}` are recorded under its [`Link`]. A build script may write other ones
//! for other features, so a request can have several *variants*, which are tried in order.

use std::io;
use std::path::{Path, PathBuf};

use gpukernel_abi::{Artifact, FORMAT_VERSION, format_version};
use serde::{Deserialize, Serialize};

use super::error::Error;
use super::inputs::{Inputs, digest};
use super::recording;
use crate::paths::{normalise, portable, relative, relative_if_inside};
use crate::written::has_variable;
use crate::{Link, Options, Request, Response, Selection, Source, Written};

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

/// The paths of a variant's artifact and of its record.
pub fn paths(Written { request, .. }: &Written, variant: usize) -> [PathBuf; 2] {
    let name = name(request, variant);
    ["gpk", "json"].map(|kind| request.root.join(FOLDER).join(format!("{name}.{kind}")))
}

/// Whether a file is named as [`paths`] names them.
pub fn is_ours(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.strip_suffix(".gpk").or(name.strip_suffix(".json"));
    stem.and_then(|stem| stem.rsplit_once('-')).is_some_and(|(_, hash)| hash.len() == HASH_DIGITS)
}

/// The vendored response, if the package has one for this request. Checked code is never vendored.
pub fn load(written: &Written) -> Result<Option<Response>, Error> {
    let variants = (0..).map(|variant| paths(written, variant));
    let mut outcome = Ok(None);
    for files in variants.take_while(|[_, it]| !written.request.options.checked && it.exists()) {
        outcome = load_variant(written, files).map(Some);
        if !matches!(outcome, Err(Error::Differs { .. })) {
            break;
        }
    }
    // A build that is recorded is to replace whatever is wrong.
    outcome.or_else(|error| recording::folder().map(|_| None).ok_or(error))
}

fn load_variant(written: &Written, files: [PathBuf; 2]) -> Result<Response, Error> {
    let ([artifact_path, record_path], root) = (&files, &written.request.root);
    let read = |path: &Path| std::fs::read(path).map_err(|error| unusable(path, error));
    let record: Record = serde_json::from_slice(&read(record_path)?)
        .map_err(|error| unusable(record_path, error))?;
    let bytes = read(artifact_path)?;
    let artifact = Artifact::from_bytes(&bytes).map_err(|error| unusable(artifact_path, error))?;
    if format_version(&bytes) != Ok(record.format) || record.artifact != digest(&bytes) {
        return Err(unusable(record_path, "it describes another artifact"));
    }

    let name = || portable(&relative(root, artifact_path));
    let mut own = record.inputs;
    let linked = take_linked(written, &mut own, name)?;
    if let Some((file, change)) = linked.difference(root) {
        return Err(Error::Differs { artifact: name(), file: file.to_owned(), change });
    }
    // A file from elsewhere in the workspace is not published with the package.
    own.files.retain(|path, _| !path.starts_with("..") || root.join(path).exists());
    if let Some((file, change)) = own.difference(root) {
        let (root, file) = (root.clone(), portable(file));
        return Err(Error::Stale { root, artifact: name(), file, change });
    }
    let sources = own.files.keys().chain(linked.files.keys()).map(|path| root.join(path));
    Ok(Response {
        artifact: Some(artifact),
        diagnostics: Vec::new(),
        inputs: sources.chain(files).collect(),
        absent: Vec::new(),
    })
}

/// Removes what is recorded under links, and gives it with this machine's paths.
fn take_linked(
    written: &Written,
    inputs: &mut Inputs,
    artifact: impl Fn() -> String,
) -> Result<Inputs, Error> {
    let (root, mut linked) = (&written.request.root, Inputs::default());
    let source = match written.linked().source {
        Source::File(file) => Some(file).filter(|file| !inputs.files.contains_key(file)),
        Source::Code(_) => None,
    };
    for Link { name, folder, is_place } in written.links() {
        let behind = inputs.take_under(name.as_ref());
        let folder = match folder {
            // A folder that only the author has, like the rest of the workspace.
            None if is_place => continue,
            Some(it) if is_place && !it.exists() && !normalise(&it).starts_with(root) => continue,
            None => return Err(written.resolve().expect_err("a variable is not set").into()),
            Some(folder) => folder,
        };
        if let Some(other) = source.as_ref().and_then(|file| file.strip_prefix(&name).ok()) {
            let (file, change) = (folder.join(other), "is another file");
            return Err(Error::Differs { artifact: artifact(), file, change });
        }
        linked.add_under(&folder, behind);
    }
    Ok(linked)
}

/// The contents of the two files of [`paths`]. `artifact` answers [`Written::linked`], whose links
/// are in place. Of the files that were `read`, only those behind a link or under `workspace` are
/// recorded: the others have no place relative to the package.
pub fn contents(
    written: &Written,
    artifact: &Artifact,
    read: &[PathBuf],
    workspace: &Path,
) -> io::Result<[Vec<u8>; 2]> {
    let (request, links) = (&written.linked(), written.links());
    let Inputs { files, absent } = Inputs::record(request, read)?;
    let within = |folder: &Path, path: &Path| {
        // A `..` that follows a link does not undo it.
        let own = path.strip_prefix(&request.root).ok();
        let way = match own.filter(|own| links.iter().any(|link| own.starts_with(&link.name))) {
            Some(linked) => linked.components().collect(),
            None if normalise(path).starts_with(folder) => relative(&request.root, path),
            None => return None,
        };
        Some(PathBuf::from(portable(&way)))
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
fn name(request: &Request, variant: usize) -> String {
    let path = |path: &Path| {
        let own = path.strip_prefix(&request.root).unwrap_or(path);
        portable(&if has_variable(own) {
            own.into()
        } else {
            relative_if_inside(&request.root, path)
        })
    };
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
    settings.extend((variant > 0).then(|| ("variant", variant.to_string())));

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
        let name = |request: &Request| name(request, 0);
        let plain = name(&request("/a", "k/x.cu"));
        assert_eq!(plain, name(&request("/b/c", "./k/x.cu")));
        assert_eq!(plain, name(&request("/b", "/b/k/x.cu")));
        assert_ne!(plain, name(&request("/a", "j/x.cu")));
        assert_ne!(plain, name(&request("/a", "${A}/../k/x.cu")));
        let mut defined = request("/a", "k/x.cu");
        defined.options.defines.push("N=1".into());
        assert_ne!(plain, name(&defined));
    }
}
