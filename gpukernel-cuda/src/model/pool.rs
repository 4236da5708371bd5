//! Stream-ordered allocation: freed memory is kept, and given out again where that needs no wait.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use gpukernel_rt as rt;
use rt::__private::raw::{self, Memory, Progress};

use super::device::{Device, PerDevice};
use super::error::{Code, Result, lock};
use super::handles::Handles;

/// What a pool may keep beyond twice the most that has been in use.
const SPARE_BYTES: u64 = 64 << 20;
/// How many of the latest freed blocks of a size are looked at.
const LOOKED_AT: usize = 8;

static POOLS: Handles<Pool> = Handles::new();
static CHOICES: PerDevice<Choice> = PerDevice::new();

/// A device's default pool, and the handles of that and of its current one.
struct Choice {
    default: usize,
    current: Mutex<(usize, Arc<Pool>)>,
}

pub(crate) struct Pool {
    pub device: &'static Device,
    state: Mutex<State>,
    /// By `cudaMemPoolAttr`, from 1: three switches for reuse, and the release threshold.
    settings: [AtomicU64; 4],
}

#[derive(Default)]
struct State {
    /// By size, with the point after which each is unused.
    kept: BTreeMap<usize, Vec<(Arc<Memory>, Progress)>>,
    reserved: Gauge,
    used: Gauge,
}

#[derive(Default)]
struct Gauge {
    now: u64,
    high: u64,
}

impl Gauge {
    fn add(&mut self, bytes: usize) {
        self.now += bytes as u64;
        self.high = self.high.max(self.now);
    }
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
        let kept = state.kept.get_mut(&room).and_then(|blocks| {
            let mut latest = (0..blocks.len()).rev().take(LOOKED_AT);
            let at = latest.find(|&at| blocks[at].1.precedes(stream).unwrap_or(false))?;
            Some(blocks.remove(at).0)
        });
        let memory = match kept {
            Some(memory) => memory,
            None => {
                let is_bloated = state.reserved.now > 2 * state.used.high + SPARE_BYTES;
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
        state.kept.entry(memory.size()).or_default().push((memory, after));
        Ok(())
    }

    /// Frees kept blocks, the largest first, until it holds no more than that. It waits for them.
    pub fn trim_to(&self, bytes: u64) -> Result<()> {
        let mut freed = Vec::new();
        let mut state = lock(&self.state);
        while state.reserved.now > bytes
            && let Some((size, blocks)) = state.kept.pop_last()
        {
            state.reserved.now -= (size * blocks.len()) as u64;
            freed.extend(blocks);
        }
        drop(state);
        Ok(freed.iter().try_for_each(|(_, after)| after.wait())?)
    }
}
