//! `cudaDeviceReset`.

use super::addresses::{self, Kind};
use super::array::ARRAYS;
use super::device::{Device, IS_CALLBACK};
use super::error::{Code, Result};
use super::event::EVENTS;
use super::lane::{self, Lane};
use super::memory;
use super::pool::Pool;
use super::stream::STREAMS;
use super::texture::Texture;

/// Waits for a device, and forgets its streams, events, allocations, variables and fault.
pub(crate) fn reset(device: &Device) -> Result<()> {
    const OWNED: [Kind; 4] = [Kind::Device, Kind::Managed, Kind::Pinned, Kind::Registered];
    Code::NOT_PERMITTED.unless(!IS_CALLBACK.get())?;
    // The fault is what a reset is for.
    let _ = lane::wait_for_all(device);
    STREAMS.remove_if(|stream| stream.device().ordinal == device.ordinal);
    EVENTS.remove_if(|event| event.device.ordinal == device.ordinal);
    Texture::destroy_all(device);
    ARRAYS.remove_if(|array| array.device == device.ordinal);
    device.start_over();
    for region in addresses::all(|it| it.device == device.ordinal && OWNED.contains(&it.kind)) {
        memory::release(region.start, &OWNED, &Lane::legacy(device).inner)?;
    }
    Pool::choose(device, Pool::default_of(device))?;
    Pool::current(device).1.trim_to(0)
}
