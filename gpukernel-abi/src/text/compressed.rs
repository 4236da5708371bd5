//! Deflated bytes.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::DecodeError;

/// The most bytes that one compressed item may unpack to.
pub(super) const UNPACKED_LIMIT: usize = 1 << 30;

/// Bytes kept deflated until they are needed. Clones share them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Compressed(pub(crate) Arc<[u8]>);

impl Compressed {
    pub fn new(bytes: &[u8]) -> Self {
        Self(miniz_oxide::deflate::compress_to_vec(bytes, 6).into())
    }

    pub fn unpack(&self) -> Result<Vec<u8>, DecodeError> {
        miniz_oxide::inflate::decompress_to_vec_with_limit(&self.0, UNPACKED_LIMIT)
            .map_err(DecodeError::corrupt)
    }
}

impl Serialize for Compressed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Compressed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(serde_bytes::ByteBuf::deserialize(deserializer)?.into_vec().into()))
    }
}
