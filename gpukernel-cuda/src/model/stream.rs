//! Streams as programs hold them: a lane, or the capture that takes its place.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use gpukernel_rt::LaunchConfig;

use super::capture::{self, Capture, Front, Node};
use super::copy::Copy;
use super::device::{Device, PerDevice};
use super::error::{Code, Result, lock};
use super::function::{Arguments, Function};
use super::handles::Handles;
use super::lane::{Lane, Role};
use super::memory::{self, Reservation};
use super::pool::Pool;
use super::work::Work;

const LEGACY: usize = 1;
const PER_THREAD: usize = 2;
/// `cudaStreamNonBlocking`.
const NON_BLOCKING: u32 = 1;

pub(super) static STREAMS: Handles<Stream> = Handles::new();

thread_local! {
    /// By ordinal.
    static OWN: RefCell<BTreeMap<usize, Arc<Stream>>> = RefCell::default();
    /// What the null handle stands for.
    static DEFAULT: Cell<usize> = const { Cell::new(LEGACY) };
}

pub(crate) struct Stream {
    pub lane: Arc<Lane>,
    pub id: u64,
    /// With whether the capture began here.
    capture: Mutex<Option<(Front, bool)>>,
}

impl Stream {
    fn of(lane: Arc<Lane>) -> Arc<Self> {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Arc::new(Self { lane, id: NEXT.fetch_add(1, Ordering::Relaxed), capture: Mutex::default() })
    }

    fn new(device: &'static Device, role: Role) -> Result<Arc<Self>> {
        Ok(Self::of(Lane::new(device, device.inner.new_stream()?, role)))
    }

    /// A stream of the current device, with `cudaStreamCreateWithFlags`'s flags.
    pub fn create(flags: u32) -> Result<usize> {
        let device = Device::usable()?;
        Code::INVALID_VALUE.unless(flags <= NON_BLOCKING)?;
        let role = if flags == NON_BLOCKING { Role::NonBlocking } else { Role::Blocking };
        Ok(STREAMS.insert(Self::new(device, role)?))
    }

    /// One for the library's own use, which waits for no other.
    pub fn aside(device: &'static Device) -> Result<Arc<Self>> {
        Self::new(device, Role::NonBlocking)
    }

    /// A handle for a Rust stream, which orders itself by the memory that it uses.
    pub fn adopt(device: &'static Device, inner: gpukernel_rt::Stream) -> usize {
        STREAMS.insert(Self::of(Lane::new(device, inner, Role::NonBlocking)))
    }

    /// Ends such a handle, and leaves the stream's faults to its Rust side.
    pub fn disown(handle: usize) {
        drop(STREAMS.remove(handle));
    }

    pub fn destroy(handle: usize) -> Result<()> {
        let stream = STREAMS.remove(handle)?;
        stream.device().check()?;
        stream.lane.retire();
        Ok(())
    }

    pub fn find(handle: usize) -> Result<Arc<Self>> {
        match handle {
            0 => Self::find(DEFAULT.get()),
            LEGACY => Ok(Self::legacy(Device::current()?)),
            PER_THREAD => Self::per_thread(Device::current()?),
            _ => STREAMS.get(handle),
        }
    }

    /// Runs `body` with the null handle standing for the thread's own stream.
    pub fn with_per_thread_default<T>(body: impl FnOnce() -> T) -> T {
        let (outer, result) = (DEFAULT.replace(PER_THREAD), body());
        DEFAULT.set(outer);
        result
    }

    fn legacy(device: &Device) -> Arc<Self> {
        static ALL: PerDevice<Arc<Stream>> = PerDevice::new();
        Arc::clone(ALL.get(device, |device| Self::of(Arc::clone(Lane::legacy(device)))))
    }

    fn per_thread(device: &'static Device) -> Result<Arc<Self>> {
        let find = |own: &RefCell<BTreeMap<usize, Arc<Self>>>| {
            if let Some(known) = own.borrow().get(&device.ordinal) {
                return Ok(Arc::clone(known));
            }
            let stream = Self::new(device, Role::Blocking)?;
            own.borrow_mut().insert(device.ordinal, Arc::clone(&stream));
            Ok(stream)
        };
        // A thread that is ending has already waited for its own.
        OWN.try_with(find).unwrap_or_else(|_| Ok(Self::legacy(device)))
    }

    pub fn device(&self) -> &'static Device {
        self.lane.device
    }

    pub fn flags(&self) -> u32 {
        if self.lane.role == Role::NonBlocking { NON_BLOCKING } else { 0 }
    }

    /// Where it stands in a capture, if it is in one.
    pub fn front(&self) -> Result<Option<Front>> {
        self.with_front(|front| Ok(front.clone()))
    }

    fn with_front<T>(&self, body: impl FnOnce(&mut Front) -> Result<T>) -> Result<Option<T>> {
        if self.lane.role == Role::Legacy {
            return capture::forbid_legacy(self.device().ordinal).map(|()| None);
        }
        let mut place = lock(&self.capture);
        place.take_if(|(front, _)| front.capture.state().has_ended);
        place.as_mut().map(|(front, _)| body(front)).transpose()
    }

    /// The lane, for what cannot be captured.
    pub fn uncaptured(&self) -> Result<&Lane> {
        let refuse =
            |front: &mut Front| Err::<(), _>(front.capture.invalidate(Code::CAPTURE_UNSUPPORTED));
        self.with_front(refuse).map(|_| &*self.lane)
    }

    /// Whether the flags of a record or a wait make it a node of a captured graph.
    pub(super) fn is_external(&self, flags: u32) -> Result<bool> {
        Code::INVALID_VALUE.unless(flags <= 1)?;
        Ok(flags == 1 && self.front()?.is_some())
    }

    /// Its `cudaStreamCaptureStatus`, and its capture's id.
    pub fn capture_status(&self) -> Result<(i32, Option<u64>)> {
        if self.lane.role == Role::Legacy {
            let is_blocked = capture::blocks_legacy(self.device().ordinal);
            return Code::CAPTURE_IMPLICIT.unless(!is_blocked).map(|()| (0, None));
        }
        Ok(match self.front()? {
            None => (0, None),
            Some(front) if front.capture.is_invalid() => (2, None),
            Some(front) => (1, Some(front.capture.id)),
        })
    }

    /// Adds to the capture if there is one, and tells whether there is.
    fn record(&self, work: impl FnOnce() -> Result<Work>) -> Result<bool> {
        Ok(self.with_front(|front| front.add(work()?))?.is_some())
    }

    /// Runs the work, or records it while the stream is being captured.
    pub fn submit(&self, work: &Work) -> Result<()> {
        self.give(work, false)
    }

    /// The same, for a graph's work.
    pub fn replay(&self, work: &Work) -> Result<()> {
        self.give(work, true)
    }

    fn give(&self, work: &Work, is_replayed: bool) -> Result<()> {
        match self.record(|| work.check().map(|()| work.clone()))? {
            true => Ok(()),
            false => work.run(&self.lane, is_replayed),
        }
    }

    pub fn launch(
        &self,
        function: &Function,
        config: LaunchConfig,
        arguments: Arguments<'_>,
    ) -> Result<()> {
        self.device().check()?;
        match self.record(|| function.bind(config, arguments).map(Work::Kernel))? {
            true => Ok(()),
            false => {
                function.check(&config).and_then(|()| function.run(&self.lane, config, arguments))
            }
        }
    }

    /// As `cudaMemcpy`, which returns when the host's side of the copy is done.
    pub fn copy_and_wait(&self, copy: Copy) -> Result<()> {
        let lane = self.uncaptured()?;
        copy.run(lane, false)?;
        if copy.involves_host() { lane.wait() } else { Ok(()) }
    }

    pub fn synchronize(&self) -> Result<()> {
        self.uncaptured()?.wait()
    }

    /// Fails with `NOT_READY` while it has work.
    pub fn query(&self) -> Result<()> {
        Code::NOT_READY.unless(self.uncaptured()?.is_idle()?)
    }

    /// Memory for its later work, from a pool or else from its device's current one.
    pub fn allocate(&self, pool: Option<Arc<Pool>>, size: usize) -> Result<u64> {
        let pool = pool.unwrap_or_else(|| Pool::current(self.device()).1);
        let capture = |front: &mut Front| {
            if size == 0 {
                return Ok(0);
            }
            let memory = Arc::new(Reservation::new(pool.device, size)?);
            front.add(Work::Allocate(Arc::clone(&memory)))?;
            memory.open().map(|()| memory.start)
        };
        self.with_front(capture)?.map_or_else(|| memory::allocate_from(pool, &self.lane, size), Ok)
    }

    /// Frees memory once its work so far is done.
    pub fn free(&self, address: u64) -> Result<()> {
        self.device().check()?;
        if address == 0 {
            return Ok(());
        }
        let capture = |front: &mut Front| {
            let allocation = |node: &Node| match &node.work {
                Work::Allocate(memory) if memory.start == address => Some(Arc::clone(memory)),
                _ => None,
            };
            let memory = front.capture.state().nodes.iter().rev().find_map(allocation);
            let memory = memory.filter(|memory| memory.is_open()).ok_or(Code::INVALID_VALUE)?;
            memory.close();
            front.add(Work::Free(memory))
        };
        self.with_front(capture)?.map_or_else(|| memory::free_in_order(&self.lane, address), Ok)
    }

    pub fn begin_capture(&self, mode: i32) -> Result<()> {
        self.device().check()?;
        Code::CAPTURE_UNSUPPORTED.unless(self.lane.role != Role::Legacy)?;
        Code::ILLEGAL_STATE.unless(self.front()?.is_none())?;
        self.enter(Front { capture: Capture::begin(mode)?, nodes: Vec::new() }, true);
        Ok(())
    }

    /// Returns the nodes, each after those that it waits for.
    pub fn end_capture(&self) -> Result<Vec<Node>> {
        let front = self.front()?.ok_or(Code::ILLEGAL_STATE)?;
        if !lock(&self.capture).as_ref().is_some_and(|(_, is_origin)| *is_origin) {
            return Err(front.capture.invalidate(Code::CAPTURE_UNMATCHED));
        }
        front.capture.check_thread()?;
        front.capture.end(&front.nodes)
    }

    /// Has its later work wait for a point in a capture, which it joins.
    pub(super) fn join(&self, other: &Front) -> Result<()> {
        let merge = |own: &mut Front| {
            if own.capture.id != other.capture.id {
                other.capture.invalidate(Code::CAPTURE_MERGE);
                return Err(own.capture.invalidate(Code::CAPTURE_MERGE));
            }
            own.nodes.extend(&other.nodes);
            own.nodes.sort_unstable();
            own.nodes.dedup();
            Ok(())
        };
        if self.lane.role == Role::Legacy {
            return Err(other.capture.invalidate(Code::CAPTURE_IMPLICIT));
        } else if self.with_front(merge)?.is_none() {
            self.enter(other.clone(), false);
        }
        Ok(())
    }

    fn enter(&self, front: Front, is_origin: bool) {
        if self.lane.role == Role::Blocking {
            front.capture.state().blocks.push(self.device().ordinal);
        }
        *lock(&self.capture) = Some((front, is_origin));
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // Left open, the capture would go on forbidding calls.
        if let Some((front, true)) = lock(&self.capture).take()
            && !front.capture.state().has_ended
        {
            let _ = front.capture.end(&[]);
        }
    }
}
