//! What a package asks of the compiler. Its Rust files show most of that, and a `cargo check` is run
//! only for the rest: what macros declare, and the variables of a build script.

use std::cell::{LazyCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use cargo_metadata::{Message, Package};
use gpukernel_build::declaration::{self, CHECKED_VARIABLE, Declaration};
use gpukernel_build::store::recording::{self, Expansion};
use gpukernel_build::{Options, Request};
use quote::quote;

use crate::process::own_tool;
use crate::shell::Shell;
use crate::workspace::{self, Scan};

/// A path keeps each `${VAR}` that has no value, and so leads nowhere.
pub struct Requests {
    /// The options of a declaration that sets none.
    pub defaults: Options,
    /// Those under no `cfg` come first.
    pub declared: Vec<Request>,
}

impl Requests {
    pub fn of(package: &Package, shell: &Shell) -> anyhow::Result<Self> {
        let settings = declaration::Package::load(workspace::root(package))?;
        let checked = LazyCell::new(|| {
            Checked::run(package, shell).unwrap_or_else(|error| {
                shell.warning(format_args!("cannot check {}: {error:#}", package.name));
                Checked::default()
            })
        });
        let has_script = package.targets.iter().any(|target| target.is_custom_build());
        let unknown = RefCell::new(BTreeSet::new());
        let value = |name: &str| {
            (name != CHECKED_VARIABLE).then_some(())?;
            let from_script = has_script.then(|| checked.variables.get(name).cloned()).flatten();
            from_script.or_else(|| from_environment(name)).or_else(|| {
                unknown.borrow_mut().insert(name.to_owned());
                None
            })
        };
        let request = |declaration: &Declaration| declaration.written(&settings, value).expanded();
        let defaults = request(&Declaration::parse(
            quote!(code = ""),
            quote!(
                mod plain {}
            ),
        )?)
        .options;

        let scans = package.targets.iter().map(|target| Scan::of_crate(target.src_path.as_ref()));
        let (found, hidden): (Vec<_>, Vec<_>) = scans.map(|it| (it.found, it.hidden_in)).unzip();
        let mut found = Vec::from_iter(found.iter().flatten());
        found.sort_by_key(|it| !it.conditions.is_empty());
        let mut declared = Vec::from_iter(found.iter().map(|it| request(&it.declaration)));
        if hidden.iter().any(|files| !files.is_empty()) {
            declared.extend(checked.requests.iter().cloned());
        }
        for name in unknown.borrow().iter() {
            shell.warning(format_args!(
                "`${{{name}}}` has no value, so clangd lacks the paths of {} that use it\n  \
                 help: set it, and run `cargo gpukernel clangd` again",
                package.name
            ));
        }
        Ok(Self { defaults, declared })
    }
}

/// What `cargo check` shows. It need not succeed, since the editor is where mistakes are mended.
#[derive(Default)]
struct Checked {
    /// What the build script sets.
    variables: BTreeMap<String, String>,
    requests: Vec<Request>,
}

impl Checked {
    fn run(package: &Package, shell: &Shell) -> anyhow::Result<Self> {
        shell.status("Checking", &package.name);
        let folder = tempfile::tempdir()?;
        let output = Command::new(own_tool()?.path())
            .args(["check", "--keep-going", "--message-format=json", "--manifest-path"])
            .arg(&package.manifest_path)
            .arg(format!("--package={}@{}", package.name, package.version))
            .env(recording::VARIABLE, std::path::absolute(folder.path())?)
            .env_remove(CHECKED_VARIABLE)
            .output()?;
        let mut checked = Self::default();
        for message in Message::parse_stream(&output.stdout[..]) {
            if let Message::BuildScriptExecuted(script) = message?
                && script.package_id == package.id
            {
                checked.variables.insert("OUT_DIR".to_owned(), script.out_dir.into());
                checked.variables.extend(script.env);
            }
        }
        let all = Expansion::load_all(folder.path())?.into_iter().flat_map(|it| it.requests);
        let own = all.filter(|written| written.request.root == workspace::root(package));
        checked.requests.extend(own.map(|written| written.expanded()));
        if !output.status.success() && checked.requests.is_empty() {
            shell.warning(format_args!(
                "`cargo gpukernel check` fails for {}, so clangd may lack some options",
                package.name
            ));
        }
        Ok(checked)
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
