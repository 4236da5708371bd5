//! Halts threads for good when the process exits, by a signal whose handler does not return.
//!
//! A halted thread keeps its locks. So it first only pauses, and is halted if the exiting thread can
//! take the C library's locks meanwhile. Nothing tells of a driver's own locks, so if the exiting
//! thread comes to a standstill later, the halted ones go on.

use std::ffi::{c_int, c_void};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU8, AtomicU32};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};
use std::{mem, ptr, thread};

use crate::driver::fork;
use crate::util::lock;

/// How long the exiting thread must use no CPU time to be taken for blocked.
const STANDSTILL: Duration = Duration::from_millis(250);
/// How long a thread may take to get to where it can be halted.
const PATIENCE: Duration = Duration::from_secs(5);

const RUNNING: u8 = 0;
const PAUSED: u8 = 1;
const HALTED: u8 = 2;

/// The threads that are at work.
static BUSY: Mutex<Vec<libc::pthread_t>> = Mutex::new(Vec::new());
/// How many threads are in work that an exit waits for.
static UNHALTABLE: AtomicU32 = AtomicU32::new(0);
/// That of the thread which is being halted.
static STATE: AtomicU8 = AtomicU8::new(RUNNING);
static PAUSE_MICROSECONDS: AtomicU32 = AtomicU32::new(0);
/// How many pauses have ended.
static PAUSES: AtomicU32 = AtomicU32::new(0);
/// The clock of the exiting thread's CPU time.
static EXITING_CLOCK: AtomicI32 = AtomicI32::new(0);
static HAS_BEGUN: OnceLock<&AtomicBool> = OnceLock::new();

/// Exit handlers run latest first, and a compiler adds more of them as it works. Only the destructors
/// of the exiting thread's own variables run earlier, so one of those adds ours once more.
struct LastWord;

impl Drop for LastWord {
    fn drop(&mut self) {
        if !fork::is_child() && is_at_risk() {
            halt_at_exit();
        }
    }
}

fn is_at_risk() -> bool {
    UNHALTABLE.load(SeqCst) > 0 || !lock(&BUSY).is_empty()
}

/// For an exit from a thread that has no [`LastWord`], keeps our handler among the latest while a
/// compiler works. Each costs the process a few bytes, and a compiler adds most of its own early.
fn keep_renewing() {
    static LEFT: AtomicI32 = AtomicI32::new(4096);
    static IS_RUNNING: AtomicBool = AtomicBool::new(false);
    let renew = || {
        while is_at_risk() && LEFT.fetch_sub(1, SeqCst) > 0 {
            halt_at_exit();
            thread::sleep(Duration::from_millis(2));
        }
        IS_RUNNING.store(false, SeqCst);
    };
    halt_at_exit();
    if LEFT.load(SeqCst) > 0 && !IS_RUNNING.swap(true, SeqCst) {
        let _ = thread::Builder::new().spawn(renew);
    }
}

thread_local! {
    static LAST_WORD: LastWord = const { LastWord };
}

extern "C" fn watch_this_thread() {
    let _ = LAST_WORD.try_with(|_| ());
}

/// The main thread is the one that usually exits, though it may never call us.
#[used]
#[unsafe(link_section = ".init_array")]
static WATCH_MAIN_THREAD: extern "C" fn() = watch_this_thread;

/// `has_begun` is set when the process exits.
pub fn watch(has_begun: &'static AtomicBool) {
    HAS_BEGUN.get_or_init(|| {
        halt_at_exit();
        has_begun
    });
    watch_this_thread();
}

pub fn haltable(work: impl FnOnce()) {
    // SAFETY: the set is initialised by the first call, and the mask is only this thread's.
    let own = unsafe {
        // The program's own signals are for its own threads.
        let mut blocked = mem::zeroed();
        libc::sigfillset(&mut blocked);
        for signal in [libc::SIGRTMAX(), libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL] {
            libc::sigdelset(&mut blocked, signal);
        }
        libc::pthread_sigmask(libc::SIG_SETMASK, &blocked, ptr::null_mut());
        libc::pthread_self()
    };
    lock(&BUSY).push(own);
    keep_renewing();
    work();
    lock(&BUSY).retain(|&thread| thread != own);
}

pub fn unhaltable<T>(work: impl FnOnce() -> T) -> T {
    UNHALTABLE.fetch_add(1, SeqCst);
    halt_at_exit();
    let result = work();
    UNHALTABLE.fetch_sub(1, SeqCst);
    result
}

fn halt_at_exit() {
    // SAFETY: the handler may run at any time.
    unsafe { libc::atexit(halt_all) };
}

extern "C" fn halt_all() {
    if fork::is_child() || HAS_BEGUN.get().is_none_or(|has_begun| has_begun.swap(true, SeqCst)) {
        return;
    }
    let start = Instant::now();
    while UNHALTABLE.load(SeqCst) > 0 && start.elapsed() < PATIENCE {
        thread::sleep(Duration::from_millis(1));
    }
    // While this is held, none of them ends.
    let busy = lock(&BUSY);
    if busy.is_empty() {
        return;
    }
    // SAFETY: each pointer is to a local of the right type, and the handler is async-signal-safe.
    unsafe {
        let mut clock = 0;
        libc::pthread_getcpuclockid(libc::pthread_self(), &mut clock);
        EXITING_CLOCK.store(clock, SeqCst);
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = on_signal as extern "C" fn(c_int) as usize;
        action.sa_flags = libc::SA_RESTART;
        libc::sigaction(libc::SIGRTMAX(), &action, ptr::null_mut());
    }
    // SAFETY: it has no conditions. A compiler may itself be what exits.
    let own = unsafe { libc::pthread_self() };
    busy.iter().copied().filter(|&worker| worker != own).for_each(halt);
}

fn halt(worker: libc::pthread_t) {
    let (start, mut pause) = (Instant::now(), 1000);
    STATE.store(RUNNING, SeqCst);
    while start.elapsed() < PATIENCE {
        PAUSE_MICROSECONDS.store(pause, SeqCst);
        // SAFETY: the thread has not ended.
        unsafe { libc::pthread_kill(worker, libc::SIGRTMAX()) };
        let asked = Instant::now();
        // On a busy machine, the whole pause may pass unseen.
        while STATE.load(SeqCst) != PAUSED && asked.elapsed() < STANDSTILL / 10 {
            thread::sleep(Duration::from_micros(20));
        }
        let (pauses, is_paused) = (PAUSES.load(SeqCst), STATE.load(SeqCst) == PAUSED);
        take_the_c_librarys_locks();
        let is_same_pause = is_paused && PAUSES.load(SeqCst) == pauses;
        if is_same_pause && STATE.compare_exchange(PAUSED, HALTED, SeqCst, SeqCst).is_ok() {
            // The thread acknowledges, so that the next one may use the state.
            while STATE.load(SeqCst) == HALTED {
                thread::sleep(Duration::from_micros(20));
            }
            return;
        }
        pause += pause / 4;
    }
}

/// Those that the rest of an exit needs: the allocator's, the loader's and that of the list of files.
fn take_the_c_librarys_locks() {
    // SAFETY: they only read the library's state, into a local of the right type, and open a file.
    unsafe {
        libc::mallinfo();
        libc::dladdr(halt_all as *const c_void, &mut mem::zeroed());
        let file = libc::fopen(c"/dev/null".as_ptr(), c"re".as_ptr());
        if !file.is_null() {
            libc::fclose(file);
        }
    }
}

extern "C" fn on_signal(_: c_int) {
    // SAFETY: it is this thread's own, which the interrupted code may be about to read.
    let errno = unsafe { *libc::__errno_location() };
    if STATE.compare_exchange(RUNNING, PAUSED, SeqCst, SeqCst).is_ok() {
        let end = Instant::now() + Duration::from_micros(PAUSE_MICROSECONDS.load(SeqCst).into());
        while STATE.load(SeqCst) == PAUSED && Instant::now() < end {
            thread::sleep(Duration::from_micros(20));
        }
        PAUSES.fetch_add(1, SeqCst);
        if STATE.swap(RUNNING, SeqCst) == HALTED {
            wait_for_standstill();
        }
    }
    // SAFETY: as above.
    unsafe { *libc::__errno_location() = errno };
}

fn wait_for_standstill() {
    let used = || {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: it only sets `time`.
        unsafe { libc::clock_gettime(EXITING_CLOCK.load(SeqCst), &mut time) };
        (time.tv_sec, time.tv_nsec)
    };
    loop {
        let before = used();
        thread::sleep(STANDSTILL);
        if used() == before {
            return;
        }
    }
}
