//! The tool's end of a conversation with the macro or the command.

use std::io;

use gpukernel_build::store::protocol::{self, Task};
use gpukernel_build::{Enquiry, Survey};
use gpukernel_compiler::Limits;

use crate::workspace::Declared;

/// The caller reports a panic or a signal here as a bug in gpukernel, unless a limit caused it.
pub fn serve(task: Task) -> io::Result<()> {
    Limits { seconds: protocol::SECONDS, memory_gib: protocol::MEMORY_GIB }.apply(None);
    match task {
        Task::Compile => protocol::serve(gpukernel_compiler::compile_batch),
        Task::Signatures => protocol::serve(gpukernel_compiler::signatures),
        Task::Ir => protocol::serve(gpukernel_compiler::ir_text),
        Task::Survey => protocol::serve(survey),
    }
}

/// This process has the macro's environment, and so sees the same `${VAR}`s.
fn survey(Enquiry { request, declared_in }: &Enquiry) -> Survey {
    let Some(declared) = Declared::scan(&request.root, declared_in.as_deref()) else {
        return Survey::default();
    };
    declared.survey(request, |it, package| it.request(package, |name| std::env::var(name).ok()))
}
