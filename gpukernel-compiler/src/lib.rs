//! Translates a CUDA, LLVM IR or OpenCL C source to an artifact.
//!
//! This crate is internal to gpukernel. Its Rust interface may change in any release.

#![deny(unsafe_code)]

#[doc(hidden)]
pub mod alone;
mod analysis;
mod capabilities;
mod emit;
mod frontend;
mod ir;
mod layout;
mod limits;
mod passes;
mod prelude;
mod translate;

use gpukernel_abi::{Artifact, Diagnostic, Kernel, Refusal};
use gpukernel_build::{Answers, Batch, Request, Response};
use inkwell::context::Context;

use crate::frontend::Unit;
pub use crate::frontend::{Toolchain, toolchain};
pub use crate::limits::Limits;

/// Types and expressions are walked recursively, and templates nest them a thousand deep.
const STACK_BYTES: usize = 256 << 20;

/// Compiles the selected kernels.
pub fn compile(request: &Request) -> Response {
    compile_batch(&request.clone().into()).into_response(&request.selection)
}

/// Compiles a source once for several selections.
pub fn compile_batch(batch: &Batch) -> Answers {
    respond(batch, |unit| translate::translate(unit, &batch.request.options))
}

/// The selected kernels in the text form of our IR.
pub fn ir_text(request: &Request) -> Result<String, Vec<Diagnostic>> {
    let text = isolated(|| {
        let context = Context::create();
        let unit = frontend::load(&context, request)?;
        translate::describe(unit, &request.options).map_err(|error| vec![error])
    });
    text.map_err(|error| vec![error])?
}

/// Describes the selected kernels without translating them: each has its signature and its
/// layout, and no programs.
pub fn signatures(request: &Request) -> Response {
    let checked = request.options.checked;
    let answers = respond(&request.clone().into(), |unit| Ok(untranslated(unit, checked)));
    let mut response = answers.into_response(&request.selection);
    for kernel in response.artifact.iter_mut().flat_map(|it| &mut it.kernels) {
        kernel.programs.clear();
    }
    response
}

fn respond(
    batch: &Batch,
    translate: impl FnOnce(Unit<'_>) -> Result<Artifact, Diagnostic> + Send,
) -> Answers {
    isolated(|| frontend::respond(&Context::create(), batch, translate)).unwrap_or_else(|error| {
        let (inputs, absent) = Default::default();
        Answers::Failed(Response { artifact: None, diagnostics: vec![error], inputs, absent })
    })
}

fn untranslated(unit: Unit<'_>, checked: bool) -> Artifact {
    let mut artifact = Artifact::default();
    for kernel in unit.kernels {
        let signature = kernel.signature;
        match layout::layout(&signature, &unit.types, checked) {
            Ok(layout) => artifact.kernels.push(Kernel {
                signature,
                layout,
                max_threads: kernel.max_threads,
                programs: Vec::new(),
                nvidia_only: None,
                sites: Vec::new(),
                never_prints: false,
                double_lines: Default::default(),
            }),
            Err(reason) => artifact.refused.push(Refusal { signature, reason }),
        }
    }
    artifact.types = unit.types;
    artifact
}

/// Runs `work` on a stack of its own, where a panic fails this source alone.
fn isolated<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Diagnostic> {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
        let thread = builder.spawn_scoped(scope, work).map_err(|error| {
            Diagnostic::error(format!("cannot start the compiler's thread: {error}"))
        })?;
        thread.join().map_err(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
            Diagnostic::error(format!("internal compiler error: {text}"))
                .with_help("this is a bug in gpukernel; please report it with the source")
        })
    })
}
