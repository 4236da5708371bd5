//! How launches turned out.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use super::Caller;
use crate::device::Context;
use crate::error::Fault;
use crate::util::lock;

/// What is known of the launches that use one status buffer. A queue numbers its launches from 1.
///
/// The buffer holds only the first fault, so that launch and all later ones count as failed.
pub(crate) struct Verdict {
    pub context: &'static Context,
    /// The index of the queue.
    pub queue: usize,
    /// The launches up to this number ended well.
    cleared: AtomicU64,
    failure: OnceLock<Failure>,
}

pub(crate) struct Failure {
    pub fault: Fault,
    /// The number of the launch.
    pub launch: u64,
    /// The threads that were given it: those that are alive, and always the latest.
    told: Mutex<Vec<Caller>>,
}

/// One launch that may fail.
#[derive(Clone)]
pub(crate) struct Suspect {
    pub verdict: Arc<Verdict>,
    pub launch: u64,
}

pub(crate) enum Outcome<'a> {
    /// Its status buffer has not been read.
    Pending,
    Clean,
    Failed(&'a Failure),
}

impl Verdict {
    pub fn new(context: &'static Context, queue: usize) -> Arc<Self> {
        Arc::new(Self { context, queue, cleared: AtomicU64::new(0), failure: OnceLock::new() })
    }

    /// The verdict can go on to serve later launches.
    pub fn clear(&self, last: u64) {
        self.cleared.store(last, Ordering::Release);
    }

    /// This is final.
    pub fn fail(&self, launch: u64, fault: Fault) {
        self.clear(launch - 1);
        self.failure.get_or_init(|| Failure { fault, launch, told: Mutex::default() });
    }
}

impl Failure {
    pub fn is_known_to(&self, caller: &Caller) -> bool {
        lock(&self.told).contains(caller)
    }

    pub fn is_known(&self) -> bool {
        !lock(&self.told).is_empty()
    }

    pub fn tell(&self, caller: &Caller) {
        let mut told = lock(&self.told);
        told.retain(|other| !other.has_ended() && other != caller);
        told.push(caller.clone());
    }
}

impl Suspect {
    #[inline]
    pub fn outcome(&self) -> Outcome<'_> {
        // `cleared` is read second, because it is written first.
        let failure = self.verdict.failure.get();
        if self.launch <= self.verdict.cleared.load(Ordering::Acquire) {
            return Outcome::Clean;
        }
        failure.map_or(Outcome::Pending, Outcome::Failed)
    }

    #[inline]
    pub fn is_clean(&self) -> bool {
        matches!(self.outcome(), Outcome::Clean)
    }

    #[inline]
    pub fn failure(&self) -> Option<&Failure> {
        match self.outcome() {
            Outcome::Failed(failure) => Some(failure),
            Outcome::Pending | Outcome::Clean => None,
        }
    }

    /// Whether it failed, and the thread has been told.
    pub fn is_known_to(&self, caller: &Caller) -> bool {
        self.failure().is_some_and(|failure| failure.is_known_to(caller))
    }

    #[inline]
    pub fn shares_verdict(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.verdict, &other.verdict)
    }

    /// Whether it counts as failed whenever `other` does.
    pub fn implies(&self, other: &Self) -> bool {
        self.shares_verdict(other) && self.launch >= other.launch
    }
}
