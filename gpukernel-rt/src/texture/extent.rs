//! The shapes of textures, and CUDA's limits on them.

use gpukernel_abi::texture::fits;

const PITCH_ALIGN: usize = 32;
const MOST_PITCH: usize = (1 << 21) - PITCH_ALIGN;

/// How memory is laid out as a [`Texture`](crate::Texture) or a [`Surface`](crate::Surface). All but
/// `Linear` and `Pitched` are CUDA's arrays, whose texels lie row by row without gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are sizes in texels")]
pub enum Extent {
    /// All of the memory, for `tex1Dfetch`.
    Linear,
    /// For `tex1D` and `surf1Dread`.
    D1 { width: usize },
    /// For `tex2D`, `tex2Dgather` and `surf2Dread`.
    D2 { width: usize, height: usize },
    /// As `D2`, for a texture whose rows start a multiple of 32 bytes apart.
    Pitched { width: usize, height: usize, pitch_bytes: usize },
    /// For `tex3D` and `surf3Dread`.
    D3 { width: usize, height: usize, depth: usize },
    /// For `tex1DLayered` and `surf1DLayeredread`.
    Layered1D { width: usize, layers: usize },
    /// For `tex2DLayered` and `surf2DLayeredread`.
    Layered2D { width: usize, height: usize, layers: usize },
}

/// An extent that some memory has.
pub(super) struct Grid {
    /// Layers count as depth.
    pub sizes: [u32; 3],
    pub pitch: u32,
    /// Its bit of [`fits`].
    pub shape: u32,
}

impl Extent {
    /// The error says why `bytes` of texels of that size cannot be laid out so.
    pub(super) fn grid(self, texel: usize, bytes: usize) -> Result<Grid, String> {
        let (shape, sizes, limits) = match self {
            Self::Linear => (fits::LINEAR, [bytes / texel, 1, 1], [1 << 28, 1, 1]),
            Self::D1 { width } => (fits::D1, [width, 1, 1], [1 << 17, 1, 1]),
            Self::D2 { width, height } => (fits::D2, [width, height, 1], [1 << 17, 1 << 16, 1]),
            Self::Pitched { width, height, .. } => {
                (fits::D2, [width, height, 1], [1 << 17, 65_000, 1])
            }
            Self::D3 { width, height, depth } => (fits::D3, [width, height, depth], [1 << 14; 3]),
            Self::Layered1D { width, layers } => {
                (fits::LAYERED_D1, [width, 1, layers], [1 << 15, 1, 2048])
            }
            Self::Layered2D { width, height, layers } => {
                (fits::LAYERED_D2, [width, height, layers], [1 << 15, 1 << 15, 2048])
            }
        };
        for (size, limit) in sizes.into_iter().zip(limits) {
            if size > limit {
                return Err(format!("{size} is past CUDA's limit of {limit}"));
            } else if size == 0 && self != Self::Linear {
                return Err("it is empty".to_owned());
            }
        }
        let (row, rows) = (sizes[0] * texel, sizes[1] * sizes[2]);
        let pitch = match self {
            Self::Linear => 0,
            Self::Pitched { pitch_bytes, .. } => {
                check_pitch(pitch_bytes, row, rows, bytes)?;
                pitch_bytes
            }
            _ if row * rows == bytes => row,
            _ => {
                let (needed, given) = (sizes[0] * rows, bytes / texel);
                return Err(format!("it has {needed} texels, but the memory has {given}"));
            }
        };
        Ok(Grid { sizes: sizes.map(|size| size as u32), pitch: pitch as u32, shape })
    }
}

fn check_pitch(pitch: usize, row: usize, rows: usize, bytes: usize) -> Result<(), String> {
    if !pitch.is_multiple_of(PITCH_ALIGN) || !(row..=MOST_PITCH).contains(&pitch) {
        return Err(format!(
            "the pitch must be a multiple of {PITCH_ALIGN} bytes, from the {row} of a row to {MOST_PITCH}"
        ));
    }
    match (rows - 1) * pitch + row {
        needed if needed > bytes => {
            Err(format!("it takes {needed} bytes, but the memory has {bytes}"))
        }
        _ => Ok(()),
    }
}
