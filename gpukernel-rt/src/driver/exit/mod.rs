//! Lets the process exit at once, and safely, while other threads are inside a driver's compiler.
//!
//! `exit` destroys a compiler's static objects under the threads that use them, so those are halted
//! first. That is needed only on Linux: Windows ends them itself, and Apple's compiler is a process.

use std::sync::atomic::{AtomicBool, Ordering};

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod halt;

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
mod halt {
    pub fn watch(_at_exit: &'static std::sync::atomic::AtomicBool) {}

    pub fn haltable(work: impl FnOnce()) {
        work();
    }

    pub fn unhaltable<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
}

static HAS_BEGUN: AtomicBool = AtomicBool::new(false);

/// Whether the process is known to be exiting.
pub(super) fn has_begun() -> bool {
    HAS_BEGUN.load(Ordering::SeqCst)
}

/// To be called by a thread that uses a device, since it may be the one that exits.
pub(crate) fn watch() {
    halt::watch(&HAS_BEGUN);
}

/// Does `work`, which a driver cannot leave half done. An exit waits for it.
pub(crate) fn not_before<T>(work: impl FnOnce() -> T) -> T {
    watch();
    halt::unhaltable(work)
}

/// Does `work` on a thread of our own, which may be halted anywhere in it.
pub(super) fn unless_exiting(work: impl FnOnce()) {
    halt::haltable(|| match has_begun() {
        // Dropping what it holds could call a driver.
        true => std::mem::forget(work),
        false => work(),
    });
}
