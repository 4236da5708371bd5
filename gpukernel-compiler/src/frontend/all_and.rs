//! Answers [`Selection::AllAnd`] with one run of clang. Any name that fails is the source's failure.

use gpukernel_abi::{Diagnostic, Note};
use gpukernel_build::{Request, Selection};
use inkwell::context::Context;
use inkwell::module::Module;

use super::catalogue::Catalogue;
use super::cuda;
use super::part::{self, Part};
use super::probes::{self, Outcome, Probed};
use super::report::{Answer, Failed, Report};
use super::source::SourceFile;
use super::unit::Unit;

/// An instance as it was spelt, and its symbol.
type Instance<'n> = (&'n str, String);

pub fn load<'ctx>(
    context: &'ctx Context,
    request: &Request,
    names: &[String],
    source: &SourceFile,
    report: &mut Report,
) -> Result<(Unit<'ctx>, Answer<Part>), Failed> {
    let (module, instances) = match names {
        [] => (cuda::compile(context, request, source, &[], report)?, Vec::new()),
        _ => instantiate(context, request, names, source, report)?,
    };
    let selection = &request.selection;
    let answer = Catalogue::with(&module, source, |it| answer(it, selection, &instances));
    let answer = report.check(answer)?;
    Ok((part::merge(module, answer.found.iter(), true), answer))
}

fn instantiate<'ctx, 'n>(
    context: &'ctx Context,
    request: &Request,
    names: &'n [String],
    source: &SourceFile,
    report: &mut Report,
) -> Result<(Module<'ctx>, Vec<Instance<'n>>), Failed> {
    report.check(names.iter().try_for_each(|name| probes::check_name(name)))?;
    let probed = probes::probe(names.iter().map(String::as_str).collect(), |names| {
        let mut own = Report::default();
        let module = cuda::compile(context, request, source, names, &mut own);
        report.inputs.append(&mut own.inputs);
        report.absent.append(&mut own.absent);
        (module.ok(), own)
    });
    let Probed { module, outcomes } = probed.map_err(|diagnostics| {
        report.diagnostics.extend(diagnostics);
        Failed
    })?;
    let mut instances = Vec::new();
    for (name, outcome) in outcomes {
        let diagnostics = match outcome {
            Outcome::Symbol(symbol, warnings) => {
                instances.push((name, symbol));
                warnings
            }
            Outcome::Unknown(reasons) => vec![unknown(name, reasons)],
            Outcome::Broken(diagnostics) => diagnostics,
        };
        for diagnostic in diagnostics {
            if !report.diagnostics.contains(&diagnostic) {
                report.diagnostics.push(diagnostic);
            }
        }
    }
    Ok((module.filter(|_| instances.len() == names.len()).ok_or(Failed)?, instances))
}

fn answer(
    catalogue: &Catalogue<'_, '_>,
    selection: &Selection,
    instances: &[Instance<'_>],
) -> Result<Answer<Part>, Diagnostic> {
    let squeezed =
        |name: &str| name.trim().trim_start_matches("::").replace(char::is_whitespace, "");
    let mut kernels = catalogue.kernels.clone();
    for (name, symbol) in instances {
        let mut others = instances.iter();
        if let Some((other, _)) =
            others.find(|it| it.1 == *symbol && squeezed(it.0) != squeezed(name))
        {
            let error = Diagnostic::error(format!("`{name}` and `{other}` are the same kernel"));
            return Err(error.with_help("name it once"));
        }
        let kernel = kernels.iter_mut().find(|it| it.names.symbol == *symbol);
        kernel.ok_or_else(|| unknown(name, Vec::new()))?.names.short = name.trim().to_owned();
    }
    if kernels.is_empty() {
        let help = "a kernel is a `__global__` function, or an instance of a `__global__` template \
                    that is asked for by name";
        return Err(Diagnostic::error("the source has no kernel").with_help(help));
    }
    Ok(catalogue.answer_with(selection.clone(), kernels))
}

/// `reasons` are what clang said of the name.
fn unknown(name: &str, reasons: Vec<Diagnostic>) -> Diagnostic {
    let notes = reasons.into_iter().flat_map(|reason| {
        [Note { message: reason.message, location: None }].into_iter().chain(reason.notes)
    });
    let error = Diagnostic::error(format!("`{name}` does not name one kernel of the source"));
    Diagnostic { notes: notes.collect(), ..error }
}
