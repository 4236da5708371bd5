//! CUDA text with its options, and what it compiles to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use gpukernel_abi::{self as abi, Location, Severity};
use gpukernel_build::declaration::CHECKED_VARIABLE;
use gpukernel_build::render::Sources;
use gpukernel_build::{Options, Request, Response, Selection, warnings};
use gpukernel_cache::Folder;
use gpukernel_rt::Module;

use crate::error::{Diagnostic, Error, ErrorKind};
use crate::obtain::obtain;

/// CUDA text, and the options that `#[kernel]` would give it.
///
/// ```no_run
/// let text = "template <class T> __global__ void fill(T *out) { *out = VALUE; }";
/// let source = gpukernel_rtc::Source::new(text).define("VALUE=7").instance("fill<float>");
/// let fill = source.compile()?.module.kernel("fill<float>")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Source {
    code: String,
    options: Options,
    /// The environment decides, unless the program has.
    checked: Option<bool>,
    headers: BTreeMap<String, String>,
    instances: BTreeSet<String>,
}

/// What a [`Source`] compiles to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// Every kernel and variable. Each compilation's module has variables of its own.
    pub module: Module,
    /// The C++ warnings, and one for each construct that makes kernels NVIDIA-only. They are the
    /// same when the module comes from the cache.
    pub warnings: Vec<Diagnostic>,
}

impl Source {
    /// The text, with the default options.
    pub fn new(code: impl Into<String>) -> Self {
        let (options, checked, headers, instances) = Default::default();
        Self { code: without_bom(code.into()), options, checked, headers, instances }
    }

    /// Defines a macro: `NAME`, `NAME=VALUE` or `NAME(x)=BODY`.
    pub fn define(mut self, definition: impl Into<String>) -> Self {
        self.options.defines.push(definition.into());
        self
    }

    /// Has `#include` search a folder, after those given before. A relative path starts at the
    /// current folder, which is otherwise not searched.
    pub fn include(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options.include.push(folder.into());
        self
    }

    /// Gives `#include` a header from memory, by a relative name such as `ops/sum.cuh`. It is found
    /// before any folder's, and replaces an earlier one of that name.
    pub fn header(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.headers.insert(name.into(), without_bom(text.into()));
        self
    }

    /// Instantiates a kernel template, as in `scale<float, 4>`. The module has the instance under
    /// the name as it is spelt here.
    pub fn instance(mut self, name: impl Into<String>) -> Self {
        self.instances.insert(name.into());
        self
    }

    /// The language standard. The default is `c++17`.
    pub fn std(mut self, standard: impl Into<String>) -> Self {
        self.options.std = Some(standard.into());
        self
    }

    /// What `__CUDA_ARCH__` follows. The default is `sm_80`.
    pub fn arch(mut self, architecture: impl Into<String>) -> Self {
        self.options.arch = Some(architecture.into());
        self
    }

    /// Whether to allow approximate maths. The default is not to.
    pub fn fast_math(mut self, allowed: bool) -> Self {
        self.options.fast_math = allowed;
        self
    }

    /// Whether to guard the kernels as `--checked` does. The default is to do so if the program
    /// runs with `GPUKERNEL_CHECKED=1`, as it does under `cargo gpukernel run --checked`.
    pub fn checked(mut self, guarded: bool) -> Self {
        self.checked = Some(guarded);
        self
    }

    /// Compiles the source, or finds it in the cache. It needs no device, and any number of threads
    /// and processes may call it at once.
    ///
    /// # Errors
    ///
    /// When the source has an error, any of its kernels is refused, or the tool cannot answer.
    pub fn compile(&self) -> Result<Compiled, Error> {
        self.check_text()?;
        let headers = self.headers.iter().map(|(name, text)| (name.as_str(), text.as_bytes()));
        let folder = Folder::new(&Vec::from_iter(headers))
            .map_err(|error| unanswered(format!("cannot write the source's headers: {error}")))?;
        let request = self.request(&folder.base)?;
        let response = obtain(&request).map_err(|it| Error::new(ErrorKind::Tool, it.into()))?;
        load(response, Sources::of(&request))
    }

    /// Refuses what cannot be a file's name or contents.
    fn check_text(&self) -> Result<(), Error> {
        let fail = |error| Err(Error::new(ErrorKind::Compile, error));
        for name in self.headers.keys() {
            let is_file = !matches!(name.rsplit('/').next(), Some("" | "." | ".."));
            if !is_file || name.contains('\0') || Path::new(name).has_root() {
                let error = abi::Diagnostic::error(format!("{name:?} cannot name a header"));
                return fail(error.with_help("give a relative name, such as `ops/sum.cuh`"));
            }
        }
        let headers = self.headers.iter().map(|(name, text)| (name.as_str(), text));
        for (file, text) in [("<code>", &self.code)].into_iter().chain(headers) {
            if let Some((before, _)) = text.split_once('\0') {
                let line = before.matches('\n').count() as u32 + 1;
                let location = Some(Location { file: file.to_owned(), line, column: 0 });
                let error = abi::Diagnostic::error("the text has a NUL character").with_help(
                    "leave out the one that ends a C string, and write `\\0` in a literal",
                );
                return fail(abi::Diagnostic { location, ..error });
            }
        }
        Ok(())
    }

    /// Its root is the folder of the headers, so the cache does not go by the current folder.
    fn request(&self, headers: &Path) -> Result<Request, Error> {
        let mut include = vec![PathBuf::from(".")];
        for folder in &self.options.include {
            include.push(std::path::absolute(Path::new(".").join(folder)).map_err(|error| {
                unanswered(format!("cannot find the folder `{}`: {error}", folder.display()))
            })?);
        }
        let asked = || std::env::var_os(CHECKED_VARIABLE).is_some_and(|value| value == "1");
        let checked = self.checked.unwrap_or_else(asked);
        Ok(Request {
            root: headers.to_owned(),
            source: gpukernel_build::Source::Code(self.code.clone()),
            selection: Selection::AllAnd(self.instances.iter().cloned().collect()),
            options: Options { include, checked, ..self.options.clone() },
        })
    }
}

fn load(response: Response, sources: Sources<'_>) -> Result<Compiled, Error> {
    let Response { artifact, mut diagnostics, .. } = response;
    if let Some(artifact) = &artifact {
        diagnostics.extend(artifact.refused.iter().map(|refusal| refusal.reason.clone()));
        diagnostics.extend(warnings::nvidia_only(artifact));
    }
    let [errors, warnings] = [Severity::Error, Severity::Warning].map(|severity| {
        let these = diagnostics.iter().filter(|it| it.severity == severity);
        Vec::from_iter(these.map(|it| Diagnostic::new(it.clone(), sources)))
    });
    if !errors.is_empty() {
        return Err(Error { kind: ErrorKind::Compile, diagnostics: errors });
    }
    let artifact = artifact.ok_or_else(|| unanswered("the compiler failed and gave no reason"))?;
    let module = Module::from_bytes(&artifact.to_bytes()).map_err(unanswered)?;
    Ok(Compiled { module, warnings })
}

fn unanswered(why: impl ToString) -> Error {
    Error::new(ErrorKind::Tool, abi::Diagnostic::error(why.to_string()))
}

fn without_bom(text: String) -> String {
    text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text)
}
