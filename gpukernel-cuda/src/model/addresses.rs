//! The map from an address to the allocation that it lies in.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use gpukernel_rt::__private::raw::{Bytes, HostMemory, Memory};

use super::error::{Code, Result, lock};
use super::pool::Pool;

/// How far outside its allocation a kernel's pointer may lie, as `p - 1` does.
pub(super) const SLACK: u64 = 64;
/// Where a device has no addresses, allocations get numbers from here, which no host uses.
const FIRST_STAND_IN: u64 = 1 << 53;

static REGIONS: Mutex<BTreeMap<u64, Arc<Region>>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// From `cudaMalloc` or a pool.
    Device,
    /// A module's variable, or a Rust buffer. It is not the program's to free.
    Borrowed,
    Managed,
    /// The host's copy of a `__managed__` variable.
    ManagedVariable,
    Pinned,
    Registered,
}

pub(crate) struct Region {
    pub start: u64,
    pub size: usize,
    pub kind: Kind,
    /// The ordinal of the device that it was made for.
    pub device: usize,
    /// Those that it was allocated or registered with.
    pub flags: u32,
    pub(super) backing: Backing,
}

pub(super) enum Backing {
    /// The memory may be longer than the region.
    Device(Arc<Memory>, Option<Arc<Pool>>),
    /// The host has it mapped, except during a launch, which holds the lock.
    Shared(Mutex<Arc<Memory>>),
    Host {
        /// By ordinal, whether a device works on it in place, and through what.
        in_place: Mutex<BTreeMap<usize, Option<Arc<Memory>>>>,
        _owner: Option<HostMemory>,
    },
}

impl Region {
    pub fn end(&self) -> u64 {
        self.start + self.size as u64
    }

    /// Whether the host cannot use it at its address.
    pub fn is_on_device(&self) -> bool {
        matches!(self.backing, Backing::Device(..))
    }

    /// The offset of a range, if it lies within the region.
    pub fn offset_of(&self, address: u64, size: usize) -> Result<usize> {
        let end = address.checked_add(size as u64);
        Code::INVALID_VALUE
            .unless(address >= self.start && end.is_some_and(|end| end <= self.end()))?;
        Ok((address - self.start) as usize)
    }

    /// The address of a variable, for a program that may then write it in any way.
    pub fn exposed_start(&self) -> u64 {
        if let Backing::Device(memory, _) = &self.backing {
            memory.bytes().expose();
        }
        self.start
    }

    /// A range of a region that is on a device.
    pub fn bytes(&self, address: u64, size: usize) -> Result<Bytes<'_>> {
        match &self.backing {
            Backing::Device(memory, _) => {
                Ok(memory.bytes().part(self.offset_of(address, size)?, size))
            }
            _ => Err(Code::INVALID_VALUE.into()),
        }
    }
}

/// The address that programs know some memory by. A stand-in is never used again.
pub(super) fn assign(memory: &Memory) -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(FIRST_STAND_IN);
    let room = (memory.size() as u64 + 2 * SLACK).next_multiple_of(4096);
    memory.address().unwrap_or_else(|| NEXT.fetch_add(room, Ordering::Relaxed))
}

/// Whether it is no address of a device's or of the host's.
pub(super) fn is_stand_in(address: u64) -> bool {
    address >= FIRST_STAND_IN
}

/// Fails if it overlaps another.
pub(super) fn insert(region: Region) -> Result<Arc<Region>> {
    let mut regions = lock(&REGIONS);
    let before = regions.range(..region.end().max(region.start + 1)).next_back();
    Code::ALREADY_REGISTERED.unless(before.is_none_or(|(_, other)| other.end() <= region.start))?;
    let region = Arc::new(region);
    regions.insert(region.start, Arc::clone(&region));
    Ok(region)
}

/// Takes out the region that starts at an address, if it is of one of these kinds.
pub(super) fn remove(start: u64, kinds: &[Kind]) -> Option<Arc<Region>> {
    let mut regions = lock(&REGIONS);
    regions.get(&start).filter(|region| kinds.contains(&region.kind))?;
    regions.remove(&start)
}

/// The region that holds the byte at an address.
pub(crate) fn find(address: u64) -> Option<Arc<Region>> {
    let regions = lock(&REGIONS);
    let (_, region) = regions.range(..=address).next_back()?;
    (address < region.end()).then(|| Arc::clone(region))
}

/// The region that a kernel's pointer belongs to, which it may lie just outside.
pub(super) fn find_near(address: u64) -> Option<Arc<Region>> {
    let regions = lock(&REGIONS);
    let before = regions.range(..=address).next_back().map(|(_, region)| region);
    let within = |slack| before.filter(|region| address <= region.end() + slack);
    let after = || regions.range(address..=address.saturating_add(SLACK)).next().map(|it| it.1);
    within(0).or_else(after).or_else(|| within(SLACK)).cloned()
}

pub(super) fn all(wanted: impl Fn(&Region) -> bool) -> Vec<Arc<Region>> {
    lock(&REGIONS).values().filter(|region| wanted(region)).cloned().collect()
}
