//! Threads on which neither a deep recursion nor a panic ends the process.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::Builder;

use gpukernel_abi::Diagnostic;

/// Types and expressions are walked recursively, and templates nest them a thousand deep.
pub const STACK_BYTES: usize = 256 << 20;

/// Runs `work` on a stack of its own, where a panic fails this source alone.
pub fn isolated<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Diagnostic> {
    std::thread::scope(|scope| {
        let builder = Builder::new().stack_size(STACK_BYTES);
        let thread = builder.spawn_scoped(scope, work).map_err(|error| {
            Diagnostic::error(format!("cannot start the compiler's thread: {error}"))
        })?;
        thread.join().map_err(internal_error)
    })
}

/// Does `work` on this thread, where a panic fails that work alone.
pub fn guarded<T>(work: impl FnOnce() -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
    catch_unwind(AssertUnwindSafe(work)).map_err(internal_error)?
}

fn internal_error(panic: Box<dyn Any + Send>) -> Diagnostic {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
    Diagnostic::error(format!("internal compiler error: {text}"))
        .with_help("this is a bug in gpukernel; please report it with the source")
}
