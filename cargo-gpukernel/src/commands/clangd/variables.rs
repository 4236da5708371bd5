//! The values of `${VAR}`s, as far as they can be known without a build.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use cargo_metadata::{Metadata, Package};
use gpukernel_build::Request;
use gpukernel_build::declaration::{self, CHECKED_VARIABLE, Declaration, UnsetVariable};

use crate::shell::Shell;
use crate::workspace;

/// Stands for a value that is not known. No path has it.
const UNKNOWN: &str = "\0";

pub struct Variables<'a> {
    metadata: &'a Metadata,
    package: &'a Package,
    from_build_script: OnceCell<BTreeMap<String, String>>,
    unknown: RefCell<BTreeSet<String>>,
}

impl<'a> Variables<'a> {
    pub fn new(metadata: &'a Metadata, package: &'a Package) -> Self {
        Self { metadata, package, from_build_script: OnceCell::new(), unknown: RefCell::default() }
    }

    /// The declaration's request, less the include folders that are not known.
    pub fn request(
        &self,
        declaration: &Declaration,
        settings: &declaration::Package,
    ) -> anyhow::Result<Request> {
        let request = declaration.request(settings, |name| {
            (name != CHECKED_VARIABLE).then(|| {
                self.value(name).unwrap_or_else(|| {
                    self.unknown.borrow_mut().insert(name.to_owned());
                    UNKNOWN.to_owned()
                })
            })
        });
        let mut request = request.map_err(|unset: UnsetVariable| anyhow::anyhow!("{unset}"))?;
        request.options.include.retain(|folder| !folder.to_string_lossy().contains(UNKNOWN));
        Ok(request)
    }

    pub fn warn_of_unknown(&self, shell: &Shell) {
        for name in self.unknown.borrow().iter() {
            shell.warning(format_args!(
                "`${{{name}}}` has no value yet, so clangd lacks the paths of {} that use it\n  \
                 help: set it or build the package, and run `cargo gpukernel clangd` again",
                self.package.name
            ));
        }
    }

    fn value(&self, name: &str) -> Option<String> {
        if name == "CARGO_MANIFEST_DIR" {
            return workspace::root(self.package).to_str().map(str::to_owned);
        }
        let printed = self.from_build_script.get_or_init(|| self.last_run().unwrap_or_default());
        printed.get(name).cloned().or_else(|| from_environment(name))
    }

    /// What the build script set when it last ran, in any profile.
    fn last_run(&self) -> Option<BTreeMap<String, String>> {
        let top = self.metadata.build_directory.as_ref().unwrap_or(&self.metadata.target_directory);
        let inside = |folder: &Path| {
            let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
            Vec::from_iter(entries.map(|entry| entry.path()))
        };
        let profiles =
            inside(top.as_ref()).into_iter().flat_map(|it| [inside(&it), vec![it]].concat());
        let is_own = |run: &PathBuf| {
            let name = run.file_name().and_then(|name| name.to_str()?.rsplit_once('-'));
            name.is_some_and(|(name, _hash)| name == self.package.name.as_str())
        };
        let runs = profiles.flat_map(|profile| inside(&profile.join("build"))).filter(is_own);
        let timed = runs
            .filter_map(|run| Some((run.join("output").metadata().ok()?.modified().ok()?, run)));
        let (_, run) = timed.max()?;
        let output = std::fs::read(run.join("output")).ok()?;
        let output = String::from_utf8_lossy(&output);
        let settings = output.lines().filter_map(|line| {
            let instruction = line.strip_prefix("cargo:")?.trim_start_matches(':');
            instruction.strip_prefix("rustc-env=")?.trim_end().split_once('=')
        });
        let out = run.join("out");
        let all = [("OUT_DIR", out.to_str()?)].into_iter().chain(settings);
        Some(all.map(|(name, value)| (name.to_owned(), value.to_owned())).collect())
    }
}

/// The value in this process's environment, or under `[env]` in cargo's configuration.
fn from_environment(name: &str) -> Option<String> {
    let own = std::env::var(name).ok();
    let configured = cargo_config2::Config::load().ok().and_then(|mut all| all.env.remove(name));
    match configured {
        Some(it) if it.force || own.is_none() => it.value.into_string().ok(),
        _ => own,
    }
}
