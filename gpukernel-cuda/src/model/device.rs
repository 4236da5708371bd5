//! The devices that a program sees, and the fault that ends the use of one.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::env;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU32, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

use gpukernel_rt as rt;

use super::error::{Code, Error, Result, lock};

pub(crate) struct Device {
    pub ordinal: usize,
    pub inner: rt::Device,
    /// The bytes of its allocations.
    pub used: AtomicU64,
    /// How often it has been reset.
    pub epoch: AtomicU32,
    /// Those of `cudaSetDeviceFlags`.
    pub flags: AtomicU32,
    /// Whether Rust's streams or buffers are in use too, whose waits know nothing of `fault`.
    pub is_shared_with_rust: AtomicBool,
    /// How many of Rust's buffers C can see that no stored pointer would reach.
    pub(super) unreachable_loans: AtomicUsize,
    /// The limits that have been set, by their `cudaLimit`.
    limits: Mutex<BTreeMap<i32, usize>>,
    /// The code of its first fault, or zero.
    fault: AtomicI32,
    /// The same, once a wait has met it.
    known_fault: AtomicI32,
}

thread_local! {
    static CURRENT: Cell<usize> = const { Cell::new(0) };
    /// Whether the thread runs a stream's host functions.
    pub(super) static IS_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

static ALL: OnceLock<Result<Vec<Device>>> = OnceLock::new();

/// The CUDA whose API this is: 12.6.
pub(crate) const VERSION: i32 = 12060;

const HEAP_SIZE: i32 = 2;
/// By `cudaLimit`. Only the heap's has an effect.
const DEFAULT_LIMITS: [usize; 7] = [1024, 8 << 20, 8 << 20, 2, 2048, 64, 0];

impl Device {
    pub fn all() -> Result<&'static [Self]> {
        ALL.get_or_init(discover).as_deref().map_err(Error::clone)
    }

    pub fn get(ordinal: i32) -> Result<&'static Self> {
        let all = Self::all()?;
        usize::try_from(ordinal).ok().and_then(|at| all.get(at)).ok_or(Code::INVALID_DEVICE.into())
    }

    /// The thread's device, which may have had a fault.
    pub fn current() -> Result<&'static Self> {
        Ok(&Self::all()?[CURRENT.get()])
    }

    /// The thread's device, if it can be used.
    pub fn usable() -> Result<&'static Self> {
        Self::current().and_then(|device| device.check().map(|()| device))
    }

    pub fn make_current(&self) {
        CURRENT.set(self.ordinal);
    }

    pub fn name(&self) -> &str {
        self.inner.name()
    }

    pub fn total_memory(&self) -> usize {
        self.inner.limits().memory_bytes as usize
    }

    /// OpenCL does not tell what other processes hold.
    pub fn free_memory(&self) -> usize {
        self.total_memory().saturating_sub(self.used.load(Ordering::Relaxed) as usize)
    }

    /// Fails after a fault that is known, and inside a host function.
    pub fn check(&self) -> Result<()> {
        Code::NOT_PERMITTED.unless(!IS_CALLBACK.get())?;
        let fault = Code(self.known_fault.load(Ordering::Relaxed));
        fault.unless(fault == Code::SUCCESS)
    }

    /// Its first fault, known or not.
    pub fn fault(&self) -> Code {
        Code(self.fault.load(Ordering::Relaxed))
    }

    /// Records a fault for the next wait to return.
    pub fn fail(&self, error: &Error) {
        let order = Ordering::Relaxed;
        if self.fault.compare_exchange(0, error.code.0, order, order).is_ok() {
            error.tell();
        }
    }

    /// What a wait returns, given what the runtime made of it. A fault lasts until a reset.
    pub fn after_wait(&self, outcome: rt::Result<()>) -> Result<()> {
        match outcome {
            Err(error @ rt::Error::Fault(_)) => self.fail(&error.into()),
            Err(error @ rt::Error::Driver { .. }) => {
                self.fail(&Code::ILLEGAL_ADDRESS.because(format_args!(
                    "{error}, as drivers do after a kernel's bad access; --checked finds it"
                )))
            }
            other => other?,
        }
        self.known_fault.store(self.fault().0, Ordering::Relaxed);
        self.check()
    }

    pub fn limit(&self, which: i32) -> Result<usize> {
        let default = usize::try_from(which).ok().and_then(|at| DEFAULT_LIMITS.get(at));
        let default = *default.ok_or(Code::INVALID_VALUE)?;
        let set = || lock(&self.limits).get(&which).copied().unwrap_or(default);
        Ok(if which == HEAP_SIZE { self.inner.heap_size() } else { set() })
    }

    pub fn set_limit(&self, which: i32, value: usize) -> Result<()> {
        self.limit(which)?;
        if which == HEAP_SIZE {
            self.inner.set_heap_size(value).map_err(|error| Code::INVALID_VALUE.because(error))?;
        }
        lock(&self.limits).insert(which, value);
        Ok(())
    }

    /// Forgets its fault and its settings.
    pub(super) fn start_over(&self) {
        self.epoch.fetch_add(1, Ordering::Relaxed);
        self.flags.store(0, Ordering::Relaxed);
        self.fault.store(0, Ordering::Relaxed);
        self.known_fault.store(0, Ordering::Relaxed);
        lock(&self.limits).clear();
    }
}

/// Programs spread their work over all devices, so only the default one's like are shown.
fn discover() -> Result<Vec<Device>> {
    let first = rt::Device::open_default()?;
    let mut found = vec![first.clone()];
    if env::var_os("GPUKERNEL_DEVICE").is_none_or(|name| name.is_empty()) {
        let is_alike = |other: &rt::Device| {
            (other.platform(), other.kind()) == (first.platform(), first.kind())
                && rt::__private::raw::facts(other).integrated
                    == rt::__private::raw::facts(&first).integrated
                && other.index() != first.index()
        };
        found.extend(rt::Device::all()?.into_iter().filter(is_alike));
    }
    if let Some(list) = env::var_os("CUDA_VISIBLE_DEVICES") {
        // As in CUDA, the list ends before the first item that is no device.
        let named = |item: &str| found.get(item.trim().parse::<usize>().ok()?).cloned();
        found = list.to_string_lossy().split(',').map_while(named).collect();
        if found.is_empty() {
            let reason = format_args!("CUDA_VISIBLE_DEVICES is {list:?}, which leaves no device");
            return Err(Code::NO_DEVICE.because(reason));
        }
    }
    let open = |(ordinal, inner)| Device {
        ordinal,
        inner,
        used: AtomicU64::new(0),
        epoch: AtomicU32::new(0),
        flags: AtomicU32::new(0),
        is_shared_with_rust: AtomicBool::new(false),
        unreachable_loans: AtomicUsize::new(0),
        limits: Mutex::default(),
        fault: AtomicI32::new(0),
        known_fault: AtomicI32::new(0),
    };
    Ok(found.into_iter().enumerate().map(open).collect())
}

/// Something for each device, made on first use.
pub(super) struct PerDevice<T>(OnceLock<Vec<T>>);

impl<T> PerDevice<T> {
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    pub fn get(&self, device: &Device, make: impl FnMut(&'static Device) -> T) -> &T {
        let devices = || ALL.get().into_iter().flatten().flatten();
        &self.0.get_or_init(|| devices().map(make).collect())[device.ordinal]
    }
}
