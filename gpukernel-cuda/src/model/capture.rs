//! The record of what streams are given while they are being captured.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, ThreadId};

use super::error::{Code, Error, Result, lock};
use super::work::Work;

/// `cudaStreamCaptureMode`.
pub(crate) const GLOBAL: i32 = 0;
pub(crate) const RELAXED: i32 = 2;

static OPEN: Mutex<Vec<Arc<Capture>>> = Mutex::new(Vec::new());
/// The length of that, so that calls outside any capture take no lock.
static OPEN_COUNT: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static THREAD_MODE: Cell<i32> = const { Cell::new(GLOBAL) };
}

#[derive(Clone)]
pub(crate) struct Node {
    pub work: Work,
    /// The indices of the earlier nodes that it waits for.
    pub after: Vec<usize>,
}

pub(crate) struct Capture {
    pub id: u64,
    mode: i32,
    thread: ThreadId,
    state: Mutex<State>,
}

#[derive(Default)]
pub(super) struct State {
    pub nodes: Vec<Node>,
    pub is_invalid: bool,
    pub has_ended: bool,
    /// The ordinals of the devices whose legacy stream would have to wait for it.
    pub blocks: Vec<usize>,
}

/// A point in a capture: the nodes that whatever comes next waits for.
#[derive(Clone)]
pub(crate) struct Front {
    pub capture: Arc<Capture>,
    pub nodes: Vec<usize>,
}

impl Capture {
    pub(super) fn begin(mode: i32) -> Result<Arc<Self>> {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Code::INVALID_VALUE.unless((GLOBAL..=RELAXED).contains(&mode))?;
        let (id, thread) = (NEXT.fetch_add(1, Ordering::Relaxed), thread::current().id());
        let capture = Arc::new(Self { id, mode, thread, state: Mutex::default() });
        lock(&OPEN).push(Arc::clone(&capture));
        OPEN_COUNT.fetch_add(1, Ordering::Relaxed);
        Ok(capture)
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    pub fn is_invalid(&self) -> bool {
        self.state().is_invalid
    }

    /// Spoils the capture, for a call that fails with this code.
    pub(super) fn invalidate(&self, code: Code) -> Error {
        self.state().is_invalid = true;
        code.into()
    }

    pub(super) fn check_thread(&self) -> Result<()> {
        Code::CAPTURE_WRONG_THREAD
            .unless(self.mode == RELAXED || self.thread == thread::current().id())
    }

    /// Returns the nodes, which must all lead to `last`.
    pub(super) fn end(&self, last: &[usize]) -> Result<Vec<Node>> {
        lock(&OPEN).retain(|open| open.id != self.id);
        OPEN_COUNT.fetch_sub(1, Ordering::Relaxed);
        let mut state = self.state();
        state.has_ended = true;
        let (nodes, is_invalid) = (std::mem::take(&mut state.nodes), state.is_invalid);
        drop(state);
        Code::CAPTURE_INVALIDATED.unless(!is_invalid)?;
        let mut is_joined = vec![false; nodes.len()];
        let awaited = nodes.iter().flat_map(|node| &node.after).chain(last);
        awaited.for_each(|&index| is_joined[index] = true);
        Code::CAPTURE_UNJOINED.unless(is_joined.iter().all(|&it| it))?;
        Ok(nodes)
    }
}

impl Front {
    pub(super) fn add(&mut self, work: Work) -> Result<()> {
        let mut state = self.capture.state();
        Code::CAPTURE_INVALIDATED.unless(!state.is_invalid)?;
        let after = std::mem::replace(&mut self.nodes, vec![state.nodes.len()]);
        state.nodes.push(Node { work, after });
        Ok(())
    }
}

fn refuse_if(code: Code, objects: impl Fn(&Capture) -> bool) -> Result<()> {
    if OPEN_COUNT.load(Ordering::Relaxed) == 0 {
        return Ok(());
    }
    let open = lock(&OPEN);
    let errors = open.iter().filter(|it| objects(it)).map(|it| Err(it.invalidate(code)));
    errors.fold(Ok(()), Result::and)
}

/// For a call such as `cudaMalloc`, which a graph would not repeat.
pub(crate) fn forbid_unsafe_call() -> Result<()> {
    refuse_if(Code::CAPTURE_UNSUPPORTED, |capture| {
        let (mode, is_own) = (THREAD_MODE.get(), capture.thread == thread::current().id());
        let is_strict = mode != RELAXED && capture.mode != RELAXED;
        is_strict && (is_own || (mode, capture.mode) == (GLOBAL, GLOBAL))
    })
}

/// For a wait for all streams, which would include those being captured.
pub(crate) fn forbid_device_wait() -> Result<()> {
    refuse_if(Code::CAPTURE_UNSUPPORTED, |_| true)
}

/// For a use of a device's legacy stream, which would wait for any blocking stream.
pub(super) fn forbid_legacy(device: usize) -> Result<()> {
    refuse_if(Code::CAPTURE_IMPLICIT, |capture| capture.state().blocks.contains(&device))
}

/// Whether that would fail.
pub(super) fn blocks_legacy(device: usize) -> bool {
    lock(&OPEN).iter().any(|capture| capture.state().blocks.contains(&device))
}

/// `cudaThreadExchangeStreamCaptureMode`.
pub(crate) fn exchange_mode(mode: i32) -> Result<i32> {
    Code::INVALID_VALUE.unless((GLOBAL..=RELAXED).contains(&mode))?;
    Ok(THREAD_MODE.replace(mode))
}
