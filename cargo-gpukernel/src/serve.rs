//! The compiler's end of a request.

use std::process::ExitCode;

use gpukernel_build::store::tool::{self, Task};
use gpukernel_compiler::Limits;

/// The caller reports a panic or a signal here as a bug in gpukernel, unless a limit caused it.
pub fn serve(task: Task) -> ExitCode {
    Limits { seconds: tool::SECONDS, memory_gib: tool::MEMORY_GIB }.apply(None);
    let served = match task {
        Task::Compile => tool::serve(gpukernel_compiler::compile),
        Task::Signatures => tool::serve(gpukernel_compiler::signatures),
        Task::Ir => tool::serve(gpukernel_compiler::ir_text),
    };
    if let Err(error) = served {
        eprintln!("{error}");
        return ExitCode::from(crate::FAILURE);
    }
    ExitCode::SUCCESS
}
