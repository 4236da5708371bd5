//! Translates a CUDA, LLVM IR or OpenCL C source to an artifact.
//!
//! This crate is internal to gpukernel. Its Rust interface may change in any release.

#![deny(unsafe_code)]

#[doc(hidden)]
pub mod alone;
mod analysis;
mod capabilities;
pub mod editor;
mod emit;
mod frontend;
mod ir;
mod isolation;
mod layout;
mod limits;
mod parallel;
mod passes;
mod prelude;
pub mod program;
mod translate;

use gpukernel_abi::{Artifact, Diagnostic, Kernel, Refusal};
use gpukernel_build::{Answers, Batch, Request, Response};
use inkwell::context::Context;

use crate::frontend::Unit;
pub use crate::frontend::{Toolchain, toolchain};
use crate::isolation::isolated;
pub use crate::limits::Limits;
pub use crate::parallel::share_cores_through;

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
