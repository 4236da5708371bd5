//! Orders and waits that the typed API has no use for.

use crate::api::{Device, Event, Stream};
use crate::error::Result;
use crate::queue::Queue;

/// What a device's driver says, beyond its [`Limits`](crate::Limits).
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    /// Whether it shares the host's memory.
    pub integrated: bool,
    /// Whether kernels run their PTX as it is, tensor cores included.
    pub takes_ptx: bool,
    /// Whether that PTX includes what came with compute capability 8.0.
    pub takes_ptx_80: bool,
    /// Whether it may work on the host's memory [in place](super::Memory::in_place).
    pub works_in_place: bool,
    /// Its highest clock rate.
    pub clock_khz: u64,
    /// The size of the cache of its memory.
    pub cache_bytes: u64,
}

/// What the driver says.
pub fn facts(device: &Device) -> Facts {
    let info = &device.context.info;
    Facts {
        integrated: info.integrated,
        takes_ptx: info.ptx.is_some(),
        takes_ptx_80: info.ptx >= Some(80),
        works_in_place: info.prefers_thread_loops,
        clock_khz: info.clock_khz,
        cache_bytes: info.cache_bytes,
    }
}

/// How much a stream had been given at some time.
#[derive(Clone, Copy)]
pub struct Progress {
    queue: Queue,
    number: u64,
}

/// How much the stream has been given so far. It asks nothing of the driver.
pub fn progress(stream: &Stream) -> Result<Progress> {
    let queue = stream.queue();
    Ok(Progress { queue, number: queue.take_number()? })
}

impl Progress {
    /// Whether the stream's next command is known to come after it.
    pub fn precedes(self, stream: &Stream) -> Result<bool> {
        Ok(self.queue.index == stream.queue().index || self.queue.has_finished(self.number)?)
    }

    /// Waits until it is reached.
    pub fn wait(self) -> Result<()> {
        if self.queue.has_finished(self.number)? { Ok(()) } else { self.queue.finish() }
    }

    /// The same, without saving programs: the driver's compiler may be gone.
    pub fn wait_at_exit(self) -> Result<()> {
        self.queue.drop_chores().and_then(|()| self.wait())
    }
}

/// Holds back a stream's later commands until another of its device has done all it was given.
pub fn follow(stream: &Stream, other: &Stream) -> Result<()> {
    stream.queue().follow(other.queue())
}

/// Whether the stream has done all it was given. It does not wait.
pub fn is_idle(stream: &Stream) -> Result<bool> {
    stream.queue().is_idle()
}

/// Waits for a stream, prints its output, and returns a fault of any thread's.
pub fn wait_for_stream(stream: &Stream) -> Result<()> {
    stream.queue().synchronize_for_all()
}

/// Likewise, for the work before an event.
pub fn wait_for_event(event: &Event) -> Result<()> {
    event.0.synchronize_for_all()
}

/// Waits for an event, and reads nothing through its stream, which may be [held](hold).
pub fn wait_quietly(event: &Event) -> Result<()> {
    event.0.wait()
}

/// The device's time in nanoseconds when it reached an event, as it has.
pub fn time_of(event: &Event) -> Result<u64> {
    event.0.time()
}

/// Holds back a stream's commands until it is dropped.
pub struct Gate {
    _closed: crate::queue::Gate,
}

/// Closes a gate behind what the stream has been given so far.
pub fn hold(stream: &Stream) -> Result<Gate> {
    Ok(Gate { _closed: stream.queue().hold()? })
}
