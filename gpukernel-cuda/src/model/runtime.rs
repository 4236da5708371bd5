//! What the driver API must know of the runtime API: that it has been used, since it then holds the
//! primary contexts, and makes one current on any thread that has no context.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};

static IS_USED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static IS_USED_BY_THREAD: Cell<bool> = const { Cell::new(false) };
}

pub(crate) fn note_use() {
    if !IS_USED_BY_THREAD.replace(true) && !is_used() {
        IS_USED.store(true, Ordering::Relaxed);
    }
}

pub(crate) fn is_used() -> bool {
    IS_USED.load(Ordering::Relaxed)
}

/// Whether this thread has used it since this was last asked.
pub(crate) fn take_use_by_thread() -> bool {
    IS_USED_BY_THREAD.take()
}
