//! All that one package declares, in any target and under any `cfg`.
//!
//! The macro cannot ask cargo for a package's targets, so the files are found by cargo's own
//! conventions. A declaration too many costs only time: its failure is nobody else's.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gpukernel_build::declaration::{Origin, Package, UnsetVariable};
use gpukernel_build::{Request, Survey, declaration};
use walkdir::WalkDir;

use super::guesses::guesses;
use super::scan::{Found, Scan};

const TARGET_FOLDERS: [&str; 4] = ["src", "examples", "tests", "benches"];

pub struct Declared {
    package: Package,
    found: Vec<Found>,
    guesses: BTreeSet<String>,
    /// The files with macros that declare kernels.
    hidden_in: Vec<PathBuf>,
    /// Changes with the kernels' names that the package's own files declare.
    pub digest: String,
}

impl Declared {
    /// `extra` is a file that may lie anywhere.
    pub fn scan(root: &Path, extra: Option<&Path>) -> Option<Self> {
        let package = Package::load(root).ok()?;
        let mut scan = Scan::default();
        let is_own = |entry: &walkdir::DirEntry| !entry.path().join("Cargo.toml").exists();
        let walk = |folder| {
            WalkDir::new(root.join(folder)).sort_by_file_name().into_iter().filter_entry(is_own)
        };
        let files = TARGET_FOLDERS.into_iter().flat_map(walk).flatten().map(|it| it.into_path());
        let files = files.filter(|file| file.extension().is_some_and(|kind| kind == "rs"));
        for file in package.target_files.iter().cloned().chain(files) {
            scan.add(&file);
        }
        let guess = |scan: &Scan| match scan.hidden_in.is_empty() {
            true => BTreeSet::new(),
            false => guesses(scan.files.iter().map(PathBuf::as_path)),
        };
        let mut guesses = guess(&scan);
        let names = scan.found.iter().map(|found| {
            let (Origin::File(origin) | Origin::Code(origin)) = &found.declaration.attribute.origin;
            (origin.value(), found.declaration.selections())
        });
        let digest = format!("{:?} {guesses:?}", names.collect::<Vec<_>>());
        let digest = blake3::hash(digest.as_bytes()).to_string();
        if extra.is_some_and(|file| scan.add(file)) {
            guesses = guess(&scan);
        }
        Some(Self { package, found: scan.found, guesses, hidden_in: scan.hidden_in, digest })
    }

    /// What is declared beside `request`. `resolve` makes a declaration's request.
    pub fn survey(
        &self,
        request: &Request,
        resolve: impl Fn(&declaration::Declaration, &Package) -> Result<Request, UnsetVariable>,
    ) -> Survey {
        let mut unit = Vec::new();
        for found in &self.found {
            if let Ok(first) = resolve(&found.declaration, &self.package)
                && first.has_source_of(request)
            {
                let selections = found.declaration.selections().into_iter();
                unit.extend(selections.map(|selection| (found, first.with_selection(selection))));
            }
        }
        let folders: Vec<_> = (unit.iter().filter(|(_, other)| other == request))
            .map(|(found, _)| self.top_folder(found))
            .collect();

        let mut survey = Survey { digest: self.digest.clone(), ..Survey::default() };
        let siblings = &mut survey.siblings;
        for (found, other) in unit {
            survey.files.insert(found.file.clone());
            siblings.names.extend(other.selection.name().map(str::to_owned));
            // A `mod` may be a great many kernels, so it comes along only if it is likely to be built.
            let is_worthwhile = other.selection.name().is_some()
                || found.conditions.is_empty() && folders.contains(&self.top_folder(found));
            if is_worthwhile
                && (&other.source, &other.options) == (&request.source, &request.options)
                && !siblings.selections.contains(&other.selection)
            {
                siblings.selections.push(other.selection);
            }
        }
        survey.files.extend(self.hidden_in.iter().cloned());
        siblings.names.extend(self.guesses.iter().filter(|guess| guess.contains('<')).cloned());
        siblings.guesses = self.guesses.clone();
        survey
    }

    fn top_folder(&self, found: &Found) -> Option<&'static str> {
        let root = self.package.root.canonicalize().ok()?;
        TARGET_FOLDERS.into_iter().find(|folder| found.file.starts_with(root.join(folder)))
    }
}
