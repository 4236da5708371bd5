//! `${VAR}` in paths.
//!
//! A variable's value differs between machines, and what is vendored must not. So there, the folder
//! that a variable leads to goes by a *link*: a name in the package's root that is made of the path
//! as it is written, such as `${OUT_DIR}`.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::request::{Request, Selection, Source};

/// Cargo's name for the package's root, which is known everywhere.
const ROOT_VARIABLE: &str = "CARGO_MANIFEST_DIR";

/// A request whose paths are as its declaration writes them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Written {
    pub request: Request,
    /// Those of its variables that are set.
    values: BTreeMap<String, String>,
}

/// A path names a variable that is not set. The command meets this whenever a build script is to
/// provide the value, and leaves that declaration to the macro.
#[derive(Debug, thiserror::Error)]
#[error(
    "the environment variable `{name}` is not set; a build script sets it by printing \
     `cargo::rustc-env={name}=...`"
)]
pub struct UnsetVariable {
    pub name: String,
}

/// Stands for the start of a path, up to its last variable.
pub struct Link {
    pub name: String,
    /// Absent if a variable is not set.
    pub folder: Option<PathBuf>,
    /// Whether the path starts with a variable, which then says where files are. Any other
    /// variable chooses among files.
    pub is_place: bool,
}

impl From<Request> for Written {
    fn from(request: Request) -> Self {
        Self { request, values: BTreeMap::new() }
    }
}

impl Written {
    /// Reads each variable of the request's paths from `env`.
    pub fn new(request: &Request, env: impl Fn(&str) -> Option<String>) -> Self {
        let mut values = BTreeMap::new();
        let request = map_paths(request, |path, _| {
            expand(path, |name| match name {
                ROOT_VARIABLE => request.root.to_str().map(str::to_owned),
                _ => {
                    values.extend(env(name).map(|value| (name.to_owned(), value)));
                    None
                }
            })
        });
        Self { request, values }
    }

    #[must_use]
    pub fn with_selection(&self, selection: Selection) -> Self {
        Self { request: self.request.with_selection(selection), values: self.values.clone() }
    }

    pub fn value(&self, variable: &str) -> Option<String> {
        self.values.get(variable).cloned()
    }

    /// The request on this machine. A variable that is not set stays as it is written.
    pub fn expanded(&self) -> Request {
        map_paths(&self.request, |path, _| expand(path, |name| self.value(name)))
    }

    /// The request on this machine.
    pub fn resolve(&self) -> Result<Request, UnsetVariable> {
        match paths(&self.request).find_map(|(path, _)| self.unset_in(path)) {
            Some(name) => Err(UnsetVariable { name }),
            None => Ok(self.expanded()),
        }
    }

    pub fn links(&self) -> Vec<Link> {
        let split = paths(&self.request).filter_map(|(path, is_file)| self.split(path, is_file));
        split.map(|(link, _)| link).collect()
    }

    /// The request that reaches the same files through its links.
    pub fn linked(&self) -> Request {
        map_paths(&self.request, |path, is_file| match self.split(path, is_file) {
            Some((link, rest)) => Path::new(&link.name).join(rest).components().collect(),
            None => path.to_owned(),
        })
    }

    /// The link of a path that has a variable, and the way on from there.
    fn split(&self, path: &Path, is_file: bool) -> Option<(Link, PathBuf)> {
        let root = &self.request.root;
        let parts: Vec<_> = path.strip_prefix(root).unwrap_or(path).components().collect();
        let is_variable = |part: &Component| has_variable(part.as_ref());
        let (start, rest) = parts.split_at(parts.iter().rposition(is_variable)? + 1);
        let words: Vec<_> = start.iter().map(|it| it.as_os_str().to_string_lossy()).collect();
        let (start, mut rest) = (PathBuf::from_iter(start), PathBuf::from_iter(rest));
        let mut folder = match self.unset_in(&start) {
            Some(_) => None,
            None => {
                // As it is written, since a value that is absolute may follow the root.
                let written = path.ancestors().nth(rest.components().count())?;
                Some(root.join(expand(written, |name| self.value(name))))
            }
        };
        // A file needs its neighbours, and its extension.
        if let Some(file) = folder.as_mut().filter(|_| is_file && rest.as_os_str().is_empty()) {
            rest = file.file_name().unwrap_or_default().into();
            file.pop();
        }
        let is_place = words.len() == 1 && path.to_string_lossy().starts_with("${");
        Some((Link { name: words.join("-").replace(['/', '\\'], ""), folder, is_place }, rest))
    }

    fn unset_in(&self, path: &Path) -> Option<String> {
        let mut unset = None;
        expand(path, |name| {
            if !self.values.contains_key(name) {
                unset.get_or_insert_with(|| name.to_owned());
            }
            None
        });
        unset
    }
}

pub(crate) fn has_variable(path: &Path) -> bool {
    path.to_string_lossy().split_once("${").is_some_and(|(_, rest)| rest.contains('}'))
}

/// The source and the include folders, each with whether it is the source.
fn paths(request: &Request) -> impl Iterator<Item = (&Path, bool)> {
    let source = match &request.source {
        Source::File(file) => Some((file.as_path(), true)),
        Source::Code(_) => None,
    };
    source.into_iter().chain(request.options.include.iter().map(|it| (it.as_path(), false)))
}

fn map_paths(request: &Request, mut map: impl FnMut(&Path, bool) -> PathBuf) -> Request {
    let mut request = request.clone();
    if let Source::File(file) = &mut request.source {
        *file = map(file, true);
    }
    for folder in &mut request.options.include {
        *folder = map(folder, false);
    }
    request
}

/// Replaces each variable that has a value.
fn expand(path: &Path, mut value: impl FnMut(&str) -> Option<String>) -> PathBuf {
    let text = path.to_string_lossy();
    let (mut done, mut rest) = (String::new(), &*text);
    while let Some((before, after)) = rest.split_once("${")
        && let Some((name, after)) = after.split_once('}')
    {
        done += before;
        done += &value(name).unwrap_or_else(|| format!("${{{name}}}"));
        rest = after;
    }
    (done + rest).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_covers_a_path_up_to_its_last_variable() {
        for (source, linked, folder, is_place) in [
            ("${DIR}/k/a.cu", "${DIR}/k/a.cu", "/out", true),
            ("${DIR}/../a.cu", "${DIR}/../a.cu", "/out", true),
            ("${FILE}", "${FILE}/b.cl", "/out", true),
            ("${DIR}/${KIND}/a.cu", "${DIR}-${KIND}/a.cu", "/out/wide", false),
            ("k/a_${KIND}.cu", "k-a_${KIND}.cu/a_wide.cu", "/root/k", false),
            ("${CARGO_MANIFEST_DIR}/${KIND}/a.cu", "${KIND}/a.cu", "/root/wide", false),
        ] {
            let request = Request {
                root: "/root".into(),
                source: Source::File(source.into()),
                selection: Selection::All,
                options: crate::Options::default(),
            };
            let values = BTreeMap::from([("DIR", "/out"), ("FILE", "/out/b.cl"), ("KIND", "wide")]);
            let written = Written::new(&request, |name| Some(values[name].to_owned()));
            assert_eq!(written.linked().source, Source::File(linked.into()));
            let link = written.links().remove(0);
            assert_eq!((link.folder, link.is_place), (Some(folder.into()), is_place), "{source}");
        }
    }
}
