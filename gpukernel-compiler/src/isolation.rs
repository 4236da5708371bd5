//! Threads on which neither a deep recursion nor a panic ends the process.

use std::any::Any;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, mpsc};
use std::thread::Builder;

use gpukernel_abi::Diagnostic;

/// Types and expressions are walked recursively, and templates nest them a thousand deep.
const STACK_BYTES: usize = 256 << 20;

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

/// Maps the items in their order. This thread makes them, and `workers` others do the work, in which
/// a panic fails that item alone. Without workers, it is a plain map.
pub fn in_parallel<T: Send, R: Send>(
    items: impl Iterator<Item = T>,
    workers: usize,
    work: impl Fn(T) -> Result<R, Diagnostic> + Sync,
) -> Vec<Result<R, Diagnostic>> {
    let (sender, receiver) = mpsc::sync_channel::<(usize, T)>(workers);
    let receiver = Mutex::new(receiver);
    let next = || receiver.lock().ok()?.recv().ok();
    let worker = || {
        let guarded =
            |item| catch_unwind(AssertUnwindSafe(|| work(item))).map_err(internal_error)?;
        Vec::from_iter(std::iter::from_fn(next).map(|(index, item)| (index, guarded(item))))
    };
    std::thread::scope(|scope| {
        let start = |_| Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker).ok();
        let threads: Vec<_> = (0..workers).filter_map(start).collect();
        if threads.is_empty() {
            return items.map(&work).collect();
        }
        items.enumerate().for_each(move |it| sender.send(it).expect("the receiver is kept"));
        let done = threads.into_iter().flat_map(|it| it.join().expect("a worker catches panics"));
        done.collect::<BTreeMap<_, _>>().into_values().collect()
    })
}

fn internal_error(panic: Box<dyn Any + Send>) -> Diagnostic {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
    Diagnostic::error(format!("internal compiler error: {text}"))
        .with_help("this is a bug in gpukernel; please report it with the source")
}
