//! Coarse-grained shared virtual memory: device memory with an address that can be stored.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::ops::Range;
use std::ptr;
use std::sync::{Mutex, MutexGuard};

use super::history::History;
use crate::device::{Context, PerDevice};
use crate::driver::fork;
use crate::error::Result;
use crate::util::lock;

/// The start of an allocation. The host never dereferences it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(crate) struct SvmAddress(pub usize);

impl SvmAddress {
    pub fn at(self, offset: usize) -> *mut c_void {
        ptr::with_exposed_provenance_mut(self.0 + offset)
    }
}

/// The shared virtual memory of one device.
#[derive(Default)]
pub(crate) struct SharedMemory {
    map: Mutex<AddressMap>,
    /// One for all allocations, by address, since a kernel may reach any of them.
    pub(super) history: History,
}

/// The live allocations.
#[derive(Default)]
pub(crate) struct AddressMap {
    sizes: BTreeMap<SvmAddress, usize>,
    /// Changes whenever the set does; 0 until the first allocation.
    pub generation: u64,
}

impl SharedMemory {
    pub fn of(context: &Context) -> &'static Self {
        static ALL: PerDevice<SharedMemory> = PerDevice::new();
        ALL.get(context)
    }

    pub fn map(&self) -> Result<MutexGuard<'_, AddressMap>> {
        fork::check()?;
        Ok(lock(&self.map))
    }

    /// A kernel that follows stored pointers also marks the gaps between allocations.
    pub fn forget_gaps(&self, map: &AddressMap) {
        self.history.record().marks.retain(|marked| {
            let last = map.ranges(..SvmAddress(marked.end)).rfind(|range| !range.is_empty());
            last.is_some_and(|last| last.end > marked.start)
        });
    }
}

impl AddressMap {
    pub fn addresses(&self) -> Vec<SvmAddress> {
        self.sizes.keys().copied().collect()
    }

    pub(super) fn ranges(
        &self,
        starts: impl std::ops::RangeBounds<SvmAddress>,
    ) -> impl DoubleEndedIterator<Item = Range<usize>> {
        self.sizes.range(starts).map(|(start, size)| start.0..start.0 + size)
    }

    /// The allocation that `address` points into or just past, the offset in it, and its size.
    pub fn find(&self, address: u64) -> Option<(SvmAddress, usize, usize)> {
        let address = usize::try_from(address).ok()?;
        let (&base, &size) = self.sizes.range(..=SvmAddress(address)).next_back()?;
        let offset = address - base.0;
        (offset <= size).then_some((base, offset, size))
    }

    pub fn insert(&mut self, address: SvmAddress, size: usize) {
        self.sizes.insert(address, size);
        self.generation += 1;
    }

    pub fn remove(&mut self, address: SvmAddress) {
        self.sizes.remove(&address);
        self.generation += 1;
    }
}
