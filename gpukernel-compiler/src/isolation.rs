//! Keeps a deep recursion or a panic from ending the process.

use gpukernel_abi::Diagnostic;

/// Types and expressions are walked recursively, and templates nest them a thousand deep.
const STACK_BYTES: usize = 256 << 20;

/// Runs `work` on a stack of its own, where a panic fails this source alone.
pub fn isolated<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Diagnostic> {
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
