//! Reads a file of a whole program, of which every kernel and variable is wanted.

use gpukernel_abi::{Artifact, Diagnostic};
use inkwell::context::Context;
use inkwell::module::Module;

use super::clang::Job;
use super::debug_info::{self, Metadata, TypeTable, names::Aliases};
use super::kernels::{self, Wanted};
use super::part::{self, Part};
use super::repairs::{self, Reading};
use super::report::{Failed, Report};
use super::unit::Unit;

pub fn compile<'ctx>(
    context: &'ctx Context,
    job: &Job<'_>,
    reading: Reading,
    report: &mut Report,
) -> Result<Module<'ctx>, Failed> {
    let (output, module) =
        report.check(repairs::compile(context, job, 0..job.text.len(), reading))?;
    report.inputs.extend(output.headers);
    report.diagnostics.extend(output.diagnostics);
    module.ok_or(Failed)
}

pub fn part(module: &Module<'_>) -> Part {
    let printed = module.print_to_string();
    let printed = printed.to_string_lossy();
    let metadata = &Metadata::new(&printed);
    let found = kernels::find(module, metadata, &Aliases::default(), Wanted::All);
    let mut table = TypeTable::new(Aliases::default());
    let (kernels, refused) = kernels::declare(&mut table, module, found, true);
    let variables = debug_info::variables(&mut table, module, metadata, Wanted::All);
    Part { types: table.types, kernels, variables, refused }
}

pub fn artifact(
    module: Module<'_>,
    translate: impl FnOnce(Unit<'_>) -> Result<Artifact, Diagnostic>,
) -> Result<Artifact, Diagnostic> {
    let part = part(&module);
    let whole = translate(part::merge(module, [&part].into_iter(), true))?;
    Ok(part.cut_from(&whole))
}
