//! Buffers for a loop that makes temporaries.

use std::fmt;
use std::sync::Arc;

use super::part::{Contents, Part};
use super::{Buffer, Device, Stream};
use crate::error::Result;
use crate::queue::Pool;
use crate::typed::DeviceCopy;

/// Makes [`Buffer`]s whose memory it gets back when they are dropped, and uses again without asking
/// the driver. Clones are the same pool.
///
/// A buffer may be dropped while work on it is queued, on any stream: the next one's work goes behind
/// that. Buffers may outlive their pool.
///
/// ```
/// use gpukernel_rt::{BufferPool, Device};
///
/// let device = Device::open_default()?;
/// let (stream, pool) = (device.default_stream(), BufferPool::new(&device));
/// for _ in 0..100 {
///     let _temporary = pool.zeroed::<f32>(&stream, 1024)?;
/// }
/// assert_eq!(pool.reserved_bytes(), 4096);
/// # Ok::<(), gpukernel_rt::Error>(())
/// ```
#[derive(Clone)]
pub struct BufferPool(Arc<Pool>);

impl BufferPool {
    /// An empty pool, for the streams of that device.
    pub fn new(device: &Device) -> Self {
        Self(Pool::new(device.context))
    }

    fn make<T: DeviceCopy>(&self, stream: &Stream, contents: Contents<'_, T>) -> Result<Buffer<T>> {
        Part::new(stream, contents, |size| self.0.allocate(stream.queue(), size)).map(Buffer::of)
    }

    /// As [`Buffer::from_slice`].
    #[allow(clippy::wrong_self_convention, reason = "it has the name of the constructor")]
    pub fn from_slice<T: DeviceCopy>(&self, stream: &Stream, values: &[T]) -> Result<Buffer<T>> {
        self.make(stream, Contents::Values(values))
    }

    /// As [`Buffer::zeroed`].
    pub fn zeroed<T: DeviceCopy>(&self, stream: &Stream, len: usize) -> Result<Buffer<T>> {
        self.make(stream, Contents::Zeros(len))
    }

    /// As [`Buffer::uninit`].
    ///
    /// # Safety
    ///
    /// No element may be read before it has been written.
    pub unsafe fn uninit<T: DeviceCopy>(&self, stream: &Stream, len: usize) -> Result<Buffer<T>> {
        self.make(stream, Contents::Undefined(len))
    }

    /// The device memory that it holds, in buffers or for later ones.
    pub fn reserved_bytes(&self) -> u64 {
        self.0.sizes().0
    }

    /// The part of that which is in buffers.
    pub fn used_bytes(&self) -> u64 {
        self.0.sizes().1
    }

    /// Frees the memory that no buffer has. It does not wait.
    pub fn trim(&self) {
        self.0.trim();
    }
}

impl fmt::Debug for BufferPool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (reserved, used) = self.0.sizes();
        f.debug_struct("BufferPool")
            .field("device", &self.0.context.index)
            .field("reserved_bytes", &reserved)
            .field("used_bytes", &used)
            .finish()
    }
}
