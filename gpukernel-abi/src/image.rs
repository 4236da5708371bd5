//! What `cargo gpukernel nvcc` makes of a file's device code: an artifact, and the architecture that
//! it was compiled for. It stands where nvcc has a fat binary or PTX.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::error::DecodeError;

/// Starts the binary form. A `u32` architecture, a `u64` length and the artifact follow.
pub const MAGIC: &[u8; 8] = b"GPUKIMG\0";
/// The bytes before the artifact.
pub const HEADER_BYTES: usize = 20;
/// Starts the line of the text form that holds the binary form in Base64.
const TEXT_MARK: &str = "// gpukernel image: ";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// Such as 80.
    pub arch: u32,
    pub artifact: Vec<u8>,
}

impl Image {
    pub fn to_bytes(&self) -> Vec<u8> {
        let length = (self.artifact.len() as u64).to_le_bytes();
        [MAGIC, &self.arch.to_le_bytes()[..], &length, &self.artifact].concat()
    }

    /// ASCII without a NUL, for wherever PTX would go.
    pub fn to_text(&self) -> String {
        let encoded = STANDARD.encode(self.to_bytes());
        format!("// Not PTX: only gpukernel's CUDA library loads this.\n{TEXT_MARK}{encoded}\n")
    }

    /// Reads either form.
    pub fn read(bytes: &[u8]) -> Result<Self, DecodeError> {
        if bytes.starts_with(MAGIC) {
            return Self::read_binary(bytes);
        }
        let mut lines = bytes.split(|&byte| byte == b'\n' || byte == 0);
        let encoded = lines.find_map(|line| line.strip_prefix(TEXT_MARK.as_bytes()));
        let encoded = encoded.ok_or(DecodeError::NotAnArtifact)?.trim_ascii();
        Self::read_binary(&STANDARD.decode(encoded).map_err(DecodeError::corrupt)?)
    }

    /// The architecture and the whole length of the binary form that starts with `header`.
    pub fn describe(header: &[u8; HEADER_BYTES]) -> Option<(u32, usize)> {
        let (arch, length) = header.strip_prefix(MAGIC)?.split_first_chunk()?;
        let length = usize::try_from(u64::from_le_bytes(length.try_into().ok()?)).ok()?;
        Some((u32::from_le_bytes(*arch), length.checked_add(HEADER_BYTES)?))
    }

    fn read_binary(bytes: &[u8]) -> Result<Self, DecodeError> {
        let parts = (bytes.first_chunk().and_then(Self::describe))
            .and_then(|(arch, length)| Some((arch, bytes.get(HEADER_BYTES..length)?)));
        let (arch, artifact) = parts.ok_or_else(|| DecodeError::corrupt("its image is cut off"))?;
        Ok(Self { arch, artifact: artifact.to_vec() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_forms_read_back_however_the_text_was_saved() {
        let image = Image { arch: 86, artifact: (0..=255).collect() };
        let saved = format!("\u{feff}{}\0", image.to_text().replace('\n', "\r\n"));
        for form in [image.to_bytes(), image.to_text().into(), saved.into()] {
            assert_eq!(Image::read(&form).as_ref(), Ok(&image));
        }
        assert!(matches!(Image::read(&image.to_bytes()[..99]), Err(DecodeError::Corrupt(_))));
        assert_eq!(Image::read(b".version 8.0\n.target sm_80"), Err(DecodeError::NotAnArtifact));
    }
}
