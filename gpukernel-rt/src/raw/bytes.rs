//! Ranges of device memory: their copies, fills and textures.

use crate::api::{Stream, ViewMut};
use crate::error::Result;
use crate::memory::{Rows, Span};
use crate::texture::{Extent, Format, Handle, Sampler};
use crate::typed::DeviceCopy;

/// A range of a [`Memory`](super::Memory).
#[derive(Clone, Copy)]
pub struct Bytes<'a>(pub(super) Span<'a>);

/// A texture or a surface, which kernels can use until this is dropped. It keeps its memory alive.
pub struct TextureHandle(Handle);

impl TextureHandle {
    /// What a kernel takes.
    pub fn get(&self) -> u64 {
        self.0.get()
    }
}

impl<'a> Bytes<'a> {
    /// It panics if the part is not within the range.
    #[inline]
    pub fn part(self, offset: usize, size: usize) -> Self {
        Self(self.0.slice::<u8>(offset..offset + size))
    }

    /// Whether it is in a `__constant__` variable whose contents builds are told. The runtime learns
    /// those only from [`write`](Self::write).
    pub fn is_mirrored(self) -> bool {
        self.0.allocation.is_variable && self.0.region().record().mirror.is_some()
    }

    /// To be called before a program gets its address, through which any kernel may write it.
    pub fn expose(self) {
        self.0.region().record().mirror = None;
    }

    /// Repeats a pattern of 1, 2 or 4 bytes, whose length divides the range's start and size.
    pub fn fill(self, stream: &Stream, pattern: &[u8]) -> Result<()> {
        self.0.fill(stream.queue(), pattern, "fill")
    }

    /// Copies from the host, and returns when `from` is no longer needed.
    ///
    /// # Safety
    ///
    /// As many bytes as the range has are readable at `from`.
    pub unsafe fn write(self, stream: &Stream, from: *const u8) -> Result<()> {
        // SAFETY: passed on to the caller.
        unsafe { self.0.write(stream.queue(), from) }
    }

    /// Copies to the host, and waits for that.
    ///
    /// # Safety
    ///
    /// As many bytes as the range has are writable at `to`.
    pub unsafe fn read(self, stream: &Stream, to: *mut u8) -> Result<()> {
        // SAFETY: passed on to the caller.
        unsafe { self.0.read(stream.queue(), to) }.map(drop)
    }

    /// Enqueues a copy of rows from the host. The range spans all of its rows.
    ///
    /// # Safety
    ///
    /// The host's rows are readable until the stream has made the copy.
    pub unsafe fn start_write(self, stream: &Stream, from: *const u8, rows: Rows) -> Result<()> {
        // SAFETY: passed on to the caller.
        unsafe { self.0.write_rows(stream.queue(), from, rows) }.map(drop)
    }

    /// Enqueues a copy of rows to the host. The range spans all of its rows.
    ///
    /// # Safety
    ///
    /// The host's rows are writable until the stream has made the copy.
    pub unsafe fn start_read(self, stream: &Stream, to: *mut u8, rows: Rows) -> Result<()> {
        // SAFETY: passed on to the caller.
        unsafe { self.0.read_rows(stream.queue(), to, rows) }.map(drop)
    }

    /// Copies a range of the same size that does not overlap this one, from any device.
    pub fn copy_from(self, stream: &Stream, from: Bytes<'_>) -> Result<()> {
        self.0.copy_from(stream.queue(), from.0)
    }

    /// Copies rows from any device. Each range spans all of its rows.
    pub fn copy_rows(self, stream: &Stream, from: Bytes<'_>, rows: Rows) -> Result<()> {
        self.0.copy_rows(stream.queue(), from.0, rows)
    }

    /// A texture of these texels.
    pub fn texture(self, format: Format, extent: Extent, how: &Sampler) -> Result<TextureHandle> {
        Handle::texture(self.0, format, extent, how).map(TextureHandle)
    }

    /// A surface of these texels.
    pub fn surface(self, format: Format, extent: Extent) -> Result<TextureHandle> {
        Handle::surface(self.0, format, extent).map(TextureHandle)
    }

    /// The range as an argument of typed launches.
    ///
    /// # Safety
    ///
    /// It holds values of `T`, and is aligned for them.
    pub unsafe fn view_mut<T: DeviceCopy>(self) -> ViewMut<'a, T> {
        ViewMut::new(self.0)
    }
}
