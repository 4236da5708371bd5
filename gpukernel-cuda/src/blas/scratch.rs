//! Memory for the kernels of one call.

use super::operands::{Address, Matrix};
use super::types::Type;
use crate::model::{Code, Result, Stream};

/// It comes from the stream's pool, so it costs no wait, and a graph that captures the call keeps it.
pub(super) struct Scratch<'a> {
    stream: &'a Stream,
    pub address: Address,
}

impl<'a> Scratch<'a> {
    pub fn new(stream: &'a Stream, bytes: usize) -> Result<Self> {
        Ok(Self { stream, address: stream.allocate(None, bytes)? })
    }

    /// Room for that many matrices of that shape, and those.
    pub fn matrices(
        stream: &'a Stream,
        ty: Type,
        shape: [i32; 2],
        count: i64,
    ) -> Result<(Self, Matrix)> {
        let bytes = ty.size() as u128 * shape[0] as u128 * shape[1] as u128 * count as u128;
        let scratch = Self::new(stream, bytes.try_into().map_err(|_| Code::OUT_OF_MEMORY)?)?;
        let matrix = Matrix::dense(scratch.address, ty, shape);
        Ok((scratch, matrix))
    }
}

impl Drop for Scratch<'_> {
    fn drop(&mut self) {
        // This fails only after a fault or in a spoiled capture, which other calls report.
        let _ = self.stream.free(self.address);
    }
}
