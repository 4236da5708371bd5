//! Texture and surface objects. Their handles are those that the runtime's kernels take.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use gpukernel_rt::__private::raw::{Format, Number, TextureHandle};
use gpukernel_rt::{AddressMode, Extent, FilterMode, Sampler};

use super::addresses::{self, Backing, Region};
use super::array::{Array, texel_bytes};
use super::device::Device;
use super::error::{Code, Result, lock, not_supported};
use super::lane::Lane;
use super::visits::Visits;

/// What the start of a texture is a multiple of, from that of its allocation.
const ALIGN: u64 = 512;

static TEXTURES: Mutex<BTreeMap<u64, Arc<Texture>>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Copy)]
pub(crate) enum Resource {
    Array(usize),
    Linear { start: u64, format: Format, size: usize },
    Pitched { start: u64, format: Format, width: usize, height: usize, pitch: usize },
}

/// `cudaTextureDesc`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Sampling {
    pub address: [i32; 3],
    pub filter: i32,
    pub normalized_reads: i32,
    pub srgb: i32,
    pub border: [f32; 4],
    pub normalized_coords: i32,
    /// The settings that only mipmaps and cubemaps have a use for.
    pub unused: [u32; 7],
}

/// A texture, or without sampling a surface.
pub(crate) struct Texture {
    device: usize,
    pub resource: Resource,
    pub sampling: Option<Sampling>,
    /// If the host uses its memory too, what a launch must take to the device.
    visits: Option<(Arc<Region>, Visits)>,
    _handle: TextureHandle,
}

impl Sampling {
    fn sampler(&self, format: Format, extent: Extent) -> Result<Sampler> {
        use AddressMode::{Border, Clamp, Mirror, Wrap};
        let are_switches =
            [self.filter, self.normalized_reads].iter().all(|it| matches!(it, 0 | 1));
        Code::INVALID_VALUE
            .unless(are_switches && self.address.iter().all(|it| (0..4).contains(it)))?;
        let (is_float, reads_floats) = (format.number == Number::Float, self.normalized_reads == 1);
        Code::INVALID_NORM_SETTING.unless(!reads_floats || (!is_float && format.bits < 32))?;
        let filters = self.filter == 1 && extent != Extent::Linear;
        Code::INVALID_FILTER_SETTING.unless(!filters || is_float || reads_floats)?;
        if self.srgb != 0 && format.bits == 8 {
            return Err(not_supported("a texture in sRGB"));
        }
        Ok(Sampler::default()
            .address(self.address.map(|mode| [Wrap, Clamp, Mirror, Border][mode as usize]))
            .filter(if filters { FilterMode::Linear } else { FilterMode::Point })
            .normalized_coords(self.normalized_coords != 0)
            .normalized_reads(reads_floats)
            .border(self.border))
    }
}

impl Resource {
    /// Its address, its bytes and their layout.
    fn texels(self) -> Result<(u64, usize, Format, Extent)> {
        Ok(match self {
            Self::Array(handle) => {
                Array::find(handle).map(|it| (it.start, it.bytes(), it.format, it.extent))?
            }
            Self::Linear { start, format, size } => (start, size, format, Extent::Linear),
            Self::Pitched { start, format, width, height, pitch } => {
                let last_row = height.saturating_sub(1).saturating_mul(pitch);
                let size = last_row.saturating_add(width.saturating_mul(texel_bytes(format)));
                (start, size, format, Extent::Pitched { width, height, pitch_bytes: pitch })
            }
        })
    }
}

impl Texture {
    pub fn create(resource: Resource, sampling: Option<Sampling>) -> Result<u64> {
        let device = Device::usable()?;
        let (start, size, format, extent) = resource.texels()?;
        let region = addresses::find(start).ok_or(Code::INVALID_VALUE)?;
        Code::INVALID_VALUE.unless((start - region.start).is_multiple_of(ALIGN))?;
        let (memory, visits) = match &region.backing {
            Backing::Device(memory, _) => (Arc::clone(memory), None),
            _ => {
                let mut visits = Visits::default();
                let memory = visits.add(Lane::legacy(device), &region, false)?;
                (memory, Some((Arc::clone(&region), visits)))
            }
        };
        let bytes = memory.bytes().part(region.offset_of(start, size)?, size);
        let handle = match sampling {
            Some(sampling) => bytes.texture(format, extent, &sampling.sampler(format, extent)?)?,
            None => bytes.surface(format, extent)?,
        };
        let number = handle.get();
        let texture = Self { device: device.ordinal, resource, sampling, visits, _handle: handle };
        lock(&TEXTURES).insert(number, Arc::new(texture));
        Ok(number)
    }

    pub fn find(handle: u64, is_surface: bool) -> Result<Arc<Self>> {
        let found = lock(&TEXTURES).get(&handle).cloned();
        Ok(found.filter(|it| it.sampling.is_none() == is_surface).ok_or(Code::INVALID_VALUE)?)
    }

    pub fn destroy(handle: u64, is_surface: bool) -> Result<()> {
        Device::usable()?;
        if handle != 0 {
            // The last owner may wait for the device, so it is not the table.
            let _texture = Self::find(handle, is_surface)?;
            lock(&TEXTURES).remove(&handle);
        }
        Ok(())
    }

    /// Adds the host's memory that lies under any texture of a device.
    pub(super) fn visit_all(device: &Device, visits: &mut Visits) {
        let textures = lock(&TEXTURES);
        let here = textures.values().filter(|texture| texture.device == device.ordinal);
        for (region, own) in here.filter_map(|texture| texture.visits.as_ref()) {
            // A program may free the memory before it destroys the texture.
            if addresses::find(region.start).is_some_and(|live| Arc::ptr_eq(&live, region)) {
                visits.extend(own.clone());
            }
        }
    }

    pub(super) fn destroy_all(device: &Device) {
        lock(&TEXTURES).retain(|_, texture| texture.device != device.ordinal);
    }
}
