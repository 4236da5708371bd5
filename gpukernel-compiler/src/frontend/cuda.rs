//! Compiles CUDA C++ to an NVPTX module.

use gpukernel_abi::Diagnostic;
use gpukernel_build::{Request, Selection};
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};
use inkwell::values::BasicValueEnum;

use super::clang::{self, Job};
use super::debug_info::{self, Metadata, TypeTable, names::Aliases};
use super::source::{self, SourceFile};
use super::{Failed, HEADER_PREFIX, Loaded, Report, Unit, kernels, repairs, selection};

/// The variable that takes the address of a named kernel, so that C++ itself resolves the name.
pub const PROBE: &str = "__gk_selected";
/// What the probe's line is called in clang's messages.
const PROBE_FILE: &str = "<name>";

/// A kernel whose own name is longer goes by the one that the request gave.
const READABLE_NAME: usize = 100;

const FLAGS: &[&str] = &[
    "-x cuda --cuda-device-only --cuda-feature=+ptx85",
    // An installed toolkit must make no difference.
    "-nocudainc -nocudalib --cuda-path=<none> -Wno-unknown-cuda-version",
    // The default id is a hash of the source's absolute path.
    "-fuse-cuid=none",
    "-g --cuda-noopt-device-debug -Xclang -debug-info-kind=standalone",
    "-ffp-contract=fast -fsigned-char",
    repairs::FLAGS,
    // What nvcc accepts.
    super::tolerance::FLAGS,
    "-Wno-register -Wno-c++11-narrowing -Wno-reserved-user-defined-literal",
    "-Wno-missing-template-arg-list-after-template-kw -Wno-invalid-constexpr",
    "-Wno-enum-constexpr-conversion -Wno-dynamic-exception-spec -Wno-non-pod-varargs",
    "-Wno-writable-strings -Wno-pragma-once-outside-header -Wno-vla-cxx-extension",
];

/// Names local arrays, and guards divisions before LLVM can fold one by zero away.
const CHECKED_FLAGS: &str = "-fno-discard-value-names -Xclang -fsanitize=integer-divide-by-zero \
    -Xclang -fsanitize-trap=integer-divide-by-zero";

pub fn load<'ctx>(
    context: &'ctx Context,
    request: &Request,
    source: &SourceFile,
    report: &mut Report,
) -> Result<Loaded<'ctx>, Failed> {
    let attempt = |probe: Option<&str>| {
        let mut own = Report::default();
        let loaded = compile(context, request, source, probe, &mut own)
            .and_then(|module| describe(module, request, source, &mut own));
        (loaded, own)
    };
    let (loaded, own) = match &request.selection {
        Selection::Named(name) => {
            report.check(check_name(name))?;
            by_name(name, attempt)
        }
        _ => attempt(None),
    };
    report.diagnostics.extend(own.diagnostics);
    report.inputs.extend(own.inputs);
    loaded
}

type Attempt<'ctx> = (Result<Loaded<'ctx>, Failed>, Report);

/// The probe instantiates a template and sees through aliases, but cannot name an overload set or
/// a symbol. So each kind of name is tried first in the way that usually finds it.
fn by_name<'ctx>(name: &str, attempt: impl Fn(Option<&str>) -> Attempt<'ctx>) -> Attempt<'ctx> {
    if !name.contains('<') {
        let plain = attempt(None);
        if !matches!(plain.0, Err(Failed::Selection)) {
            return plain;
        }
        return Some(attempt(Some(name))).filter(|it| it.0.is_ok()).unwrap_or(plain);
    }
    let (probed, probe_report) = attempt(Some(name));
    if !matches!(probed, Err(Failed::Selection)) {
        return (probed, probe_report);
    }
    let (plain, mut report) = attempt(None);
    if let (Err(Failed::Selection), Some(error)) = (&plain, report.diagnostics.last_mut()) {
        let reasons = probe_report.diagnostics.into_iter().filter(is_about_name);
        let notes = reasons.flat_map(|reason| {
            let head = gpukernel_abi::Note { message: reason.message, location: None };
            [head].into_iter().chain(reason.notes)
        });
        error.notes.splice(..0, notes);
    }
    (plain, report)
}

fn is_about_name(diagnostic: &Diagnostic) -> bool {
    diagnostic.location.as_ref().is_some_and(|it| it.file == PROBE_FILE)
}

/// The name becomes C++, where it must stay one expression.
fn check_name(name: &str) -> Result<(), Diagnostic> {
    let escapes = ["//", "/*", ";", "#", "\\", "\""].iter().any(|it| name.contains(it));
    if escapes || name.trim().is_empty() || name.contains('\0') {
        let error = Diagnostic::error(format!("{name:?} is not the name of a kernel"));
        return Err(error.with_help("write it as in C++, such as `ops::scale<float, 4>`"));
    }
    Ok(())
}

pub fn compile<'ctx>(
    context: &'ctx Context,
    request: &Request,
    source: &SourceFile,
    probe: Option<&str>,
    report: &mut Report,
) -> Result<Module<'ctx>, Failed> {
    let mut text = Vec::new();
    if source.path.is_none() {
        text.extend(format!("#line 1 \"{}\"\n", source.name).bytes());
    }
    text.extend(&source.bytes);
    if let Some(name) = probe {
        let probe = format!("__attribute__((device)) void* {PROBE} = (void*){name};");
        // A file may include itself, to repeat its text under other macros.
        let guard = "#if __INCLUDE_LEVEL__ == 0";
        text.extend(format!("\n\n{guard}\n#line 1 \"{PROBE_FILE}\"\n{probe}\n#endif\n").bytes());
    }
    let job = Job {
        root: &request.root,
        name: &source.name,
        path: source.path.as_deref(),
        text: &text,
        flags: FLAGS,
        args: &report.check(arguments(request, source))?,
    };
    let (output, module) = report.check(repairs::compile(context, &job))?;
    report.inputs.extend(output.headers);
    report.diagnostics.extend(output.diagnostics);
    for note in report.diagnostics.iter_mut().flat_map(|it| &mut it.notes) {
        note.location.take_if(|place| place.file == PROBE_FILE);
    }
    match module {
        Some(module) => Ok(module),
        None if report.diagnostics.iter().any(is_about_name) => Err(Failed::Selection),
        None => Err(Failed::Source),
    }
}

fn arguments(request: &Request, source: &SourceFile) -> Result<Vec<String>, Diagnostic> {
    let options = &request.options;
    let arch = options.arch.as_deref().unwrap_or("sm_80");
    let mut args = vec![
        format!("-std={}", options.std.as_deref().unwrap_or("c++17")),
        format!("--cuda-gpu-arch={}", check_arch(arch)?),
        format!("-isystem{}", HEADER_PREFIX.trim_end_matches('/')),
        format!("--system-header-prefix={HEADER_PREFIX}"),
        format!("-include{HEADER_PREFIX}cuda_runtime.h"),
    ];
    if options.checked {
        args.extend(CHECKED_FLAGS.split(' ').map(str::to_owned));
    }
    if options.fast_math {
        args.push("-D__USE_FAST_MATH__".to_owned());
    }
    for define in &options.defines {
        source::split_define(define)?;
        args.push(format!("-D{define}"));
    }
    for folder in &options.include {
        let folder = source::relative_name(&request.root, folder)?;
        args.push(format!("-I{}", clang::operand(&folder)));
    }
    let text = source.text();
    if ["typedef", "using", "struct"].iter().any(|word| text.contains(word)) {
        // Keeps the typedefs that only template arguments use, and the structs that no kernel does.
        args.extend(["-Xclang", "-debug-info-kind=unused-types"].map(String::from));
    }
    Ok(args)
}

fn check_arch(arch: &str) -> Result<String, Diagnostic> {
    let number = arch.strip_prefix("sm_").or(arch.strip_prefix("compute_"));
    match number.filter(|it| it.trim_end_matches(['a', 'f']).parse::<u16>().is_ok()) {
        Some(number) => Ok(format!("sm_{number}")),
        None => Err(Diagnostic::error(format!("`{arch}` is not a CUDA architecture"))
            .with_help("write one such as `sm_70`, `sm_80` or `sm_90`")),
    }
}

fn describe<'ctx>(
    module: Module<'ctx>,
    request: &Request,
    source: &SourceFile,
    report: &mut Report,
) -> Result<Loaded<'ctx>, Failed> {
    let probed = take_probe(&module);
    let printed = module.print_to_string();
    let printed = printed.to_string_lossy();
    let metadata = Metadata::new(&printed);
    let mut table = TypeTable::new(Aliases::new(metadata.nodes(), &source.name));
    let all = kernels::find(&module, &metadata, &table.aliases);

    let probed = all.iter().find(|it| Some(&it.names.symbol) == probed.as_ref());
    let selected = match (probed.cloned(), &request.selection) {
        (Some(mut kernel), Selection::Named(name)) => {
            if kernel.names.short.len() > READABLE_NAME.max(name.len()) {
                kernel.names.short = name.trim().to_owned();
            }
            vec![kernel]
        }
        _ => {
            let selected = selection::select(&all, &request.selection, source);
            report.check(selected).map_err(|_| Failed::Selection)?
        }
    };
    let (kernels, refused) = kernels::declare(&mut table, &module, selected, true);
    let variables = debug_info::variables(&mut table, &module, &metadata);
    if !matches!(request.selection, Selection::Named(_)) {
        debug_info::add_plain_structs(&mut table, &metadata, &source.name);
    }
    let types = table.types;
    let unit = Unit { module, types, kernels, variables, is_cuda: true };
    Ok(Loaded { unit, refused })
}

/// The symbol that the probe points at. The probe is left dead, for the clean-up to remove.
fn take_probe(module: &Module<'_>) -> Option<String> {
    let probe = module.get_global(PROBE)?;
    let BasicValueEnum::PointerValue(target) = probe.get_initializer()? else {
        return None;
    };
    probe.set_initializer(&target.get_type().const_null());
    probe.set_linkage(Linkage::Internal);
    Some(target.get_name().to_string_lossy().into_owned())
}
