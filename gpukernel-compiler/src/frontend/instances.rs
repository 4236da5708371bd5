//! Finds every selection of a batch in a CUDA source, in as few runs of clang as will do.
//!
//! A probe instantiates a template and sees through an alias, but cannot name an overload set or a
//! symbol. So a name with template arguments is probed first, and any other is first looked for in
//! the *plain* module, which has no probes. Globs see only that one, since which kernels they give
//! must not depend on other declarations.

use gpukernel_abi::{Diagnostic, Note};
use gpukernel_build::{Batch, Selection};
use inkwell::context::Context;
use inkwell::module::Module;

use super::catalogue::Catalogue;
use super::kernels::Candidate;
use super::part::{self, Part};
use super::probes::{self, Outcome, Probed};
use super::report::{Answer, Failed, Report};
use super::source::SourceFile;
use super::unit::Unit;
use super::{cuda, selection};

/// A kernel whose own name is longer goes by the one that the request gave.
const READABLE_NAME: usize = 100;

struct Finder<'a, 'ctx> {
    context: &'ctx Context,
    batch: &'a Batch,
    source: &'a SourceFile,
    report: &'a mut Report,
    /// The plain module and its warnings, once it has been needed.
    plain: Option<(Module<'ctx>, Vec<Diagnostic>)>,
    answers: Vec<Answer<Part>>,
}

pub fn load<'ctx>(
    context: &'ctx Context,
    batch: &Batch,
    source: &SourceFile,
    report: &mut Report,
) -> Result<(Option<Unit<'ctx>>, Vec<Answer<Part>>), Failed> {
    let mut finder = Finder { context, batch, source, report, plain: None, answers: Vec::new() };
    let siblings = &batch.siblings;
    let (mut direct, mut templates) = (Vec::new(), Vec::new());
    for selection in batch.selections() {
        match selection.name().map(|name| (name, probes::check_name(name))) {
            Some((_, Err(error))) => {
                finder.answers.push(Answer::new(selection.clone(), Err(error)))
            }
            Some((name, _)) if name.contains('<') => templates.push(name),
            _ => direct.push(selection),
        }
    }
    let others = siblings.names.iter().chain(&siblings.guesses).map(String::as_str);
    let (more_templates, mut aliases): (Vec<_>, Vec<_>) =
        others.filter(|name| probes::check_name(name).is_ok()).partition(|name| name.contains('<'));
    // Most guesses are no name at all, and an alias is too rare to be worth another run for them.
    aliases.retain(|name| siblings.names.contains(*name));
    aliases.extend(direct.iter().filter_map(|selection| selection.name()));

    let guesses = siblings.guess_all || !siblings.guesses.is_empty();
    if guesses || !direct.is_empty() || !aliases.is_empty() {
        finder.in_plain(|catalogue| {
            aliases.retain(|name| selection::named(&catalogue.kernels, name).is_empty());
            let guessed = selection::guessed(&catalogue.kernels, batch);
            let selections = direct.into_iter().cloned().chain(guessed);
            selections.map(|it| catalogue.answer(it)).collect()
        })?;
    }
    let mut names = [templates, more_templates, aliases].concat();
    names.sort_unstable();
    names.dedup();
    let probed = finder.probe(names)?;

    let Finder { plain, answers, .. } = finder;
    let (module, variables) = probed.unzip();
    let parts = answers.iter().flat_map(|answer| &answer.found).chain(&variables);
    let unit = module.or(plain.map(|(module, _)| module)).map(|it| part::merge(it, parts, true));
    Ok((unit, answers))
}

impl<'ctx> Finder<'_, 'ctx> {
    fn compile(&mut self, names: &[&str]) -> (Option<Module<'ctx>>, Report) {
        let mut own = Report::default();
        let module = cuda::compile(self.context, &self.batch.request, self.source, names, &mut own);
        self.report.inputs.append(&mut own.inputs);
        self.report.absent.append(&mut own.absent);
        (module.ok(), own)
    }

    fn fail<T>(&mut self, diagnostics: Vec<Diagnostic>) -> Result<T, Failed> {
        self.report.diagnostics.extend(diagnostics);
        Err(Failed)
    }

    fn in_plain(
        &mut self,
        find: impl FnOnce(&Catalogue<'ctx, '_>) -> Vec<Answer<Part>>,
    ) -> Result<(), Failed> {
        let (module, warnings) = match self.plain.take() {
            Some(plain) => plain,
            None => match self.compile(&[]) {
                (Some(module), own) => (module, own.diagnostics),
                (None, own) => return self.fail(own.diagnostics),
            },
        };
        for mut answer in Catalogue::with(&module, self.source, find) {
            answer.add_warnings(&warnings);
            self.answer(answer);
        }
        self.plain = Some((module, warnings));
        Ok(())
    }

    /// Takes the place of an earlier failure.
    fn answer(&mut self, answer: Answer<Part>) {
        self.answers.retain(|earlier| earlier.selection != answer.selection);
        self.answers.push(answer);
    }

    /// The module with every name that works, if any does, and a part with all its variables.
    fn probe(&mut self, names: Vec<&str>) -> Result<Option<(Module<'ctx>, Part)>, Failed> {
        let Probed { module, outcomes } = match probes::probe(names, |names| self.compile(names)) {
            Ok(probed) => probed,
            Err(diagnostics) => return self.fail(diagnostics),
        };
        let (batch, source) = (self.batch, self.source);
        let is_asked = |name: &str| batch.selections().any(|it| it.name() == Some(name));
        let is_wanted = |name: &str| is_asked(name) || batch.siblings.guesses.contains(name);
        let (mut symbols, mut unknown) = (Vec::new(), Vec::new());
        for (name, outcome) in outcomes {
            match outcome {
                Outcome::Symbol(symbol, warnings) => symbols.push((name, symbol, warnings)),
                Outcome::Unknown(reasons) => unknown.push((name, reasons)),
                // An alias that fails keeps the plain module's answer, which lists the kernels.
                Outcome::Broken(diagnostics) if name.contains('<') && is_wanted(name) => {
                    self.answer(Answer { selection: named(name), found: None, diagnostics });
                }
                Outcome::Broken(_) => {}
            }
        }
        let probed = module.map(|module| {
            let variables = Catalogue::with(&module, source, |catalogue| {
                for (name, symbol, diagnostics) in symbols {
                    if !is_wanted(name) {
                        continue;
                    }
                    match instance(catalogue, name, &symbol) {
                        None => unknown.push((name, Vec::new())),
                        Some(kernel) => {
                            let mut answer = catalogue.answer_with(named(name), vec![kernel]);
                            answer.add_warnings(&diagnostics);
                            self.answer(answer);
                        }
                    }
                }
                catalogue.part(Vec::new(), false)
            });
            (module, variables)
        });

        unknown.retain(|(name, _)| name.contains('<') && is_asked(name));
        if !unknown.is_empty() {
            self.in_plain(|catalogue| {
                let answer = |(name, reasons)| {
                    let mut answer = catalogue.answer(named(name));
                    if let Some(error) = answer.diagnostics.first_mut()
                        && error.location.is_none()
                    {
                        explain(error, reasons);
                    }
                    answer
                };
                unknown.into_iter().map(answer).collect()
            })?;
        }
        Ok(probed)
    }
}

fn named(name: &str) -> Selection {
    Selection::Named(name.to_owned())
}

fn instance<'ctx, 'a>(
    catalogue: &Catalogue<'ctx, 'a>,
    name: &str,
    symbol: &str,
) -> Option<Candidate<'ctx, 'a>> {
    let mut kernel = catalogue.kernels.iter().find(|it| it.names.symbol == symbol)?.clone();
    if kernel.names.short.len() > READABLE_NAME.max(name.len()) {
        kernel.names.short = name.trim().to_owned();
    }
    Some(kernel)
}

/// Adds what clang said of the name.
fn explain(error: &mut Diagnostic, reasons: Vec<Diagnostic>) {
    let notes = reasons.into_iter().flat_map(|reason| {
        [Note { message: reason.message, location: None }].into_iter().chain(reason.notes)
    });
    error.notes.splice(..0, notes);
}
