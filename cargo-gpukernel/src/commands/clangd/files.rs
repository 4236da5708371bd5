//! A package's CUDA files, and the options that each is read with.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use cargo_metadata::{Metadata, Package};
use gpukernel_build::paths::normalise;
use gpukernel_build::{Options, Source, includes};
use walkdir::{DirEntry, WalkDir};

use super::requests::Requests;
use crate::shell::Shell;
use crate::workspace;

pub const EXTENSIONS: &[&str] = &["cu", "cuh"];
/// The compiler takes any other source for CUDA.
const OTHER_LANGUAGES: &[&str] = &["cl", "ll", "bc"];
const HOST_SOURCES: &[&str] = &["c", "cc", "cpp", "cxx", "c++", "C", "m", "mm"];
/// A header that those may share is left to the user's own set-up, unless it has one of these.
const CUDA_WORDS: &[&str] =
    &["__device__", "__global__", "__host__", "__shared__", "__constant__", "threadIdx", "<cuda"];

pub struct Files {
    /// Those of a declaration that sets none.
    pub defaults: Options,
    /// Only files of the workspace, since no `.clangd` of ours reaches another, and none of cargo's.
    pub options: BTreeMap<PathBuf, Options>,
}

impl Files {
    /// A file is read as its first declaration has it, and a header as the first file that includes it.
    pub fn of(metadata: &Metadata, package: &Package, shell: &Shell) -> anyhow::Result<Self> {
        let root = workspace::root(package);
        let Requests { defaults, declared } = Requests::of(package, shell)?;
        let sources = declared.into_iter().filter_map(|request| match request.source {
            Source::File(file) if !has_extension(&file, OTHER_LANGUAGES) => {
                Some((normalise(&root.join(file)), request.options))
            }
            _ => None,
        });
        let own = own_files(root);
        let undeclared = own.iter().filter(|file| has_cuda_extension(file));
        let undeclared = undeclared.map(|file| (file.clone(), defaults.clone()));
        let has_host_sources = own.iter().any(|file| has_extension(file, HOST_SOURCES));
        let is_cuda = |file: &Path, text: &str| {
            has_cuda_extension(file)
                || (!has_host_sources && file.starts_with(root))
                || CUDA_WORDS.iter().any(|word| text.contains(word))
        };

        let mut options = BTreeMap::new();
        add_with_headers(&mut options, root, sources.collect(), is_cuda);
        add_with_headers(&mut options, root, undeclared.collect(), is_cuda);
        options.retain(|file, _| {
            let is_reached = file.starts_with(root) || file.starts_with(&metadata.workspace_root);
            let built = metadata.build_directory.iter().chain([&metadata.target_directory]);
            let is_built =
                built.into_iter().any(|it| file.starts_with(it) && !root.starts_with(it));
            is_reached && !is_built && file.is_file()
        });
        Ok(Self { defaults, options })
    }
}

fn add_with_headers(
    all: &mut BTreeMap<PathBuf, Options>,
    root: &Path,
    sources: Vec<(PathBuf, Options)>,
    is_cuda: impl Fn(&Path, &str) -> bool,
) {
    for (source, options) in &sources {
        all.entry(source.clone()).or_insert_with(|| options.clone());
    }
    let mut seen = BTreeSet::new();
    for (source, options) in sources {
        let searched = Vec::from_iter(options.include.iter().map(|folder| root.join(folder)));
        let mut pending = vec![source];
        while let Some(file) = pending.pop() {
            if !file.canonicalize().is_ok_and(|real| seen.insert(real)) {
                continue;
            }
            let bytes = std::fs::read(&file).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes);
            let headers = includes::places(&text, file.parent().unwrap_or(root), &searched);
            let headers = headers.filter_map(|mut places| places.find(|place| place.is_file()));
            pending.extend(headers.map(|header| normalise(&header)));
            if is_cuda(&file, &text) {
                all.entry(file).or_insert_with(|| options.clone());
            }
        }
    }
}

/// Those in the package's folder, but not in a hidden one, in cargo's or in another package's.
fn own_files(root: &Path) -> Vec<PathBuf> {
    let is_own = |entry: &DirEntry| {
        let is_apart =
            ["Cargo.toml", "CACHEDIR.TAG"].iter().any(|it| entry.path().join(it).exists());
        entry.depth() == 0 || !(is_apart || entry.file_name().as_encoded_bytes().starts_with(b"."))
    };
    let entries = WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_own).flatten();
    entries.map(DirEntry::into_path).collect()
}

pub fn has_cuda_extension(file: &Path) -> bool {
    has_extension(file, EXTENSIONS)
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|it| own == *it))
}
