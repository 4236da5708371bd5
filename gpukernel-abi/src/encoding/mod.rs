//! An artifact as bytes: a magic string, the format version, a BLAKE3 hash of the rest, and the
//! body of that version.

mod v1;
mod v2;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::artifact::Artifact;
use crate::error::DecodeError;

pub const MAGIC: &[u8; 8] = b"GPUKERN\0";
/// The version that is written. Every earlier one is read too.
pub const FORMAT_VERSION: u32 = 2;

pub fn format_version(bytes: &[u8]) -> Result<u32, DecodeError> {
    split_version(bytes).map(|(version, _)| version)
}

fn split_version(bytes: &[u8]) -> Result<(u32, &[u8]), DecodeError> {
    let rest = bytes.strip_prefix(MAGIC).ok_or(DecodeError::NotAnArtifact)?;
    let (version, rest) = rest.split_first_chunk().ok_or_else(truncated)?;
    Ok((u32::from_le_bytes(*version), rest))
}

fn truncated() -> DecodeError {
    DecodeError::corrupt("it ends inside its header")
}

impl Artifact {
    pub fn to_bytes(&self) -> Vec<u8> {
        seal(&v2::write(self))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        let (version, rest) = split_version(bytes)?;
        let read = match version {
            1 => v1::read,
            2 => v2::read,
            found => return Err(DecodeError::Version { found, latest: FORMAT_VERSION }),
        };
        let (hash, body) = rest.split_first_chunk::<32>().ok_or_else(truncated)?;
        if blake3::hash(body) != *hash {
            return Err(DecodeError::corrupt("its checksum does not match"));
        }
        let artifact = read(body)?;
        artifact.validate().map_err(DecodeError::Corrupt)?;
        Ok(artifact)
    }
}

fn seal(body: &[u8]) -> Vec<u8> {
    [MAGIC, &FORMAT_VERSION.to_le_bytes()[..], blake3::hash(body).as_bytes(), body].concat()
}

/// Inside another value, an artifact is its bytes.
impl Serialize for Artifact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.to_bytes())
    }
}

impl<'de> Deserialize<'de> for Artifact {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = serde_bytes::ByteBuf::deserialize(deserializer)?;
        Self::from_bytes(&bytes).map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_requirement_is_refused_by_name_whatever_follows_it() {
        let mut body = Vec::new();
        ciborium::into_writer(&["fp64", "holograms"], &mut body).unwrap();
        body.extend(b"what only a later release can read");
        let error = Artifact::from_bytes(&seal(&body)).unwrap_err();
        assert!(error.to_string().contains("requires `holograms`"), "{error}");
    }
}
