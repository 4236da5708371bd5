//! Kernels on memory that the host uses too, where the device cannot work on it in place.
//!
//! The bytes go to the device before the launch and come back after it, and the launch waits for
//! that. So the host never meets the memory while it is away.

use std::collections::btree_map::Entry;
use std::ptr;
use std::sync::{Arc, MutexGuard};

use gpukernel_rt::__private::raw::Memory;

use super::addresses::{Backing, Region};
use super::error::{Result, lock};
use super::lane::Lane;

/// What one launch takes to the device.
#[derive(Clone, Default)]
pub(super) struct Visits {
    shared: Vec<Arc<Region>>,
    mirrors: Vec<Mirror>,
}

/// A copy of the host's memory on the device.
#[derive(Clone)]
struct Mirror {
    region: Arc<Region>,
    memory: Arc<Memory>,
    is_written: bool,
}

impl Visits {
    pub fn is_empty(&self) -> bool {
        self.shared.is_empty() && self.mirrors.is_empty()
    }

    /// What a kernel is to be given for a region that the host can use.
    pub fn add(&mut self, lane: &Lane, region: &Arc<Region>, writes: bool) -> Result<Arc<Memory>> {
        if let Some(known) = self.mirrors.iter_mut().find(|it| it.region.start == region.start) {
            known.is_written |= writes;
            return Ok(Arc::clone(&known.memory));
        }
        match &region.backing {
            Backing::Shared(memory) if region.device == lane.device.ordinal => {
                self.shared.push(Arc::clone(region));
                return Ok(Arc::clone(&lock(memory)));
            }
            Backing::Host { in_place, .. } => {
                let mut in_place = lock(in_place);
                let known = match in_place.entry(lane.device.ordinal) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(place) => {
                        // SAFETY: freeing the region waits for every device.
                        let memory =
                            unsafe { Memory::in_place(&lane.inner, host(region), region.size) }?;
                        place.insert(memory.map(Arc::new))
                    }
                };
                if let Some(memory) = known {
                    return Ok(Arc::clone(memory));
                }
            }
            _ => {}
        }
        let memory = Arc::new(Memory::new(&lane.inner, region.size)?);
        self.mirror(region, Arc::clone(&memory), writes);
        Ok(memory)
    }

    pub fn mirror(&mut self, region: &Arc<Region>, memory: Arc<Memory>, is_written: bool) {
        self.mirrors.push(Mirror { region: Arc::clone(region), memory, is_written });
    }

    pub fn extend(&mut self, other: Self) {
        self.shared.extend(other.shared);
        self.mirrors.extend(other.mirrors);
    }

    pub fn around(mut self, lane: &Lane, launch: impl FnOnce() -> Result<()>) -> Result<()> {
        lane.wait_for_turn()?;
        let stream = &lane.inner;
        // Locks are taken in the order of addresses.
        self.shared.sort_by_key(|region| region.start);
        self.shared.dedup_by_key(|region| region.start);
        let shared: Vec<MutexGuard<'_, Arc<Memory>>> = (self.shared.iter())
            .filter_map(|region| match &region.backing {
                Backing::Shared(memory) => Some(lock(memory)),
                _ => None,
            })
            .collect();
        let sent = self.mirrors.iter().map(|it| it.send(lane)).collect::<Result<Vec<_>>>()?;
        shared.iter().try_for_each(|memory| memory.unmap(stream))?;
        let launched = launch();
        shared.iter().try_for_each(|memory| memory.map(stream))?;
        launched?;
        self.mirrors.iter().zip(&sent).try_for_each(|(it, sent)| it.fetch(lane, sent))
    }
}

impl Mirror {
    /// Returns the bytes as they were sent.
    fn send(&self, lane: &Lane) -> Result<Vec<u8>> {
        let mut sent = vec![0; self.region.size];
        // SAFETY: the region is live, and all three have its size.
        unsafe {
            sent.as_mut_ptr().copy_from_nonoverlapping(host(&self.region), sent.len());
            self.memory.bytes().write(&lane.inner, sent.as_ptr())?;
        }
        Ok(sent)
    }

    /// Takes only the bytes that the kernel changed, since other threads may have changed others.
    fn fetch(&self, lane: &Lane, sent: &[u8]) -> Result<()> {
        if !self.is_written {
            return Ok(());
        }
        let (mut now, host) = (vec![0; sent.len()], host(&self.region));
        // SAFETY: `now` has the memory's size.
        unsafe { self.memory.bytes().read(&lane.inner, now.as_mut_ptr()) }?;
        for (at, (&new, _)) in now.iter().zip(sent).enumerate().filter(|(_, (new, old))| new != old)
        {
            // SAFETY: the region is live, and has that size too.
            unsafe { host.add(at).write(new) };
        }
        Ok(())
    }
}

fn host(region: &Region) -> *mut u8 {
    ptr::with_exposed_provenance_mut(region.start as usize)
}
