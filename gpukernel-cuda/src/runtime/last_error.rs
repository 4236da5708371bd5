//! Each thread's last error.

use std::cell::Cell;

use crate::model::{Code, Result, guard, runtime};

thread_local! {
    static LAST: Cell<Code> = const { Cell::new(Code::SUCCESS) };
}

/// Runs the body of a function of the runtime API.
pub(crate) fn call(body: impl FnOnce() -> Result<()>) -> Code {
    runtime::note_use();
    record(body)
}

/// The same, for what a program does by merely holding kernels.
pub(super) fn record(body: impl FnOnce() -> Result<()>) -> Code {
    let code = Code::of(guard(body));
    if !matches!(code, Code::SUCCESS | Code::NOT_READY) {
        LAST.set(code);
    }
    code
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetLastError() -> Code {
    LAST.replace(Code::SUCCESS)
}

#[unsafe(no_mangle)]
extern "C" fn cudaPeekAtLastError() -> Code {
    LAST.get()
}
