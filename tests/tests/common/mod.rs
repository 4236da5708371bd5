//! What the suites that link the compiler share.

use std::path::Path;

use gpukernel_abi::Artifact;
use gpukernel_build::{Options, Request, Selection, Source};

/// Compiles every kernel of `file`, whose path starts at `root`, and that one at this package.
/// The error is the compiler's messages.
pub fn compile(
    root: impl AsRef<Path>,
    file: impl AsRef<Path>,
    options: Options,
) -> Result<Artifact, String> {
    let response = gpukernel_compiler::compile(&Request {
        root: Path::new(env!("CARGO_MANIFEST_DIR")).join(root),
        source: Source::File(file.as_ref().into()),
        selection: Selection::All,
        options,
    });
    let messages: Vec<_> = response.diagnostics.iter().map(ToString::to_string).collect();
    response.artifact.ok_or_else(|| messages.join("\n"))
}
