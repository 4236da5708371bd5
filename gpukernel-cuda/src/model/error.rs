//! CUDA's error codes, and the way from any failure to one of them.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

use gpukernel_rt::{ErrorKind, FaultKind};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A `cudaError_t`. The driver API has the same numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Code(pub i32);

impl Code {
    pub const SUCCESS: Self = Self(0);
    pub const INVALID_VALUE: Self = Self(1);
    pub const OUT_OF_MEMORY: Self = Self(2);
    pub const NOT_INITIALIZED: Self = Self(3);
    pub const INVALID_PITCH: Self = Self(12);
    pub const INVALID_SYMBOL: Self = Self(13);
    pub const INVALID_CHANNEL_DESCRIPTOR: Self = Self(20);
    pub const INVALID_DIRECTION: Self = Self(21);
    pub const INVALID_FILTER_SETTING: Self = Self(26);
    pub const INVALID_NORM_SETTING: Self = Self(27);
    pub const MISSING_CONFIGURATION: Self = Self(52);
    pub const INVALID_FUNCTION: Self = Self(98);
    pub const NO_DEVICE: Self = Self(100);
    pub const INVALID_DEVICE: Self = Self(101);
    pub const INVALID_IMAGE: Self = Self(200);
    pub const NO_KERNEL_IMAGE: Self = Self(209);
    pub const PEER_ACCESS_UNSUPPORTED: Self = Self(217);
    pub const INVALID_HANDLE: Self = Self(400);
    pub const ILLEGAL_STATE: Self = Self(401);
    pub const NOT_FOUND: Self = Self(500);
    pub const NOT_READY: Self = Self(600);
    pub const ILLEGAL_ADDRESS: Self = Self(700);
    pub const OUT_OF_RESOURCES: Self = Self(701);
    pub const PEER_ACCESS_NOT_ENABLED: Self = Self(705);
    pub const ASSERT: Self = Self(710);
    pub const ALREADY_REGISTERED: Self = Self(712);
    pub const NOT_REGISTERED: Self = Self(713);
    pub const MISALIGNED_ADDRESS: Self = Self(716);
    pub const LAUNCH_FAILURE: Self = Self(719);
    pub const COOPERATIVE_LAUNCH_TOO_LARGE: Self = Self(720);
    pub const NOT_PERMITTED: Self = Self(800);
    pub const NOT_SUPPORTED: Self = Self(801);
    pub const CAPTURE_UNSUPPORTED: Self = Self(900);
    pub const CAPTURE_INVALIDATED: Self = Self(901);
    pub const CAPTURE_MERGE: Self = Self(902);
    pub const CAPTURE_UNMATCHED: Self = Self(903);
    pub const CAPTURE_UNJOINED: Self = Self(904);
    pub const CAPTURE_ISOLATION: Self = Self(905);
    pub const CAPTURE_IMPLICIT: Self = Self(906);
    pub const CAPTURED_EVENT: Self = Self(907);
    pub const CAPTURE_WRONG_THREAD: Self = Self(908);
    pub const UNKNOWN: Self = Self(999);

    /// Fails with this code unless the condition holds.
    pub fn unless(self, holds: bool) -> Result<()> {
        if holds { Ok(()) } else { Err(self.into()) }
    }

    /// For what the code alone would leave a user guessing at. The reason is printed, once.
    pub fn because(self, reason: impl ToString) -> Error {
        Error { code: self, reason: Some(reason.to_string().into()) }
    }

    pub fn of(outcome: Result<()>) -> Self {
        outcome.map_or_else(|error| error.code, |()| Self::SUCCESS)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Error {
    pub code: Code,
    pub reason: Option<Box<str>>,
}

impl Error {
    /// Prints its reason, unless that has been done before.
    pub fn tell(&self) {
        /// Reasons can hold addresses, so there may be no end of them.
        const MOST: usize = 100;
        static TOLD: Mutex<BTreeSet<Box<str>>> = Mutex::new(BTreeSet::new());
        if let Some(reason) = &self.reason
            && let mut told = lock(&TOLD)
            && told.len() < MOST
            && told.insert(reason.clone())
        {
            let _ = writeln!(io::stderr(), "gpukernel: {reason}");
        }
    }
}

impl From<Code> for Error {
    fn from(code: Code) -> Self {
        Self { code, reason: None }
    }
}

impl From<gpukernel_rt::Error> for Error {
    fn from(error: gpukernel_rt::Error) -> Self {
        let code = match (&error, error.kind()) {
            (gpukernel_rt::Error::Fault(fault), _) => match fault.kind() {
                FaultKind::Assert => Code::ASSERT,
                FaultKind::Misaligned => Code::MISALIGNED_ADDRESS,
                FaultKind::OutOfBounds | FaultKind::NullPointer | FaultKind::BadTexture => {
                    Code::ILLEGAL_ADDRESS
                }
                _ => Code::LAUNCH_FAILURE,
            },
            // Programs try allocations that they can do without.
            (_, ErrorKind::OutOfMemory) => return Code::OUT_OF_MEMORY.into(),
            (_, ErrorKind::NoDevice) => Code::NO_DEVICE,
            (_, ErrorKind::Environment | ErrorKind::Forked) => Code::NOT_INITIALIZED,
            (_, ErrorKind::Artifact) => Code::INVALID_IMAGE,
            (_, ErrorKind::Refused | ErrorKind::Build) => Code::NO_KERNEL_IMAGE,
            (_, ErrorKind::Unsupported) => Code::NOT_SUPPORTED,
            (_, ErrorKind::InvalidLaunch) => Code::OUT_OF_RESOURCES,
            (_, ErrorKind::Driver) => Code::UNKNOWN,
            _ => Code::INVALID_VALUE,
        };
        code.because(error)
    }
}

/// Runs the body of a C function: it prints a failure's reason, and stops a panic.
pub(crate) fn guard<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    let outcome = catch_unwind(AssertUnwindSafe(body));
    outcome.unwrap_or_else(|_| Err(Code::UNKNOWN.into())).inspect_err(Error::tell)
}

/// `what` is a function's name, or a phrase such as "a cluster of blocks".
pub(crate) fn not_supported(what: &str) -> Error {
    Code::NOT_SUPPORTED.because(format_args!("{what} is not supported"))
}

/// Locks a mutex even if a thread panicked under it: each of ours is consistent between steps.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
