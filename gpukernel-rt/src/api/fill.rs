//! Sets every element to one value.

use std::mem::MaybeUninit;
use std::slice;

use super::Stream;
use crate::error::Result;
use crate::memory::Span;
use crate::typed::DeviceCopy;

/// What one upload can take without a wait.
const SEED_BYTES: usize = 64 << 10;

impl Span<'_> {
    pub(super) fn fill_with<T: DeviceCopy>(self, stream: &Stream, value: T) -> Result<()> {
        if let Some(unit) = self.unit_of(value) {
            return self.fill(stream.queue(), &unit, "fill");
        }
        // Drivers repeat only patterns of a power of two. So the first elements are uploaded, and
        // copies double them.
        let len = self.len::<T>();
        let mut done = (SEED_BYTES / size_of::<T>()).max(1).min(len);
        self.slice::<T>(..done).copy_from_slice(stream, &vec![value; done])?;
        while done < len {
            let count = done.min(len - done);
            let (to, from) = (self.slice::<T>(done..done + count), self.slice::<T>(..count));
            to.copy_from(stream.queue(), from)?;
            done += count;
        }
        Ok(())
    }

    /// Bytes that the driver can repeat here, of which the value consists.
    fn unit_of<T: DeviceCopy>(self, value: T) -> Option<Vec<u8>> {
        if T::SHAPE.has_unset_bytes {
            return None;
        }
        let mut value = MaybeUninit::new(value);
        let start = value.as_mut_ptr().cast::<u8>();
        // SAFETY: once its padding is zero, every byte of such a value is set.
        let bytes = unsafe {
            T::SHAPE.zero_padding(start, 1);
            slice::from_raw_parts(start, size_of::<T>())
        };
        let width = 1 << (self.offset | bytes.len() | 16).trailing_zeros();
        bytes.chunks(width).all(|chunk| *chunk == bytes[..width]).then(|| bytes[..width].to_vec())
    }
}
