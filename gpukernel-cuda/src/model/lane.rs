//! The queue behind a stream, and the order that CUDA's legacy default stream imposes.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Once, Weak};

use gpukernel_rt as rt;
use rt::__private::raw;

use super::callbacks::{Callbacks, HostCall};
use super::device::{Device, PerDevice};
use super::error::{Result, lock};

pub(crate) struct Lane {
    pub device: &'static Device,
    pub inner: rt::Stream,
    pub role: Role,
    /// Whether a kernel that can fail or print has been launched since the last wait.
    pub(super) may_report: AtomicBool,
    callbacks: Callbacks,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Legacy,
    /// It waits for the legacy stream, which waits for it.
    Blocking,
    NonBlocking,
}

struct Lanes {
    legacy: Arc<Lane>,
    others: Mutex<Vec<Weak<Lane>>>,
    /// Those of streams that were destroyed while they had work.
    retired: Mutex<Vec<Arc<Lane>>>,
}

unsafe extern "C" {
    #[cfg_attr(target_vendor = "apple", link_name = "__stdoutp")]
    static stdout: *mut c_void;
    fn fflush(file: *mut c_void) -> c_int;
    safe fn atexit(callback: extern "C" fn()) -> c_int;
    #[cfg(target_os = "linux")]
    safe fn gettid() -> c_int;
}

impl Lanes {
    fn of(device: &Device) -> &'static Self {
        static ALL: PerDevice<Lanes> = PerDevice::new();
        // It is gone if the thread is ending.
        let _ = BEFORE_EXIT.try_with(|_| ());
        ALL.get(device, |device| {
            static AT_EXIT: Once = Once::new();
            AT_EXIT.call_once(|| _ = atexit(drain));
            let legacy =
                Arc::new(Lane::unlisted(device, device.inner.default_stream(), Role::Legacy));
            Self { legacy, others: Mutex::default(), retired: Mutex::default() }
        })
    }

    fn others(&self, wanted: impl Fn(&Lane) -> bool) -> Vec<Arc<Lane>> {
        let mut all: Vec<_> = lock(&self.others).iter().filter_map(Weak::upgrade).collect();
        // Outside the lock, since the last drop of a lane waits for it.
        all.retain(|lane| wanted(lane));
        all
    }

    /// Lets go of the retired lanes that are done. A fault of theirs is for the next call to return.
    fn sweep(&self) {
        let mut retired = std::mem::take(&mut *lock(&self.retired));
        retired.retain(|lane| lane.is_idle().is_ok_and(|is_idle| !is_idle));
        lock(&self.retired).append(&mut retired);
    }
}

static IS_EXITING: AtomicBool = AtomicBool::new(false);

/// Whether the process has used a device, and is running its exit handlers.
pub(crate) fn is_exiting() -> bool {
    IS_EXITING.load(Ordering::Relaxed)
}

/// Drivers crash if the process ends under their threads.
extern "C" fn drain() {
    IS_EXITING.store(true, Ordering::Relaxed);
    wait_for_work(raw::Progress::wait_at_exit);
}

/// PoCL compiles a kernel when it runs it, and exit handlers destroy its compiler. The main thread's
/// own destructors come before them all.
struct BeforeExit;

thread_local! {
    static BEFORE_EXIT: BeforeExit = const { BeforeExit };
}

impl Drop for BeforeExit {
    fn drop(&mut self) {
        #[cfg(target_os = "linux")]
        if gettid() as u32 == std::process::id() {
            wait_for_work(raw::Progress::wait);
        }
    }
}

fn wait_for_work(wait: fn(raw::Progress) -> rt::Result<()>) {
    for device in Device::all().unwrap_or_default() {
        let lanes = Lanes::of(device);
        let mut all = lanes.others(|_| true);
        all.push(Arc::clone(&lanes.legacy));
        // A host function may be waiting for the thread that is ending.
        if !all.iter().any(|lane| lane.callbacks.any_pending()) {
            all.iter().for_each(|lane| _ = raw::progress(&lane.inner).and_then(wait));
        }
    }
}

/// Waits for every stream of a device.
pub(crate) fn synchronize(device: &Device) -> Result<()> {
    device.check()?;
    wait_for_all(device)
}

/// The same, even after a fault.
pub(super) fn wait_for_all(device: &Device) -> Result<()> {
    let lanes = Lanes::of(device);
    let others = lanes.others(|_| true);
    let all = [&lanes.legacy].into_iter().chain(&others);
    let outcome = all.map(|lane| lane.wait_alone()).fold(Ok(()), Result::and);
    lanes.sweep();
    outcome
}

impl Lane {
    fn unlisted(device: &'static Device, inner: rt::Stream, role: Role) -> Self {
        Self { device, inner, role, may_report: false.into(), callbacks: Callbacks::default() }
    }

    pub fn new(device: &'static Device, inner: rt::Stream, role: Role) -> Arc<Self> {
        let lane = Arc::new(Self::unlisted(device, inner, role));
        let mut others = lock(&Lanes::of(device).others);
        others.retain(|other| other.strong_count() > 0);
        others.push(Arc::downgrade(&lane));
        lane
    }

    pub fn legacy(device: &Device) -> &'static Arc<Self> {
        &Lanes::of(device).legacy
    }

    /// Keeps it until it is done, so that no order, output or fault is lost.
    pub fn retire(self: &Arc<Self>) {
        let lanes = Lanes::of(self.device);
        lock(&lanes.retired).push(Arc::clone(self));
        lanes.sweep();
    }

    /// The blocking streams, if this is the legacy one.
    fn dependants(&self) -> Vec<Arc<Self>> {
        match self.role {
            Role::Legacy => Lanes::of(self.device).others(|lane| lane.role == Role::Blocking),
            _ => Vec::new(),
        }
    }

    /// The queue, put behind whatever its next command must follow.
    pub fn ready(&self) -> Result<&rt::Stream> {
        self.device.check()?;
        if self.role == Role::Blocking {
            raw::follow(&self.inner, &Self::legacy(self.device).inner)?;
        }
        self.dependants().iter().try_for_each(|other| raw::follow(&self.inner, &other.inner))?;
        Ok(&self.inner)
    }

    pub fn wait(&self) -> Result<()> {
        self.device.check()?;
        self.dependants().iter().try_for_each(|lane| lane.wait_alone())?;
        self.wait_alone()
    }

    /// Waits for all that its next command would follow, so that the host can take that one's place.
    pub fn wait_for_turn(&self) -> Result<()> {
        self.ready()?;
        self.wait()
    }

    fn wait_alone(&self) -> Result<()> {
        self.flush_before_output();
        self.may_report.store(false, Ordering::Relaxed);
        self.device.after_wait(raw::wait_for_stream(&self.inner))
    }

    /// Kernels' output goes straight to the descriptor, so what C has buffered must go first.
    pub(super) fn flush_before_output(&self) {
        if self.may_report.load(Ordering::Relaxed) {
            // SAFETY: `stdout` is C's own stream.
            unsafe { fflush(stdout) };
        }
    }

    /// Whether it has done all that it was given. If so, it reports as a wait does.
    pub fn is_idle(&self) -> Result<bool> {
        self.device.check()?;
        for lane in self.dependants().iter().map(|lane| &**lane).chain([self]) {
            if !raw::is_idle(&lane.inner)? {
                return Ok(false);
            }
        }
        self.wait().map(|()| true)
    }

    pub fn call(&self, call: HostCall) -> Result<()> {
        let stream = self.ready()?;
        // The function must hear of a fault before it, and none can be read while the queue is held.
        if self.may_report.load(Ordering::Relaxed) && !self.callbacks.any_pending() {
            self.flush_before_output();
            if let Err(error) = raw::wait_for_stream(stream) {
                self.device.fail(&error.into());
            }
        }
        self.callbacks.add(self.device, stream, call)
    }
}
