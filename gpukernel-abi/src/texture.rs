//! How a kernel gets textures and surfaces. All of it is part of the artifact format, and the
//! compiler's `include/gpukernel/texture/object.h` has the same numbers.
//!
//! A handle is a number that only the runtime can resolve. It does so at each launch: for a handle
//! among the parameters into a [`Slot`], and for those that lie elsewhere into a [`Table`].

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    Texture,
    Surface,
}

/// A handle in the argument block, and where the kernel takes its object. All stays zero unless
/// the handle is a live one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub kind: Kind,
    /// The offset of the handle.
    pub handle: u32,
    /// The offset of the [`Descriptor`].
    pub descriptor: u32,
    /// The pointer slot of the texels.
    pub pointer: u32,
}

impl Slot {
    /// The offsets of the words that choose among the sampling code, which a launch may
    /// [fix](crate::convention::define::FIXED_PREFIX).
    pub fn settings(&self) -> [u32; 2] {
        [self.descriptor, self.descriptor + 4]
    }
}

/// An [`entry`] for each object of the device, at the index that its handle's [`INDEX_BITS`] give.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// What the kernel looks up there.
    pub kinds: Vec<Kind>,
    /// The offset in the argument block of the number of entries, a `u64`.
    pub len: u32,
    /// The pointer slot of the entries.
    pub pointer: u32,
}

/// How many of a handle's low bits are its index.
pub const INDEX_BITS: u32 = 24;

/// Byte offsets in an entry of a [`Table`].
pub mod entry {
    pub const HANDLE: u32 = 0;
    /// The device address of the texels.
    pub const TEXELS: u32 = 8;
    pub const DESCRIPTOR: u32 = 16;
    pub const SIZE: u32 = 64;
}

/// Its words are [`fits`], [`mode`], the width, height and depth in texels, the bytes from one row
/// to the next, and the border as a texel followed by zeros. Layers count as depth.
pub type Descriptor = [u32; DESCRIPTOR_WORDS as usize];
pub const DESCRIPTOR_WORDS: u32 = 10;

/// What an object can be used for. A function wants one bit of each group.
pub mod fits {
    pub const TEXTURE: u32 = 1 << 0;
    pub const SURFACE: u32 = 1 << 1;

    pub const LINEAR: u32 = 1 << 2;
    pub const D1: u32 = 1 << 3;
    pub const D2: u32 = 1 << 4;
    pub const D3: u32 = 1 << 5;
    pub const LAYERED_D1: u32 = 1 << 6;
    pub const LAYERED_D2: u32 = 1 << 7;

    pub const FLOAT: u32 = 1 << 8;
    pub const INT8: u32 = 1 << 9;
    pub const INT16: u32 = 1 << 10;
    pub const INT32: u32 = 1 << 11;

    /// Alone: the object is live, but a table cannot lead to its memory.
    pub const UNREACHABLE: u32 = 1 << 31;
}

/// The first bit of each field of the mode.
pub mod mode {
    /// Two bits: the logarithm of a channel's bytes.
    pub const CHANNEL_SIZE: u32 = 0;
    /// Three bits: the logarithm of a texel's bytes.
    pub const TEXEL_SIZE: u32 = 2;
    pub const SIGNED: u32 = 5;
    pub const FLOAT: u32 = 6;
    pub const FILTERS: u32 = 7;
    pub const NORMALISED_COORDINATES: u32 = 8;
    /// For each axis two bits, with the value of CUDA's `cudaTextureAddressMode`.
    pub const ADDRESS: [u32; 3] = [9, 11, 13];
    /// For each axis three bits: how many fraction bits past 21 a normalised coordinate keeps.
    pub const PRECISION: [u32; 3] = [15, 18, 21];
}
