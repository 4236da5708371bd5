//! Keeps the child of a `fork` away from the drivers.
//!
//! The child has none of a driver's threads, and any lock, ours too, may be held for ever. So it
//! must not wait, lock or release: whatever would do so checks here first.

use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};

static IS_CHILD: AtomicBool = AtomicBool::new(false);

/// To be called before the first call to a driver. A child forked earlier may start its own.
pub(crate) fn watch() {
    #[cfg(unix)]
    {
        type Handler = Option<extern "C" fn()>;
        unsafe extern "C" {
            safe fn pthread_atfork(prepare: Handler, parent: Handler, child: Handler) -> i32;
        }
        extern "C" fn note() {
            IS_CHILD.store(true, Ordering::Relaxed);
        }
        pthread_atfork(None, None, Some(note));
    }
}

#[inline]
pub(crate) fn is_child() -> bool {
    IS_CHILD.load(Ordering::Relaxed)
}

#[inline]
pub(crate) fn check() -> Result<()> {
    if is_child() { Err(Error::Forked) } else { Ok(()) }
}

/// A value that a child leaks, because dropping it would call the driver.
pub(crate) struct ParentOwned<T>(ManuallyDrop<T>);

impl<T> ParentOwned<T> {
    pub fn new(value: T) -> Self {
        Self(ManuallyDrop::new(value))
    }
}

impl<T> Deref for ParentOwned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> Drop for ParentOwned<T> {
    fn drop(&mut self) {
        if !is_child() {
            // SAFETY: the value is not used again.
            unsafe { ManuallyDrop::drop(&mut self.0) };
        }
    }
}
