//! How a texture is read.

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AddressMode {
    /// The texture again. Without normalised coordinates it acts as `Clamp`, as in CUDA.
    Wrap = 0,
    /// The texel at the edge.
    #[default]
    Clamp = 1,
    /// Its mirror image. Without normalised coordinates it acts as `Clamp`, as in CUDA.
    Mirror = 2,
    /// The [border colour](Sampler::border).
    Border = 3,
}

/// What a fetch between the centres of texels gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FilterMode {
    /// The texel that the point lies in.
    #[default]
    Point,
    /// A blend of the nearest texels, with weights of 8 bits. Integers need
    /// [normalised reads](Sampler::normalized_reads).
    Linear,
}

/// How a [`Texture`](crate::Texture) is read: CUDA's `cudaTextureDesc`. By default, coordinates count
/// texels and are clamped, and a fetch gives one texel as it is.
///
/// ```
/// use gpukernel_rt::{AddressMode, FilterMode, Sampler};
///
/// let tiled = Sampler::default()
///     .normalized_coords(true)
///     .address([AddressMode::Wrap; 2])
///     .filter(FilterMode::Linear);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Sampler {
    pub(crate) address: [AddressMode; 3],
    pub(crate) filter: FilterMode,
    pub(crate) normalized_coords: bool,
    pub(crate) normalized_reads: bool,
    pub(crate) border: [f32; 4],
}

impl Sampler {
    /// Sets the modes of the first `N` axes. As in CUDA, `tex1D` samples the top edge of a single
    /// row, so a border on the second axis makes up half of a filtered result.
    pub fn address<const N: usize>(mut self, modes: [AddressMode; N]) -> Self {
        const { assert!(N <= 3, "a texture has at most three axes") };
        self.address[..N].copy_from_slice(&modes);
        self
    }

    /// Sets the filter.
    pub fn filter(self, filter: FilterMode) -> Self {
        Self { filter, ..self }
    }

    /// Whether coordinates go from 0 to 1 across the texture.
    pub fn normalized_coords(self, normalized_coords: bool) -> Self {
        Self { normalized_coords, ..self }
    }

    /// Whether integers of 8 or 16 bits are fetched as floats, from 0 or -1 to 1:
    /// `cudaReadModeNormalizedFloat`.
    pub fn normalized_reads(self, normalized_reads: bool) -> Self {
        Self { normalized_reads, ..self }
    }

    /// Sets the colour of [`AddressMode::Border`], which is rounded to a texel. As in CUDA, a texture
    /// that is fetched as integers takes each float's low bits, so give it `f32::from_bits(n)`.
    pub fn border(self, border: [f32; 4]) -> Self {
        Self { border, ..self }
    }
}
