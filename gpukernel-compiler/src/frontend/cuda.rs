//! Compiles CUDA C++ to an NVPTX module.

use std::path::Path;

use gpukernel_abi::Diagnostic;
use gpukernel_build::{Options, Request};
use inkwell::context::Context;
use inkwell::module::Module;

use super::clang::{self, Job};
use super::report::{Failed, Report};
use super::source::{self, SourceFile};
use super::{HEADER_PREFIX, probes, repairs};

/// How many errors clang reports by default.
const ERROR_LIMIT: usize = 20;

pub const FLAGS: &[&str] = &[
    "-x cuda --cuda-device-only --cuda-feature=+ptx85",
    "-g --cuda-noopt-device-debug -Xclang -debug-info-kind=standalone",
    "-ffp-contract=fast",
    // `new` gives null when the heap is full.
    "-fcheck-new",
    repairs::FLAGS,
    super::tolerance::FLAGS,
    DIALECT_FLAGS,
];

/// The flags that host code needs too.
pub const DIALECT_FLAGS: &str = concat!(
    // An installed toolkit must make no difference.
    "-nocudainc -nocudalib --cuda-path=<none> -Wno-unknown-cuda-version ",
    // The default id is a hash of the source's absolute path.
    "-fuse-cuid=none -fsigned-char ",
    // What nvcc accepts.
    "-Xclang -fcuda-allow-variadic-functions -Wno-return-mismatch -Wno-increment-bool ",
    "-Wno-register -Wno-c++11-narrowing -Wno-reserved-user-defined-literal ",
    "-Wno-missing-template-arg-list-after-template-kw -Wno-invalid-constexpr ",
    "-Wno-enum-constexpr-conversion -Wno-dynamic-exception-spec -Wno-non-pod-varargs ",
    "-Wno-writable-strings -Wno-pragma-once-outside-header -Wno-vla-cxx-extension",
);

/// Names local arrays, and guards divisions before LLVM can fold one by zero away.
pub const CHECKED_FLAGS: &str = "-fno-discard-value-names -Xclang -fsanitize=integer-divide-by-zero \
    -Xclang -fsanitize-trap=integer-divide-by-zero";

/// The module has a [probe](probes) for each of `names`.
pub fn compile<'ctx>(
    context: &'ctx Context,
    request: &Request,
    source: &SourceFile,
    names: &[&str],
    report: &mut Report,
) -> Result<Module<'ctx>, Failed> {
    let mut text = Vec::new();
    if source.path.is_none() {
        text.extend(format!("#line 1 \"{}\"\n", source.name).bytes());
    }
    let own = text.len()..text.len() + source.bytes.len();
    text.extend(&source.bytes);
    let mut args = report.check(arguments(request, source))?;
    if !names.is_empty() {
        text.extend(probes::text(names).bytes());
        args.push(format!("-ferror-limit={}", ERROR_LIMIT * names.len()));
    }
    let job = Job {
        root: &request.root,
        name: &source.name,
        path: source.path.as_deref(),
        text: &text,
        flags: FLAGS,
        args: &args,
    };
    let (output, module) =
        report.check(repairs::compile(context, &job, own, repairs::Reading::Kernels))?;
    report.inputs.extend(output.headers);
    report.absent.extend(output.absent);
    report.diagnostics.extend(output.diagnostics);
    module.ok_or(Failed)
}

/// The language, the architecture and our headers. The user's folders and macros are left to the caller.
pub fn common_arguments(root: &Path, options: &Options) -> Result<Vec<String>, Diagnostic> {
    let arch = options.arch.as_deref().unwrap_or("sm_80");
    let mut args = vec![
        format!("-std={}", options.std.as_deref().unwrap_or("c++17")),
        format!("--cuda-gpu-arch={}", check_arch(arch)?),
        format!("-isystem{}", HEADER_PREFIX.trim_end_matches('/')),
        format!("--system-header-prefix={HEADER_PREFIX}"),
        format!("-include{HEADER_PREFIX}cuda_runtime.h"),
    ];
    args.extend(super::cccl::arguments(root, options)?);
    if options.fast_math {
        args.push("-D__USE_FAST_MATH__".to_owned());
    }
    Ok(args)
}

/// The user's macros and folders.
pub fn users_arguments(root: &Path, options: &Options) -> Result<Vec<String>, Diagnostic> {
    let mut args = Vec::new();
    for define in &options.defines {
        source::split_define(define)?;
        args.push(format!("-D{define}"));
    }
    for folder in &options.include {
        args.push(format!("-I{}", clang::operand(&source::relative_name(root, folder)?)));
    }
    Ok(args)
}

fn arguments(request: &Request, source: &SourceFile) -> Result<Vec<String>, Diagnostic> {
    let options = &request.options;
    let mut args = common_arguments(&request.root, options)?;
    if options.checked {
        args.extend(CHECKED_FLAGS.split(' ').map(str::to_owned));
    }
    args.extend(users_arguments(&request.root, options)?);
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
