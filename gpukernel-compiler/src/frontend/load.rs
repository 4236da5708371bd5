//! Hands a request to the reader of its language, and gathers what is reported on the way.

use std::path::PathBuf;

use gpukernel_abi::{Artifact, Diagnostic, Refusal};
use gpukernel_build::{Request, Response, Source};
use inkwell::context::Context;

use super::source::{self, Language, SourceFile};
use super::{Unit, cuda, llvm_ir, opencl};

/// A source that is ready for translation.
pub struct Loaded<'ctx> {
    pub unit: Unit<'ctx>,
    /// The selected kernels whose parameters cannot be passed. They are not in `unit`.
    pub refused: Vec<Refusal>,
}

/// What a response carries whether or not there is an artifact.
#[derive(Default)]
pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    pub inputs: Vec<PathBuf>,
}

/// What was at fault. The reason is in the [`Report`].
pub enum Failed {
    Source,
    Selection,
}

impl Report {
    pub fn check<T>(&mut self, result: Result<T, Diagnostic>) -> Result<T, Failed> {
        result.map_err(|error| {
            self.diagnostics.push(error);
            Failed::Source
        })
    }
}

/// Loads a CUDA or LLVM IR source, and drops its warnings unless it fails.
pub fn load<'ctx>(
    context: &'ctx Context,
    request: &Request,
) -> Result<Loaded<'ctx>, Vec<Diagnostic>> {
    let mut report = Report::default();
    let source = SourceFile::read(request).map_err(|error| vec![error])?;
    let loaded = load_source(context, request, &source, &mut report);
    loaded.map_err(|_| report.diagnostics)
}

/// Answers a request, with `translate` for the languages that need it.
pub fn respond(
    context: &Context,
    request: &Request,
    translate: impl FnOnce(Unit<'_>) -> Result<Artifact, Diagnostic>,
) -> Response {
    let mut report = Report::default();
    if let Source::File(path) = &request.source {
        report.inputs.push(source::absolute(&request.root, path));
    }
    let artifact = report.check(SourceFile::read(request)).and_then(|source| {
        let artifact = if source.language == Language::OpenCl {
            opencl::compile(context, request, &source, &mut report)?
        } else {
            let loaded = load_source(context, request, &source, &mut report)?;
            let mut artifact = report.check(translate(loaded.unit))?;
            artifact.refused.extend(loaded.refused);
            artifact
        };
        // Whoever opened it would take it for a corrupt one.
        report.check(artifact.validate().map_err(Diagnostic::error))?;
        Ok(artifact)
    });
    let mut seen = rustc_hash::FxHashSet::default();
    report.inputs.retain(|path| seen.insert(path.clone()));
    Response { artifact: artifact.ok(), diagnostics: report.diagnostics, inputs: report.inputs }
}

fn load_source<'ctx>(
    context: &'ctx Context,
    request: &Request,
    source: &SourceFile,
    report: &mut Report,
) -> Result<Loaded<'ctx>, Failed> {
    match source.language {
        Language::Cuda => cuda::load(context, request, source, report),
        Language::LlvmText | Language::LlvmBitcode => {
            llvm_ir::load(context, request, source, report)
        }
        Language::OpenCl => {
            let message =
                format!("`{}` is OpenCL C, which is not translated and has no IR", source.name);
            report.check(Err(Diagnostic::error(message).with_help("use `--emit opencl`")))
        }
    }
}
