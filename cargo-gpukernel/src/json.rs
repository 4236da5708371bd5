//! Diagnostics as the messages of `cargo build --message-format json`.

use gpukernel_abi::Diagnostic;
use gpukernel_build::render::Sources;
use serde_json::{Value, json};

use crate::workspace::Kernels;

pub fn compiler_message(
    diagnostic: &Diagnostic,
    sources: Sources,
    ansi: bool,
    owner: Option<&Kernels>,
) -> Value {
    let rendered = sources.render(diagnostic, ansi) + "\n\n";
    json!({
        "reason": "compiler-message",
        "package_id": owner.map(|owner| &owner.package.id),
        "manifest_path": owner.map(|owner| &owner.package.manifest_path),
        "target": owner.map(|owner| owner.target),
        "message": gpukernel_build::json::diagnostic(diagnostic, sources, &rendered),
    })
}

pub fn build_failed() -> Value {
    json!({ "reason": "build-finished", "success": false })
}
