//! CUDA arrays: allocations whose texels lie row by row without gaps.

use std::sync::Arc;

use gpukernel_rt::__private::raw::{Format, Number};
use gpukernel_rt::Extent;

use super::addresses::Kind;
use super::device::Device;
use super::error::{Code, Result, not_supported};
use super::handles::Handles;
use super::memory;

pub(super) static ARRAYS: Handles<Array> = Handles::new();

pub(crate) struct Array {
    pub device: usize,
    pub format: Format,
    /// As it was asked for: an axis that the array lacks is zero.
    pub sizes: [usize; 3],
    pub flags: u32,
    pub(super) extent: Extent,
    pub(super) start: u64,
}

pub(crate) fn texel_bytes(format: Format) -> usize {
    (format.bits / 8 * format.channels) as usize
}

/// The format whose channels have these bits, and this `cudaChannelFormatKind`.
pub(crate) fn format_of(bits: [i32; 4], kind: i32) -> Result<Format> {
    let channels = match bits {
        [_, 0, 0, 0] => Some(1),
        [x, y, 0, 0] if x == y => Some(2),
        [x, ..] => (bits == [x; 4]).then_some(4),
    };
    let number = match (kind, bits[0]) {
        (0, 8 | 16 | 32) => Some(Number::Signed),
        (1, 8 | 16 | 32) => Some(Number::Unsigned),
        (2, 16 | 32) => Some(Number::Float),
        _ => None,
    };
    let (channels, number) = channels.zip(number).ok_or(Code::INVALID_CHANNEL_DESCRIPTOR)?;
    Ok(Format { number, bits: bits[0] as u32, channels })
}

impl Array {
    pub const LAYERED: u32 = 1;
    const CUBEMAP: u32 = 4;
    /// With those for surfaces and for gathering, which any array here allows.
    const ALL_FLAGS: u32 = 0xf;

    pub fn create(format: Format, sizes: [usize; 3], flags: u32) -> Result<usize> {
        let device = Device::usable()?;
        Code::INVALID_VALUE.unless(flags <= Self::ALL_FLAGS && sizes[0] != 0)?;
        if flags & Self::CUBEMAP != 0 {
            return Err(not_supported("a cubemap array"));
        }
        // Each with the attributes that limit its axes.
        let (extent, limits): (_, &[i32]) = match (sizes, flags & Self::LAYERED != 0) {
            ([width, 0, 0], false) => (Extent::D1 { width }, &[21]),
            ([width, height, 0], false) => (Extent::D2 { width, height }, &[22, 23]),
            ([_, 0, _], false) | ([_, _, 0], true) => return Err(Code::INVALID_VALUE.into()),
            ([width, height, depth], false) => (Extent::D3 { width, height, depth }, &[24, 25, 26]),
            ([width, 0, layers], true) => (Extent::Layered1D { width, layers }, &[27, 28, 29]),
            ([width, height, layers], true) => {
                (Extent::Layered2D { width, height, layers }, &[27, 28, 29])
            }
        };
        for (size, &limit) in sizes.into_iter().zip(limits) {
            Code::INVALID_VALUE.unless(size <= device.attribute(limit).unwrap_or(0) as usize)?;
        }
        let mut array = Self { device: device.ordinal, format, sizes, flags, extent, start: 0 };
        array.start = memory::allocate(device, array.bytes())?;
        Ok(ARRAYS.insert(array))
    }

    pub fn find(handle: usize) -> Result<Arc<Self>> {
        ARRAYS.get(handle)
    }

    pub fn destroy(handle: usize) -> Result<()> {
        Device::usable()?;
        memory::free(ARRAYS.remove(handle)?.start, &[Kind::Device])
    }

    /// The bytes of a row, the rows of a layer, and the layers.
    pub fn shape(&self) -> [usize; 3] {
        let [width, height, depth] = self.sizes;
        [width * texel_bytes(self.format), height.max(1), depth.max(1)]
    }

    pub(super) fn bytes(&self) -> usize {
        self.shape().iter().product()
    }

    /// The address of a box, and the pitches of its rows and layers. Its x counts bytes.
    pub fn locate(&self, place: [usize; 3], extent: [usize; 3]) -> Result<(u64, [usize; 2])> {
        let shape @ [row, rows, _] = self.shape();
        let fits = |axis: usize| place[axis].saturating_add(extent[axis]) <= shape[axis];
        Code::INVALID_VALUE.unless((0..3).all(fits))?;
        let [x, y, z] = place;
        Ok((self.start + (x + (y + z * rows) * row) as u64, [row, row * rows]))
    }

    /// The address of a run of bytes, which goes on from one row to the next.
    pub fn locate_run(&self, [x, y]: [usize; 2], size: usize) -> Result<u64> {
        let (address, _) = self.locate([x, y, 0], [0, 1, 1])?;
        memory::check_range(address, size).map(|()| address)
    }
}
