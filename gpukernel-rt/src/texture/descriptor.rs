//! What a kernel is told of a texture or a surface. The rounding here is that of NVIDIA's hardware.

use gpukernel_abi::texture::{Descriptor, fits, mode};

use super::extent::{Extent, Grid};
use super::sampler::{AddressMode, FilterMode, Sampler};

/// What a channel holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    /// An integer with a sign.
    Signed,
    /// One without.
    Unsigned,
    /// `half` or `float`.
    Float,
}

/// CUDA's `cudaChannelFormatDesc`.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// What each channel holds.
    pub number: Number,
    /// Of each channel.
    pub bits: u32,
    /// 1, 2 or 4.
    pub channels: u32,
}

impl Format {
    pub(super) fn bytes(self) -> usize {
        (self.bits / 8 * self.channels) as usize
    }

    pub(super) fn exists(self) -> bool {
        matches!(self.channels, 1 | 2 | 4)
            && matches!(
                (self.number, self.bits),
                (_, 16 | 32) | (Number::Signed | Number::Unsigned, 8)
            )
    }

    fn mode(self) -> u32 {
        (self.bits / 8).ilog2() << mode::CHANNEL_SIZE
            | self.bytes().ilog2() << mode::TEXEL_SIZE
            | u32::from(self.number == Number::Signed) << mode::SIGNED
            | u32::from(self.number == Number::Float) << mode::FLOAT
    }

    /// The types that a fetch may give.
    fn results(self, sampler: &Sampler) -> Result<u32, &'static str> {
        match (self.number, self.bits, sampler.normalized_reads) {
            (Number::Float, _, true) | (_, 32, true) => {
                Err("only integers of 8 or 16 bits have normalised reads")
            }
            (Number::Float, ..) | (.., true) => Ok(fits::FLOAT),
            _ if sampler.filter == FilterMode::Linear => Err(
                "a linear filter needs floats, or integers of 8 or 16 bits with normalised reads",
            ),
            (_, 8, _) => Ok(fits::INT8 | fits::INT16 | fits::INT32),
            (_, 16, _) => Ok(fits::INT16 | fits::INT32),
            _ => Ok(fits::INT32),
        }
    }

    /// The border colour as a texel.
    fn border(self, sampler: &Sampler) -> u128 {
        let channel = |value: f32| match (self.number, self.bits) {
            (Number::Float, 16) => half_toward_zero(value),
            _ if sampler.normalized_reads => self.quantise(value),
            _ => value.to_bits(),
        };
        let channels = sampler.border[..self.channels as usize].iter();
        let mask = u32::MAX >> (32 - self.bits);
        channels.rfold(0, |texel, &value| texel << self.bits | u128::from(channel(value) & mask))
    }

    /// The value is cut to four bits more than the integer has, and ties go toward zero.
    fn quantise(self, value: f32) -> u32 {
        let is_signed = self.number == Number::Signed;
        let bits = self.bits - u32::from(is_signed);
        let (one, largest) = (1i64 << (bits + 4), (1 << bits) - 1);
        let fixed = (value.clamp(if is_signed { -1.0 } else { 0.0 }, 1.0) * one as f32) as i64;
        ((fixed * largest + fixed.signum() * (one / 2 - 1)) / one) as u32
    }
}

fn half_toward_zero(value: f32) -> u32 {
    let nearest = half::f16::from_f32(value);
    u32::from(nearest.to_bits()) - u32::from(nearest.to_f32().abs() > value.abs())
}

/// How many fraction bits past the least a normalised coordinate keeps along each axis.
fn precision(grid: &Grid) -> [u32; 3] {
    let [width, height, depth] = grid.sizes;
    let second =
        if matches!(grid.shape, fits::LAYERED_D1 | fits::LAYERED_D2) { 1 << 14 } else { 1 << 16 };
    let across = u32::from(width.max(height) > 1 << 13) + u32::from(width.max(height) > second);
    let deep = u32::from(grid.shape == fits::D3 && depth > 2300);
    [across.max(deep), across.max(deep), deep]
}

fn words(fits: u32, mode: u32, grid: &Grid, border: u128) -> Descriptor {
    let [width, height, depth] = grid.sizes;
    let [x, y, z, w] = [0, 32, 64, 96].map(|shift| (border >> shift) as u32);
    [fits, mode, width, height, depth, grid.pitch, x, y, z, w]
}

pub(super) fn texture(
    format: Format,
    extent: Extent,
    bytes: usize,
    sampler: &Sampler,
) -> Result<Descriptor, String> {
    let grid = extent.grid(format.bytes(), bytes)?;
    // To the hardware, one dimension is two with a single row.
    let is_row = grid.shape & (fits::D1 | fits::D2) != 0 && grid.sizes[1] == 1;
    let shapes = if is_row { fits::D1 | fits::D2 } else { grid.shape };
    let mut mode = format.mode()
        | u32::from(sampler.filter == FilterMode::Linear) << mode::FILTERS
        | u32::from(sampler.normalized_coords) << mode::NORMALISED_COORDINATES;
    for (axis, precision) in precision(&grid).into_iter().enumerate() {
        let address = match sampler.address[axis] {
            AddressMode::Wrap | AddressMode::Mirror if !sampler.normalized_coords => {
                AddressMode::Clamp
            }
            address => address,
        };
        mode |= (address as u32) << mode::ADDRESS[axis] | precision << mode::PRECISION[axis];
    }
    let fits = fits::TEXTURE | shapes | format.results(sampler)?;
    Ok(words(fits, mode, &grid, format.border(sampler)))
}

pub(super) fn surface(format: Format, extent: Extent, bytes: usize) -> Result<Descriptor, String> {
    if let Extent::Linear | Extent::Pitched { .. } = extent {
        return Err("only an array can be a surface".to_owned());
    }
    let grid = extent.grid(format.bytes(), bytes)?;
    Ok(words(fits::SURFACE | grid.shape, format.mode(), &grid, 0))
}
