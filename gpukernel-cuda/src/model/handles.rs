//! The numbers that C holds in place of our objects. None is ever used again or for two kinds of
//! object, so a wrong one is an error and not a crash.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use super::error::{Code, Result, lock};

pub(crate) struct Handles<T>(Mutex<BTreeMap<usize, Arc<T>>>);

impl<T> Handles<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    pub fn insert(&self, object: impl Into<Arc<T>>) -> usize {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        // They look like aligned pointers. A second copy of this library in the process has others.
        let first = (&raw const NEXT).addr() << 12;
        let handle = first.wrapping_add(NEXT.fetch_add(16, Ordering::Relaxed));
        lock(&self.0).insert(handle, object.into());
        handle
    }

    pub fn get(&self, handle: usize) -> Result<Arc<T>> {
        lock(&self.0).get(&handle).cloned().ok_or(Code::INVALID_HANDLE.into())
    }

    pub fn remove(&self, handle: usize) -> Result<Arc<T>> {
        lock(&self.0).remove(&handle).ok_or(Code::INVALID_HANDLE.into())
    }

    /// The objects are dropped outside the lock.
    pub fn remove_if(&self, is_doomed: impl Fn(&T) -> bool) {
        let mut all = lock(&self.0);
        let doomed: Vec<_> = all.iter().filter(|it| is_doomed(it.1)).map(|it| *it.0).collect();
        let removed: Vec<_> = doomed.iter().map(|handle| all.remove(handle)).collect();
        drop(all);
        drop(removed);
    }
}
