//! Streams and events.

use std::fmt;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use opencl3::command_queue::CommandQueue;

use super::Device;
use crate::error::Result;
use crate::queue::{Arrival, Lease, Marker, Queue};

/// A sequence of copies and kernels that a device runs in order. Clones are the same stream.
///
/// A stream waits by itself for other streams' conflicting uses of the same bytes.
/// Dropping its last handle waits for its work.
#[derive(Clone)]
pub struct Stream {
    device: Device,
    lease: Arc<Lease>,
}

impl Device {
    /// The stream that every handle of this device shares. Unlike CUDA's legacy default stream, it
    /// waits for other streams only where they use the same bytes.
    pub fn default_stream(&self) -> Stream {
        Stream { device: self.clone(), lease: Arc::clone(&self.default_lease) }
    }

    /// A stream whose work may overlap with that of the others.
    pub fn new_stream(&self) -> Result<Stream> {
        Ok(Stream { device: self.clone(), lease: Arc::new(self.default_lease.another()?) })
    }
}

impl Stream {
    pub(crate) fn queue(&self) -> Queue {
        self.lease.0
    }

    /// The device that it runs on.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Waits for everything enqueued so far, and prints what its kernels passed to `printf`.
    ///
    /// It returns the first [`Fault`](crate::Fault) since this thread's last synchronisation, among
    /// the kernels that this thread launched on the stream or whose results it used there. Another
    /// thread's fault is returned only if that thread has ended without hearing of it. The stream
    /// stays usable.
    pub fn synchronize(&self) -> Result<()> {
        self.queue().synchronize()
    }

    /// An event that completes when everything enqueued so far has.
    pub fn record(&self) -> Result<Event> {
        self.queue().record().map(|marker| Event(marker, Arrival::default()))
    }

    /// Holds back later work until `event` is complete. For an event of another device, it is the
    /// calling thread that waits.
    pub fn wait(&self, event: &Event) -> Result<()> {
        self.queue().wait(&event.0)
    }

    /// The in-order OpenCL queue, for other OpenCL code to enqueue on. Such code reaches a buffer
    /// through [`Buffer::with_cl_buffer`](crate::Buffer::with_cl_buffer).
    pub fn cl_queue(&self) -> Result<&CommandQueue> {
        self.queue().cl_queue()
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream")
            .field("device", &self.device)
            .field("index", &self.queue().index)
            .finish()
    }
}

/// A point in a stream's work, from [`Stream::record`].
///
/// It can be awaited on any executor, which it never blocks. The result is the
/// [`Fault`](crate::Fault) that the recording thread would have got there, if any.
pub struct Event(pub(crate) Marker, Arrival);

impl Clone for Event {
    fn clone(&self) -> Self {
        Self(self.0.clone(), Arrival::default())
    }
}

impl Future for Event {
    type Output = Result<()>;

    fn poll(self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<Result<()>> {
        let Self(marker, arrival) = self.get_mut();
        arrival.poll(marker, task.waker())
    }
}

impl Event {
    /// Waits until the stream has reached the event, and reports as [`Stream::synchronize`] does.
    /// A fault that the recording thread would have got there is reported to any thread.
    pub fn synchronize(&self) -> Result<()> {
        self.0.synchronize()
    }

    /// Whether the stream has reached the event. It does not wait.
    pub fn is_complete(&self) -> Result<bool> {
        self.0.is_reached()
    }

    /// Waits for both events, and gives the device's time from `start` to this one. That is zero
    /// if `start` came later.
    pub fn elapsed_since(&self, start: &Self) -> Result<Duration> {
        self.0.elapsed_since(&start.0)
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Event").field("stream", &self.0.queue.index).finish_non_exhaustive()
    }
}
