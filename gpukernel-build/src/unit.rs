//! Which declarations are of one *unit*, and so share their variables and function addresses.

use std::path::{Path, PathBuf};

use crate::paths::{normalise, portable, relative};
use crate::request::{Request, Source};

impl Request {
    /// Equal for the declarations of one unit. It is that of a package, given by name and version,
    /// a source, its defines and its include folders. `read` is the response's inputs.
    ///
    /// The other options choose how code is made, and not which variables there are.
    pub fn unit(&self, package: [&str; 2], read: &[PathBuf]) -> [u8; 32] {
        let text = match &self.source {
            // Two packages from different places may have one name and version.
            Source::File(file) => std::fs::read(self.root.join(file)).unwrap_or_default(),
            Source::Code(_) => Vec::new(),
        };
        let key = (
            package,
            self.place(),
            self.macros(),
            self.used_folders(read),
            blake3::hash(&text).to_string(),
        );
        blake3::hash(&postcard::to_stdvec(&key).expect("every sequence has a known length")).into()
    }

    /// Whether two requests of one package are of one unit, unless their include folders part them.
    pub fn has_source_of(&self, other: &Self) -> bool {
        (self.source == other.source || self.place() == other.place())
            && self.macros() == other.macros()
    }

    /// The source, however its path is spelt. A link to a file is a source of its own, because an
    /// `#include` looks beside the link.
    fn place(&self) -> Source {
        let Source::File(file) = &self.source else {
            return self.source.clone();
        };
        let file = self.root.join(file);
        let folder = relative(&real(&self.root), &real(file.parent().unwrap_or(&file)));
        Source::File(portable(&folder.join(file.file_name().unwrap_or_default())).into())
    }

    /// Each macro and its body. Only the order of one macro's definitions matters.
    fn macros(&self) -> Vec<(&str, &str)> {
        let defines = self.options.defines.iter();
        let mut macros: Vec<_> =
            defines.map(|it| it.split_once('=').unwrap_or((it, "1"))).collect();
        macros.sort_by_key(|&(name, _)| name);
        macros
    }

    /// The include folders, less those of the package that no header came from. Headers from
    /// elsewhere are not recorded when vendored, so their folders always count.
    fn used_folders(&self, read: &[PathBuf]) -> Vec<String> {
        let root = normalise(&self.root);
        let own_folder = match &self.source {
            Source::File(file) => root.join(file).parent().map(normalise),
            Source::Code(_) => Some(root.clone()),
        };
        let read: Vec<_> = read.iter().map(|file| normalise(file)).collect();
        let is_used = |folder: &PathBuf| {
            !folder.starts_with(&root) || read.iter().any(|file| file.starts_with(folder))
        };
        let folders = self.options.include.iter().map(|folder| normalise(&root.join(folder)));
        (folders.filter(|folder| Some(folder) != own_folder.as_ref()).filter(is_used))
            .map(|folder| portable(&relative(&root, &folder)))
            .collect()
    }
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| normalise(path))
}
