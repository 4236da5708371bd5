//! The heap of each device, from which kernels allocate. It is made for the first one that may, and
//! lasts as long as the process.

use std::sync::{Mutex, OnceLock};

use gpukernel_abi::convention::heap::*;

use crate::device::{Context, PerDevice};
use crate::error::{Error, Result};
use crate::memory::{Allocation, checked_size};
use crate::profile;
use crate::queue::{Queue, SharedAllocation};
use crate::util::lock;

/// CUDA's default.
const DEFAULT_BYTES: usize = 8 << 20;
const DATA_ALIGN: usize = 256;

static HEAPS: PerDevice<Heap> = PerDevice::new();

#[derive(Default)]
pub(crate) struct Heap {
    /// Locked while the memory is made.
    chosen: Mutex<Option<usize>>,
    /// With what lies under the buffer, where kernels must be told of it.
    memory: OnceLock<(Allocation, Option<SharedAllocation>)>,
}

impl Heap {
    pub fn of(context: &Context) -> &'static Self {
        HEAPS.get(context)
    }

    pub fn size(&self) -> usize {
        lock(&self.chosen).unwrap_or(DEFAULT_BYTES)
    }

    pub fn set_size(&self, context: &Context, bytes: usize) -> Result<()> {
        let mut chosen = lock(&self.chosen);
        let current = chosen.unwrap_or(DEFAULT_BYTES);
        if self.memory.get().is_some() && bytes != current {
            return Err(Error::Unsupported(format!(
                "the heap of {context} is in use with {current} bytes; set its size before the first \
                 launch of a kernel that uses `malloc` or `new`"
            )));
        }
        layout(context, bytes)?;
        *chosen = Some(bytes);
        Ok(())
    }

    pub fn memory(&self) -> Option<&Allocation> {
        self.memory.get().map(|(buffer, _)| buffer)
    }

    pub(super) fn open(&self, queue: Queue) -> Result<()> {
        let chosen = lock(&self.chosen);
        if self.memory.get().is_some() {
            return Ok(());
        }
        let _ours = profile::pause();
        let (header, bytes) = layout(queue.context, chosen.unwrap_or(DEFAULT_BYTES))?;
        let (buffer, under) = SharedAllocation::reachable(queue, bytes)?;
        buffer.span().slice::<u8>(..header[DATA] as usize).zero(queue)?;
        // SAFETY: the span has the header's size.
        unsafe { buffer.span().slice::<u32>(..MAP).write(queue, header.as_ptr().cast()) }?;
        self.memory.get_or_init(|| (buffer, under));
        Ok(())
    }
}

/// The words before the map, and the size of the buffer, for a heap that hands out `bytes`.
fn layout(context: &Context, bytes: usize) -> Result<([u32; MAP], usize)> {
    let granules = bytes.div_ceil(GRANULE as usize);
    if granules > MOST_GRANULES as usize {
        let most = u64::from(MOST_GRANULES) * u64::from(GRANULE);
        return Err(Error::OutOfMemory(format!("a heap may have {most} bytes, not {bytes}")));
    }
    let data = (4 * (MAP + granules.div_ceil(32) * MAP_WORDS)).next_multiple_of(DATA_ALIGN);
    let total = checked_size(context, data as u128 + granules as u128 * u128::from(GRANULE))?;
    let mut header = [0; MAP];
    [header[BYTES], header[BYTES + 1]] = [total as u32, (total as u64 >> 32) as u32];
    [header[GRANULES], header[DATA]] = [granules as u32, data as u32];
    Ok((header, total))
}
