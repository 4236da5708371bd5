//! The device half of a file.

use gpukernel_abi::image::Image;
use gpukernel_abi::{Artifact, Diagnostic, Refusal, Severity, Signature, Types, Variable};
use gpukernel_build::Options;
use inkwell::context::Context;
use inkwell::module::Module;
use rustc_hash::FxHashMap;

use super::arguments::Input;
use super::relocatable::{Code, Settings};
use crate::frontend::import::Globals;
use crate::frontend::llvm::{DataLayout, Val};
use crate::frontend::report::{Failed, Report};
use crate::frontend::{Reading, cuda, whole};

/// What the host half needs of it.
pub struct Half {
    pub payload: Payload,
    /// By symbol, the size of each parameter. A kernel that is refused has none.
    pub kernels: FxHashMap<String, Vec<u64>>,
    pub managed: Vec<Variable>,
}

pub enum Payload {
    Image(Image),
    Relocatable(Code),
}

impl Half {
    /// `image` holds `artifact`.
    pub fn whole(artifact: Artifact, image: Image) -> Self {
        let kernels = artifact.kernels.iter().map(|it| sizes(&it.signature, &artifact.types));
        Self {
            payload: Payload::Image(image),
            kernels: kernels.chain(artifact.refused.iter().map(no_sizes)).collect(),
            managed: artifact.variables.into_iter().filter(|it| it.managed).collect(),
        }
    }
}

fn sizes(signature: &Signature, types: &Types) -> (String, Vec<u64>) {
    (signature.symbol.clone(), signature.params.iter().map(|it| types[it.ty].size).collect())
}

fn no_sizes(refusal: &Refusal) -> (String, Vec<u64>) {
    (refusal.signature.symbol.clone(), Vec::new())
}

pub fn half(input: &Input<'_>, report: &mut Report) -> Result<Half, Failed> {
    let (job, context) = (input.job, Context::create());
    let module = compile(&context, input, report)?;
    if !job.relocatable {
        let artifact = translate(module, &input.options(), report)?;
        let image = image(&artifact, job.arch());
        return Ok(Half::whole(artifact, image));
    }
    let (id, arch) = (input.id.clone(), job.arch());
    let settings = Settings { id, arch, fast_math: job.fast_math, checked: job.checked };
    let bitcode = module.write_bitcode_to_memory().as_slice().to_vec();
    let part = whole::part(&module);
    let mut globals = Globals::new(DataLayout::of(&module));
    for global in Val::globals(&module).filter(|it| it.is_managed()) {
        if let Some(decl) = part.variables.iter().find(|it| it.symbol == global.name()) {
            globals.declare(global, decl.name.clone(), decl.ty);
        }
    }
    let kernels = part.kernels.iter().map(|it| sizes(&it.signature, &part.types));
    Ok(Half {
        payload: Payload::Relocatable(Code { settings, bitcode }),
        kernels: kernels.chain(part.refused.iter().map(no_sizes)).collect(),
        managed: globals.finish().into_iter().filter(|it| it.managed).collect(),
    })
}

pub fn compile<'ctx>(
    context: &'ctx Context,
    input: &Input<'_>,
    report: &mut Report,
) -> Result<Module<'ctx>, Failed> {
    let args = arguments(input);
    let job = input.clang_job(cuda::FLAGS, &args);
    whole::compile(context, &job, Reading::DeviceHalf, report).inspect(join_statics)
}

/// In relocatable code, clang gives a `static` variable a suffix from where host code first uses it.
/// The kernels before that place are left with the old name.
fn join_statics(module: &Module<'_>) {
    for global in module.get_globals() {
        let name = global.get_name().to_string_lossy();
        let old = name.rsplit_once("__static__").and_then(|(old, _)| module.get_global(old));
        if let Some(old) = old.filter(|it| it.is_declaration()) {
            old.as_pointer_value().replace_all_uses_with(global.as_pointer_value());
        }
    }
}

pub fn preprocess(input: &Input<'_>, report: &mut Report) -> Result<Vec<u8>, Failed> {
    let args = [arguments(input), vec!["-E".to_owned()]].concat();
    let output = report.check(input.clang_job(cuda::FLAGS, &args).run())?;
    let has_error = output.diagnostics.iter().any(|it| it.severity == Severity::Error);
    report.inputs.extend(output.headers);
    report.diagnostics.extend(output.diagnostics);
    output.bitcode.filter(|_| !has_error).ok_or(Failed)
}

fn arguments(input: &Input<'_>) -> Vec<String> {
    let mut args = [&input.args[..], &input.host_flags.for_device].concat();
    if input.job.checked {
        args.extend(cuda::CHECKED_FLAGS.split_whitespace().map(String::from));
    }
    if input.job.no_fmad {
        args.push("-ffp-contract=off".to_owned());
    }
    args
}

/// Translates every kernel, and warns of each that is refused.
pub fn translate(
    module: Module<'_>,
    options: &Options,
    report: &mut Report,
) -> Result<Artifact, Failed> {
    let artifact = whole::artifact(module, |unit| crate::translate::translate(unit, options));
    let artifact = report.check(artifact)?;
    report.check(artifact.validate().map_err(Diagnostic::error))?;
    report.diagnostics.extend(artifact.refused.iter().map(|refusal| Diagnostic {
        severity: Severity::Warning,
        message: format!("{}, so launching it will fail", refusal.reason.message),
        ..refusal.reason.clone()
    }));
    Ok(artifact)
}

pub fn image(artifact: &Artifact, arch: u32) -> Image {
    Image { arch, artifact: artifact.to_bytes() }
}
