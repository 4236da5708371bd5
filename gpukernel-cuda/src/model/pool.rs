//! Stream-ordered allocation: freed memory is kept, and given out again where that needs no wait.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use gpukernel_rt as rt;
use rt::__private::raw::{self, Blocks, Memory, Progress};

use super::device::{Device, PerDevice};
use super::error::{Code, Result, lock};
use super::handles::Handles;

static POOLS: Handles<Pool> = Handles::new();
static CHOICES: PerDevice<Choice> = PerDevice::new();

/// A device's default pool, and the handles of that and of its current one.
struct Choice {
    default: usize,
    current: Mutex<(usize, Arc<Pool>)>,
}

pub(crate) struct Pool {
    pub device: &'static Device,
    /// Each with the point after which it is unused.
    state: Mutex<Blocks<(Arc<Memory>, Progress)>>,
    /// By `cudaMemPoolAttr`, from 1: three switches for reuse, and the release threshold.
    settings: [AtomicU64; 4],
}

impl Choice {
    fn of(device: &Device) -> &'static Self {
        CHOICES.get(device, |device| {
            let pool = Arc::new(Pool::new(device));
            let default = POOLS.insert(Arc::clone(&pool));
            Self { default, current: Mutex::new((default, pool)) }
        })
    }
}

impl Pool {
    fn new(device: &'static Device) -> Self {
        Self { device, state: Mutex::default(), settings: [1, 1, 1, 0].map(AtomicU64::new) }
    }

    pub fn create(device: &'static Device) -> usize {
        POOLS.insert(Self::new(device))
    }

    pub fn find(handle: usize) -> Result<Arc<Self>> {
        POOLS.get(handle).map_err(|_| Code::INVALID_VALUE.into())
    }

    pub fn destroy(handle: usize) -> Result<()> {
        let pool = Self::find(handle)?;
        let default = Self::default_of(pool.device);
        Code::INVALID_VALUE.unless(handle != default)?;
        if Self::current(pool.device).0 == handle {
            Self::choose(pool.device, default)?;
        }
        POOLS.remove(handle)?.trim_to(0)
    }

    pub fn default_of(device: &Device) -> usize {
        Choice::of(device).default
    }

    /// The one that `cudaMallocAsync` takes from, with its handle.
    pub fn current(device: &Device) -> (usize, Arc<Self>) {
        lock(&Choice::of(device).current).clone()
    }

    pub fn choose(device: &Device, handle: usize) -> Result<()> {
        let pool = Self::find(handle)?;
        Code::INVALID_VALUE.unless(pool.device.ordinal == device.ordinal)?;
        *lock(&Choice::of(device).current) = (handle, pool);
        Ok(())
    }

    /// The value of a `cudaMemPoolAttr`. The first three are `int`s in C.
    pub fn attribute(&self, which: i32) -> Result<u64> {
        let state = lock(&self.state);
        Ok(match which {
            1..=4 => self.settings[which as usize - 1].load(Ordering::Relaxed),
            5 => state.reserved.now,
            6 => state.reserved.high,
            7 => state.used.now,
            8 => state.used.high,
            _ => return Err(Code::INVALID_VALUE.into()),
        })
    }

    pub fn set_attribute(&self, which: i32, value: u64) -> Result<()> {
        let state = &mut *lock(&self.state);
        match (which, value) {
            (1..=4, _) => self.settings[which as usize - 1].store(value, Ordering::Relaxed),
            (6, 0) => state.reserved.high = state.reserved.now,
            (8, 0) => state.used.high = state.used.now,
            _ => return Err(Code::INVALID_VALUE.into()),
        }
        Ok(())
    }

    /// A block of `room` bytes for the stream's later commands, of which `size` count as used.
    pub(super) fn take(
        &self,
        stream: &rt::Stream,
        (size, room): (usize, usize),
        allocate: impl FnOnce() -> Result<Memory>,
    ) -> Result<Arc<Memory>> {
        let mut state = lock(&self.state);
        let memory = match state.take(room, |(_, after)| after.precedes(stream).unwrap_or(false)) {
            Some((memory, _)) => memory,
            None => {
                let is_bloated = state.is_bloated();
                drop(state);
                if is_bloated {
                    self.trim_to(0)?;
                }
                let memory = Arc::new(allocate()?);
                state = lock(&self.state);
                state.reserved.add(room);
                memory
            }
        };
        state.used.add(size);
        Ok(memory)
    }

    /// Takes back a block that is unused once the stream has done what it was given.
    pub(super) fn give(&self, stream: &rt::Stream, size: usize, memory: Arc<Memory>) -> Result<()> {
        let (after, mut state) = (raw::progress(stream)?, lock(&self.state));
        state.used.now -= size as u64;
        state.keep(memory.size(), (memory, after));
        Ok(())
    }

    /// Frees kept blocks, the largest first, until it holds no more than that. It waits for them.
    pub fn trim_to(&self, bytes: u64) -> Result<()> {
        let freed = lock(&self.state).trim_to(bytes);
        Ok(freed.iter().try_for_each(|(_, after)| after.wait())?)
    }
}
