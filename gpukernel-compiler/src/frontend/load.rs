//! Hands a batch to the reader of its language, and makes a response of each answer.

use gpukernel_abi::{Artifact, Diagnostic};
use gpukernel_build::{Answers, Batch, Request, Response, Selection, Source};
use inkwell::context::Context;

use super::part::Part;
use super::report::{Answer, Failed, Report};
use super::source::{self, Language, SourceFile};
use super::unit::Unit;
use super::{all_and, instances, llvm_ir, opencl};

/// Loads a CUDA or LLVM IR source, and drops its warnings unless it fails.
pub fn load<'ctx>(
    context: &'ctx Context,
    request: &Request,
) -> Result<Unit<'ctx>, Vec<Diagnostic>> {
    let mut report = Report::default();
    let source = SourceFile::read(request).map_err(|error| vec![error])?;
    match load_source(context, &request.clone().into(), &source, &mut report) {
        Ok((Some(unit), answers)) if answers.iter().all(|it| it.found.is_some()) => Ok(unit),
        Ok((_, answers)) => Err(answers.into_iter().flat_map(|it| it.diagnostics).collect()),
        Err(Failed) => Err(report.diagnostics),
    }
}

/// Answers a batch, with one call of `translate` for the languages that need it.
pub fn respond(
    context: &Context,
    batch: &Batch,
    translate: impl FnOnce(Unit<'_>) -> Result<Artifact, Diagnostic>,
) -> Answers {
    let request = &batch.request;
    let mut report = Report::default();
    if let Source::File(path) = &request.source {
        report.inputs.push(source::absolute(&request.root, path));
    }
    let answers = report.check(SourceFile::read(request)).and_then(|source| {
        if source.language == Language::OpenCl {
            return opencl::compile(context, batch, &source, &mut report);
        }
        let (unit, answers) = load_source(context, batch, &source, &mut report)?;
        let unit = unit.filter(|_| answers.iter().any(|it| it.found.is_some()));
        let whole = report.check(unit.map(translate).transpose())?.unwrap_or_default();
        let cut = |Answer::<Part> { selection, found, diagnostics }| Answer {
            selection,
            found: found.map(|part| part.cut_from(&whole)),
            diagnostics,
        };
        Ok(answers.into_iter().map(cut).collect())
    });
    let mut seen = rustc_hash::FxHashSet::default();
    report.inputs.retain(|path| seen.insert(path.clone()));
    report.absent.retain(|path| seen.insert(path.clone()));
    let response = |artifact: Option<Artifact>, own: Vec<Diagnostic>| {
        // Whoever opened it would take it for a corrupt one.
        let invalid = artifact.as_ref().and_then(|it| it.validate().err()).map(Diagnostic::error);
        Response {
            artifact: artifact.filter(|_| invalid.is_none()),
            diagnostics: report.diagnostics.iter().cloned().chain(own).chain(invalid).collect(),
            inputs: report.inputs.clone(),
            absent: report.absent.clone(),
        }
    };
    match answers {
        Ok(answers) => {
            let pair = |it: Answer<_>| (it.selection, response(it.found, it.diagnostics));
            Answers::Each(answers.into_iter().map(pair).collect())
        }
        Err(Failed) => Answers::Failed(response(None, Vec::new())),
    }
}

/// There is no unit if no module was made, and then every answer is a failure.
fn load_source<'ctx>(
    context: &'ctx Context,
    batch: &Batch,
    source: &SourceFile,
    report: &mut Report,
) -> Result<(Option<Unit<'ctx>>, Vec<Answer<Part>>), Failed> {
    match source.language {
        Language::Cuda => match &batch.request.selection {
            Selection::AllAnd(names) => {
                let (unit, answer) = all_and::load(context, &batch.request, names, source, report)?;
                Ok((Some(unit), vec![answer]))
            }
            _ => instances::load(context, batch, source, report),
        },
        Language::LlvmText | Language::LlvmBitcode => {
            llvm_ir::load(context, batch, source, report).map(|(unit, all)| (Some(unit), all))
        }
        Language::OpenCl => {
            let message =
                format!("`{}` is OpenCL C, which is not translated and has no IR", source.name);
            report.check(Err(Diagnostic::error(message).with_help("use `--emit opencl`")))
        }
    }
}
