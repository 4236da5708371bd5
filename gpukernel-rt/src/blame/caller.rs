//! The host threads that faults are reported to.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::thread;
use std::time::{Duration, Instant};

/// A host thread.
#[derive(Clone, Default)]
pub(crate) struct Caller(Arc<Life>);

#[derive(Default)]
struct Life {
    has_launched: AtomicBool,
    has_ended: AtomicBool,
    /// How often another thread has waited for it to end, in vain.
    false_alarms: AtomicU32,
}

#[derive(Default)]
struct Current(Caller);

impl Drop for Current {
    fn drop(&mut self) {
        self.0.0.has_ended.store(true, Ordering::Release);
    }
}

thread_local! {
    static CURRENT: Current = Current::default();
}

impl Caller {
    /// In a thread-local's destructor, this may be a thread that has ended.
    pub fn current() -> Self {
        (CURRENT.try_with(|current| current.0.clone()))
            .unwrap_or_else(|_| Current::default().0.clone())
    }

    /// Lends the current thread, which is quicker than owning it.
    pub fn with<R>(mut body: impl FnMut(&Self) -> R) -> R {
        CURRENT.try_with(|current| body(&current.0)).unwrap_or_else(|_| body(&Self::current()))
    }

    #[inline]
    pub fn note_launch() {
        let _ = CURRENT.try_with(|current| current.0.0.has_launched.store(true, Ordering::Relaxed));
    }

    pub fn has_launched(&self) -> bool {
        self.0.has_launched.load(Ordering::Relaxed)
    }

    pub fn has_ended(&self) -> bool {
        self.0.has_ended.load(Ordering::Acquire)
    }

    /// Whether the thread has ended or is doing so. It gives up early once `is_moot`.
    ///
    /// `thread::scope` returns before its threads have run their destructors, and nothing tells
    /// such a thread from one that goes on. So this waits a while, and less for a thread that has
    /// gone on before.
    pub fn is_ending(&self, is_moot: impl Fn() -> bool) -> bool {
        let halvings = self.0.false_alarms.load(Ordering::Relaxed).min(6);
        let deadline = Instant::now() + Duration::from_millis(256 >> halvings);
        while !self.has_ended() && !is_moot() {
            if Instant::now() > deadline {
                self.0.false_alarms.store(halvings + 1, Ordering::Relaxed);
                break;
            }
            thread::sleep(Duration::from_micros(200));
        }
        self.has_ended()
    }
}

impl PartialEq for Caller {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
