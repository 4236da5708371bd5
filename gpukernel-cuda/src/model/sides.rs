//! What lies at one end of a copy or a fill.

use std::ptr;
use std::sync::Arc;

use gpukernel_rt::__private::raw::{Bytes, Rows};

use super::addresses::{self, Backing, Kind, Region};
use super::device::Device;
use super::error::{Code, Result};
use super::lane::Lane;

/// The same bytes in as few rows and layers as can be.
pub(super) fn simplify(rows: Rows) -> Result<Rows> {
    Ok(rows.simplified().ok_or(Code::INVALID_VALUE)?)
}

pub(super) struct Side {
    pub address: u64,
    /// From its first byte to its last.
    pub size: usize,
    /// None for the host's pageable memory.
    pub region: Option<Arc<Region>>,
}

impl Side {
    /// Fails if the rows, of which there are some, leave their allocation.
    pub fn new(
        address: u64,
        [width, height, depth]: [usize; 3],
        pitches: [usize; 2],
    ) -> Result<Self> {
        let offset = |count: usize, pitch: usize| (count as u128 - 1) * pitch as u128;
        let size = offset(height, pitches[0]).saturating_add(offset(depth, pitches[1]));
        let size = isize::try_from(size.saturating_add(width as u128));
        let (size, region) =
            (size.map_err(|_| Code::INVALID_VALUE)? as usize, addresses::find(address));
        let region = match region {
            // The program may have registered only a part of its own memory.
            Some(it) if it.kind == Kind::Registered && it.offset_of(address, size).is_err() => None,
            Some(region) => Some(region.offset_of(address, size).map(|_| region)?),
            None if address == 0 || addresses::is_stand_in(address) => {
                return Err(Code::INVALID_VALUE.into());
            }
            None => None,
        };
        Ok(Self { address, size, region })
    }

    /// The legacy lane of the device that it lies on, unless the host can use it.
    pub fn home(&self) -> Result<Option<&'static Lane>> {
        let region = self.region.as_ref().filter(|region| region.is_on_device());
        region.map(|it| Ok(&**Lane::legacy(Device::get(it.device as i32)?))).transpose()
    }

    pub fn bytes(&self) -> Result<Bytes<'_>> {
        self.region.as_ref().ok_or(Code::INVALID_VALUE)?.bytes(self.address, self.size)
    }

    pub fn host(&self) -> *mut u8 {
        ptr::with_exposed_provenance_mut(self.address as usize)
    }

    /// Whether a copy may use it after the call has returned.
    pub fn is_pinned(&self) -> bool {
        let is_pinned = |region: &Region| matches!(region.backing, Backing::Host { .. });
        self.region.as_deref().is_some_and(|it| is_pinned(it) && it.kind != Kind::ManagedVariable)
    }
}

/// Runs a command for memory that may lie on another device than the lane, in the lane's order.
pub(super) fn at_home(
    lane: &Lane,
    home: &Lane,
    run: impl FnOnce(&Lane) -> Result<()>,
) -> Result<()> {
    if home.device.ordinal == lane.device.ordinal {
        return run(lane);
    }
    lane.wait_for_turn()?;
    run(home)?;
    home.wait()
}
