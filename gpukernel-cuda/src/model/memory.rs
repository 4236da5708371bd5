//! Each kind of allocation. One of no bytes is the null pointer.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use gpukernel_rt as rt;
use rt::__private::raw::{self, HostMemory, Memory};

use super::addresses::{self, Backing, Kind, Region, SLACK};
use super::device::Device;
use super::error::{Code, Result, lock};
use super::lane::{self, Lane};
use super::pool::Pool;

/// What `cudaMallocPitch` rounds rows up to.
const PITCH_ALIGN: usize = 512;
/// `cudaHostAllocMapped`.
const MAPPED: u32 = 2;

/// How many allocations a kernel must visit if it follows stored pointers.
pub(super) static SHARED_COUNT: AtomicUsize = AtomicUsize::new(0);

/// The bytes to ask for, so that a pointer just outside an allocation is never inside another.
fn room_for(device: &Device, size: usize) -> Result<usize> {
    device.check()?;
    Code::OUT_OF_MEMORY.unless(size <= device.free_memory())?;
    Ok(size + 2 * SLACK as usize)
}

fn allocate_block(device: &Device, room: usize) -> Result<Memory> {
    let allocate = || Ok(Memory::new(&Lane::legacy(device).inner, room)?);
    let retry =
        |_: super::error::Error| Pool::current(device).1.trim_to(0).and_then(|()| allocate());
    allocate().or_else(retry)
}

fn enter(
    device: &Device,
    start: u64,
    size: usize,
    kind: Kind,
    flags: u32,
    backing: Backing,
) -> Result<u64> {
    let is_shared = matches!(backing, Backing::Shared(_));
    addresses::insert(Region { start, size, kind, device: device.ordinal, flags, backing })?;
    SHARED_COUNT.fetch_add(is_shared.into(), Ordering::Relaxed);
    if matches!(kind, Kind::Device | Kind::Managed) {
        device.used.fetch_add(size as u64, Ordering::Relaxed);
    }
    Ok(start)
}

pub(crate) fn allocate(device: &Device, size: usize) -> Result<u64> {
    let room = room_for(device, size)?;
    if size == 0 {
        return Ok(0);
    }
    let memory = Arc::new(allocate_block(device, room)?);
    enter(device, addresses::assign(&memory), size, Kind::Device, 0, Backing::Device(memory, None))
}

/// Returns the address and the pitch.
pub(crate) fn allocate_rows(device: &Device, width: usize, rows: usize) -> Result<(u64, usize)> {
    let pitch = width.checked_next_multiple_of(PITCH_ALIGN).ok_or(Code::OUT_OF_MEMORY)?;
    Ok((allocate(device, pitch.saturating_mul(rows))?, pitch))
}

/// Memory for the lane's later commands.
pub(super) fn allocate_from(pool: Arc<Pool>, lane: &Lane, size: usize) -> Result<u64> {
    let device = pool.device;
    let room = room_for(device, size)?;
    if size == 0 {
        return Ok(0);
    }
    let most = device.inner.limits().max_allocation_bytes as usize - 256;
    let room = raw::block_size(room).min(most).max(size);
    let user = if lane.device.ordinal == device.ordinal { lane } else { Lane::legacy(device) };
    let memory = pool.take(&user.inner, (size, room), || allocate_block(device, room))?;
    let start = addresses::assign(&memory);
    enter(device, start, size, Kind::Device, 0, Backing::Device(memory, Some(pool)))
}

pub(crate) fn allocate_managed(device: &Device, size: usize) -> Result<u64> {
    allocate_for_host(device, size, Kind::Managed, MAPPED)
}

pub(crate) fn allocate_pinned(device: &Device, size: usize, flags: u32) -> Result<u64> {
    Code::INVALID_VALUE.unless(flags < 8)?;
    allocate_for_host(device, size, Kind::Pinned, flags)
}

/// What is meant for kernels gets one address for both sides, so that it can be stored.
fn allocate_for_host(device: &Device, size: usize, kind: Kind, flags: u32) -> Result<u64> {
    device.check()?;
    if size == 0 {
        return Ok(0);
    }
    let room = size.checked_add(2 * SLACK as usize).ok_or(Code::OUT_OF_MEMORY)?;
    // Mapping waits for its stream, which must not be one of the program's.
    let idle = device.inner.new_stream()?;
    if flags & MAPPED != 0 && device.inner.limits().svm && !raw::facts(&device.inner).works_in_place
    {
        let memory = Memory::shared(&idle, room)?;
        memory.map(&idle)?;
        let start = addresses::assign(&memory);
        return enter(device, start, size, kind, flags, Backing::Shared(Mutex::new(memory.into())));
    }
    let memory = HostMemory::new(&idle, room)?;
    let start = memory.start().expose_provenance() as u64;
    enter(device, start, size, kind, flags, host_backing(Some(memory)))
}

pub(super) fn host_backing(owner: Option<HostMemory>) -> Backing {
    Backing::Host { in_place: Mutex::default(), _owner: owner }
}

/// Lets kernels and asynchronous copies use the program's own memory.
pub(crate) fn register(device: &Device, start: u64, size: usize, flags: u32) -> Result<()> {
    device.check()?;
    Code::INVALID_VALUE
        .unless(start != 0 && size != 0 && start.checked_add(size as u64).is_some())?;
    let is_ours = addresses::find(start).is_some_and(|region| region.kind != Kind::Registered);
    Code::INVALID_VALUE.unless(!is_ours && flags < 16)?;
    enter(device, start, size, Kind::Registered, flags, host_backing(None)).map(drop)
}

pub(crate) fn unregister(start: u64) -> Result<()> {
    Code::NOT_REGISTERED.unless(addresses::find(start).is_some())?;
    free(start, &[Kind::Registered])
}

/// The flags of the pinned or registered memory at an address. All of that is mapped.
pub(crate) fn host_flags(address: u64) -> Result<u32> {
    let region = addresses::find(address).filter(|region| !region.is_on_device());
    Ok(region.ok_or(Code::INVALID_VALUE)?.flags | MAPPED)
}

/// Fails unless a range lies within one managed allocation.
pub(crate) fn check_managed(address: u64, size: usize) -> Result<()> {
    let is_managed = |it: &Arc<Region>| matches!(it.kind, Kind::Managed | Kind::ManagedVariable);
    let region = addresses::find(address).filter(is_managed).filter(|_| size > 0);
    region.ok_or(Code::INVALID_VALUE)?.offset_of(address, size).map(drop)
}

/// Whether an allocation of one of these kinds starts at an address.
pub(crate) fn starts_at(address: u64, kinds: &[Kind]) -> bool {
    addresses::find(address).is_some_and(|it| it.start == address && kinds.contains(&it.kind))
}

/// Waits for its device, and frees an allocation of one of these kinds.
pub(crate) fn free(address: u64, kinds: &[Kind]) -> Result<()> {
    Device::usable()?;
    if address == 0 {
        return Ok(());
    }
    Code::INVALID_VALUE.unless(starts_at(address, kinds))?;
    let region = addresses::find(address).ok_or(Code::INVALID_VALUE)?;
    let owner = Device::get(region.device as i32)?;
    // Any device may be using the host's memory.
    let users = if region.is_on_device() { std::slice::from_ref(owner) } else { Device::all()? };
    users.iter().try_for_each(lane::synchronize)?;
    release(address, kinds, &Lane::legacy(owner).inner)
}

/// Frees an allocation once the lane has done what it was given.
pub(super) fn free_in_order(lane: &Lane, address: u64) -> Result<()> {
    let stream = lane.ready()?;
    match addresses::find(address).as_deref() {
        Some(Region { backing: Backing::Device(_, Some(_)), device, .. })
            if *device == lane.device.ordinal =>
        {
            release(address, &[Kind::Device], stream)
        }
        _ => lane.wait().and_then(|()| free(address, &[Kind::Device])),
    }
}

/// Nothing uses the allocation after the stream's commands so far.
pub(super) fn release(address: u64, kinds: &[Kind], stream: &rt::Stream) -> Result<()> {
    let region = addresses::remove(address, kinds).ok_or(Code::INVALID_VALUE)?;
    if matches!(region.kind, Kind::Device | Kind::Managed) {
        Device::get(region.device as i32)?.used.fetch_sub(region.size as u64, Ordering::Relaxed);
    }
    match &region.backing {
        Backing::Device(memory, Some(pool)) => pool.give(stream, region.size, Arc::clone(memory)),
        Backing::Shared(memory) => {
            SHARED_COUNT.fetch_sub(1, Ordering::Relaxed);
            Ok(lock(memory).unmap(stream)?)
        }
        _ => Ok(()),
    }
}

/// Device memory that keeps its address while this lives, whether or not the program has it.
pub(crate) struct Reservation {
    device: &'static Device,
    memory: Arc<Memory>,
    pub start: u64,
    pub size: usize,
}

impl Reservation {
    pub fn new(device: &'static Device, size: usize) -> Result<Self> {
        let memory = Arc::new(allocate_block(device, room_for(device, size)?)?);
        Ok(Self { device, start: addresses::assign(&memory), memory, size })
    }

    /// Makes it an allocation, unless it is one.
    pub fn open(&self) -> Result<()> {
        if self.is_open() {
            return Ok(());
        }
        let backing = Backing::Device(Arc::clone(&self.memory), None);
        enter(self.device, self.start, self.size, Kind::Device, 0, backing).map(drop)
    }

    pub fn is_open(&self) -> bool {
        addresses::find(self.start).is_some()
    }

    /// Work that streams have been given may go on using it.
    pub fn close(&self) {
        // It fails only if the program or a reset has freed it.
        let _ = release(self.start, &[Kind::Device], &Lane::legacy(self.device).inner);
    }
}

/// Memory that something else owns, which has an address until this is dropped.
pub(crate) struct Loan(Arc<Region>);

impl Loan {
    pub fn of_device(device: &Device, memory: Memory) -> Result<Self> {
        let (start, size) = (addresses::assign(&memory), memory.size());
        let (kind, backing) = (Kind::Borrowed, Backing::Device(memory.into(), None));
        let region = Region { start, size, kind, device: device.ordinal, flags: 0, backing };
        let region = addresses::insert(region)?;
        device.unreachable_loans.fetch_add(addresses::is_stand_in(start).into(), Ordering::Relaxed);
        Ok(Self(region))
    }

    /// The host's copy of a `__managed__` variable. It opens no device.
    pub fn of_host(start: u64, size: usize) -> Result<Self> {
        let (kind, backing) = (Kind::ManagedVariable, host_backing(None));
        addresses::insert(Region { start, size, kind, device: 0, flags: 0, backing }).map(Self)
    }

    pub fn region(&self) -> &Arc<Region> {
        &self.0
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        let Region { start, kind, device, .. } = *self.0;
        addresses::remove(start, &[kind]);
        if addresses::is_stand_in(start)
            && let Ok(device) = Device::get(device as i32)
        {
            device.unreachable_loans.fetch_sub(1, Ordering::Relaxed);
        }
    }
}

/// Fails unless a range lies within one allocation that kernels can use.
pub(crate) fn check_range(address: u64, size: usize) -> Result<()> {
    if size == 0 {
        return Ok(());
    }
    addresses::find(address).ok_or(Code::INVALID_VALUE)?.offset_of(address, size).map(drop)
}
