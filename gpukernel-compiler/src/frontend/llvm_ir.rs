//! Loads NVPTX IR or bitcode that another front end wrote.

use gpukernel_abi::{Diagnostic, Note, Severity};
use gpukernel_build::{Batch, Options, Request};
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::targets::{TargetData, TargetTriple};

use super::catalogue::Catalogue;
use super::clang::{self, Job};
use super::part::{self, Part};
use super::report::{Answer, Failed, Report};
use super::source::{Language, SourceFile};
use super::{Unit, cuda, lexer, selection};

const TRIPLE: &str = "nvptx64-nvidia-cuda";
const DATA_LAYOUT: &str = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64";
const LIBDEVICE: &str = "gpukernel/libdevice.h";

pub fn load<'ctx>(
    context: &'ctx Context,
    batch: &Batch,
    source: &SourceFile,
    report: &mut Report,
) -> Result<(Unit<'ctx>, Vec<Answer<Part>>), Failed> {
    let request = &batch.request;
    report.check(parse_apart(request, source))?;
    let module = report.check(clang::parse(context, &source.bytes))?;
    report.check(module.verify().map_err(|it| broken(source, &it.to_string())))?;
    report.check(settle_target(&module, source))?;

    let answers: Vec<_> = Catalogue::with(&module, source, |catalogue| {
        let selections = batch.selections().cloned();
        let selections = selections.chain(selection::guessed(&catalogue.kernels, batch));
        selections.map(|it| catalogue.answer(it)).collect()
    });
    link_libdevice(context, &module, request, report)?;
    let unit = part::merge(module, answers.iter().flat_map(|answer| &answer.found), false);
    Ok((unit, answers))
}

/// LLVM's readers end the process on some broken input, so clang reads it first.
fn parse_apart(request: &Request, source: &SourceFile) -> Result<(), Diagnostic> {
    let job = Job {
        root: &request.root,
        name: &source.name,
        path: source.path.as_deref(),
        text: &source.bytes,
        flags: &["-x ir -w"],
        args: &[format!("--target={TRIPLE}")],
    };
    let output = job.run()?;
    if output.bitcode.is_some() {
        return Ok(());
    }
    let mut errors = output.diagnostics.into_iter();
    let located = errors.find(|it| it.severity == Severity::Error && it.location.is_some());
    Err(located.unwrap_or_else(|| broken(source, &output.stderr)))
}

fn broken(source: &SourceFile, details: &str) -> Diagnostic {
    let mut lines = details.lines().map(str::trim).filter(|line| !line.is_empty());
    let first = lines.next().unwrap_or("LLVM cannot read it");
    let note = |line: &str| Note { message: line.to_owned(), location: None };
    Diagnostic {
        notes: lines.take(2).map(note).collect(),
        ..Diagnostic::error(format!("`{}` is not valid LLVM IR: {first}", source.name))
    }
}

/// Refuses other targets, and gives a module that names none NVPTX's.
fn settle_target(module: &Module<'_>, source: &SourceFile) -> Result<(), Diagnostic> {
    let triple = module.get_triple().as_str().to_string_lossy().into_owned();
    if triple.is_empty() {
        module.set_triple(&TargetTriple::create(TRIPLE));
    } else if !triple.starts_with("nvptx64") {
        let message = format!("`{}` is for `{triple}`, not for 64-bit NVPTX", source.name);
        return Err(Diagnostic::error(message).with_help(format!("compile it for `{TRIPLE}`")));
    }
    if module.get_data_layout().as_str().is_empty() {
        module.set_data_layout(&TargetData::create(DATA_LAYOUT).get_data_layout());
    }
    Ok(())
}

/// Defines the `__nv_*` functions that the module calls. One that our header lacks stays
/// undefined, which refuses only the kernels that reach it.
fn link_libdevice<'ctx>(
    context: &'ctx Context,
    module: &Module<'ctx>,
    request: &Request,
    report: &mut Report,
) -> Result<(), Failed> {
    let undefined = module.get_functions().filter(|it| it.count_basic_blocks() == 0);
    let wanted: Vec<_> = undefined
        .map(|function| function.get_name().to_string_lossy().into_owned())
        .filter(|name| name.starts_with("__nv_") && lexer::is_identifier(name))
        .collect();
    if wanted.is_empty() {
        return Ok(());
    }
    let library = SourceFile {
        name: "<libdevice>".to_owned(),
        path: None,
        bytes: format!("#include <{LIBDEVICE}>\n").into_bytes(),
        language: Language::Cuda,
    };
    let options = Options {
        arch: request.options.arch.clone(),
        fast_math: request.options.fast_math,
        ..Options::default()
    };
    let request = Request { options, ..request.clone() };
    let library = cuda::compile(context, &request, &library, &[], report)?;
    library.strip_debug_info();
    library.set_triple(&module.get_triple());
    library.set_data_layout(&module.get_data_layout());
    for function in library.get_functions().filter(|it| it.count_basic_blocks() > 0) {
        // The linker takes such a function only if the module calls it and has none of its own.
        if function.get_linkage() == inkwell::module::Linkage::External {
            function.set_linkage(inkwell::module::Linkage::LinkOnceODR);
        }
    }
    let linked = module.link_in_module(library);
    report
        .check(linked.map_err(|error| Diagnostic::error(format!("cannot link libdevice: {error}"))))
}
