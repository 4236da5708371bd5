//! Large copies between pageable host memory and a discrete GPU.
//!
//! The GPU's copy engine reaches only pinned memory. So the data goes through a ring of pinned
//! chunks, and the host fills or empties one while the engine moves another.

use std::sync::{Mutex, MutexGuard};
use std::{iter, panic, ptr, thread};

use super::handle::Queue;
use super::mapping::{Mapping, is_pinned};
use super::rehearsal::stage;
use crate::device::{DeviceKind, PerDevice};
use crate::error::Result;
use crate::memory::Span;
use crate::util::lock;

/// A smaller copy is left to the driver.
const LEAST_BYTES: usize = 8 << 20;
/// Small enough to stay in the host's cache, and large enough to hide the cost of a command.
const CHUNK_BYTES: usize = 2 << 20;
/// For each thread.
const CHUNKS: usize = 2;
/// One core copies several times slower than the GPU's link.
const THREADS: usize = 4;

pub(super) struct Ring(MutexGuard<'static, Vec<Mapping>>);

/// The device's ring, if it would speed up a copy between `span` and `host`, and is free.
pub(super) fn borrow(queue: Queue, span: Span<'_>, host: *const u8) -> Option<Ring> {
    let info = &queue.context.info;
    let is_discrete = info.kind == DeviceKind::Gpu && !info.integrated;
    // A rehearsal knows only the commands of its own thread.
    if span.size < LEAST_BYTES || span.allocation.is_variable || !is_discrete || stage::is_in_use()
    {
        return None;
    }
    if is_pinned(queue.context, host) { None } else { Ring::take(queue) }
}

impl Ring {
    fn take(queue: Queue) -> Option<Self> {
        static RINGS: PerDevice<Mutex<Vec<Mapping>>> = PerDevice::new();
        let mut ring = RINGS.get(queue.context).try_lock().ok()?;
        while ring.len() < THREADS * CHUNKS {
            ring.push(Mapping::new(queue, CHUNK_BYTES).ok()?);
        }
        Some(Self(ring))
    }

    /// # Safety
    ///
    /// As many bytes as `to` has are readable at `from`.
    pub unsafe fn write(self, queue: Queue, to: Span<'_>, from: *const u8) -> Result<()> {
        self.share(to, from.cast_mut(), |to, from, chunks| {
            for ((at, part), chunk) in to.chunks(CHUNK_BYTES).zip(chunks.iter().cycle()) {
                // SAFETY: the chunk is idle and large enough, and it waits for the command.
                unsafe {
                    ptr::copy_nonoverlapping(from.add(at), chunk.idle()?, part.size);
                    chunk.used_by(part.start_write(queue, chunk.start())?);
                }
            }
            Ok(())
        })
    }

    /// # Safety
    ///
    /// As many bytes as `from` has are writable at `to`.
    pub unsafe fn read(self, queue: Queue, from: Span<'_>, to: *mut u8) -> Result<()> {
        self.share(from, to, |from, to, chunks| {
            let parts = from.chunks(CHUNK_BYTES).zip(chunks.iter().cycle());
            let mut ahead = parts.clone();
            let mut request = |count| {
                (ahead.by_ref().take(count)).try_for_each(|((_, part), chunk)| {
                    // SAFETY: the chunk is idle and large enough, and it waits for the command.
                    chunk.used_by(unsafe { part.start_read(queue, chunk.idle()?) }?);
                    Result::<()>::Ok(())
                })
            };
            request(CHUNKS)?;
            for ((at, part), chunk) in parts {
                // SAFETY: the idle chunk holds this part, which lies within the bytes at `to`.
                unsafe { ptr::copy_nonoverlapping(chunk.idle()?, to.add(at), part.size) };
                request(1)?;
            }
            Ok(())
        })
    }

    /// Gives each thread a part of `span`, that part's place at `host`, and chunks of its own.
    fn share(
        &self,
        span: Span<'_>,
        host: *mut u8,
        copy: impl Fn(Span<'_>, *mut u8, &[Mapping]) -> Result<()> + Sync,
    ) -> Result<()> {
        let size = span.size.div_ceil(THREADS).next_multiple_of(CHUNK_BYTES);
        let shares = Mutex::new(span.chunks(size).zip(self.0.chunks(CHUNKS)));
        let host = host.expose_provenance();
        let work = || {
            iter::from_fn(|| lock(&shares).next()).try_for_each(|((at, part), chunks)| {
                copy(part, ptr::with_exposed_provenance_mut(host + at), chunks)
            })
        };
        thread::scope(|scope| {
            // A thread that cannot start leaves its share to the others.
            let start = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let others: Vec<_> = (1..THREADS).filter_map(start).collect();
            let joined = others.into_iter().map(|thread| thread.join());
            joined.fold(work(), |first, outcome| {
                first.and(outcome.unwrap_or_else(|payload| panic::resume_unwind(payload)))
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Buffer, Device};

    #[test]
    fn a_ragged_copy_goes_round_the_ring_and_back() {
        let stream = Device::open_default().unwrap().new_stream().unwrap();
        let queue = stream.queue();
        let size = CHUNK_BYTES * THREADS * CHUNKS + 123;
        let sent: Vec<u8> = (0..=250).cycle().take(size).collect();
        let buffer = Buffer::<u8>::zeroed(&stream, size).unwrap();
        let mut received = vec![0; size];
        let ring = || Ring::take(queue).unwrap();
        // SAFETY: both vectors have the buffer's size.
        unsafe {
            ring().write(queue, buffer.span(), sent.as_ptr()).unwrap();
            let to = received.as_mut_ptr();
            ring().read(queue, buffer.span(), to).unwrap();
        }
        assert!(buffer.to_vec(&stream).unwrap() == sent);
        assert!(received == sent);
    }
}
