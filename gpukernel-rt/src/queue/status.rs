//! The buffers through which kernels report faults and `printf` output.

use std::io::{self, Write};
use std::ptr::{null, null_mut};

use cl3::command_queue as cl;
use cl3::memory::CL_MEM_READ_WRITE;
use cl3::types::{CL_BLOCKING, cl_command_queue, cl_mem};
use gpukernel_abi::convention::status::{LOG, LOG_CAPACITY, LOG_LOST, LOG_USED};

use super::decode::Words;
use super::printf;
use crate::device::Context;
use crate::driver::{ClEvent, ClMem, During};
use crate::error::Result;
use crate::memory::{create, fresh_id};
use crate::util::warn;

/// It is used on one queue only, and queues are never released.
pub(crate) struct StatusBuffer {
    pub id: u64,
    memory: ClMem,
    /// Zero for kernels that do not print.
    log_bytes: usize,
}

impl StatusBuffer {
    pub(super) fn new(context: &Context, queue: cl_command_queue, prints: bool) -> Result<Self> {
        let log_bytes = if prints { context.info.driver.log_bytes } else { 0 };
        let size = size_of::<Words>() + log_bytes;
        // SAFETY: these flags take no host pointer.
        let memory = unsafe { create(context, CL_MEM_READ_WRITE, size, null_mut()) }?;
        let buffer = Self { id: fresh_id(), memory, log_bytes };
        // The log needs no value, so a CPU device never touches the pages that stay unused.
        buffer.clear(queue)?;
        Ok(buffer)
    }

    pub fn handle(&self) -> cl_mem {
        self.memory.get()
    }

    pub(super) fn has_log(&self) -> bool {
        self.log_bytes != 0
    }

    pub(super) fn clear(&self, queue: cl_command_queue) -> Result<()> {
        for (words, value) in [(0..LOG, 0), (LOG_CAPACITY..LOG_CAPACITY + 1, self.log_bytes as u32)]
        {
            let (to, pattern) = (self.handle(), (&raw const value).cast());
            let (offset, size) = (4 * words.start, 4 * words.len());
            // SAFETY: the words are in the buffer, and the driver copies the pattern at once.
            unsafe {
                let event = cl::enqueue_fill_buffer(queue, to, pattern, 4, offset, size, 0, null());
                drop(ClEvent::own(event.during("clEnqueueFillBuffer")?));
            }
        }
        Ok(())
    }

    /// Prints the output of a buffer that starts with `words`, and readies it for another use.
    pub(super) fn empty(&self, queue: cl_command_queue, words: &Words) -> Result<()> {
        let mut clear = [0; LOG];
        clear[LOG_CAPACITY] = self.log_bytes as u32;
        if *words == clear {
            return Ok(());
        }
        let mut log = vec![0u8; self.log_bytes.min(words[LOG_USED] as usize)];
        if !log.is_empty() {
            // SAFETY: `log` is no longer than the buffer's.
            unsafe { read(queue, &self.memory, size_of::<Words>(), &mut log) }?;
            // As with C's printf, a closed standard output is not the kernel's failure.
            let mut stdout = io::stdout().lock();
            let _ = (stdout.write_all(&printf::format_log(&log))).and_then(|()| stdout.flush());
        }
        if words[LOG_LOST] != 0 {
            warn(format_args!(
                "the output of {} printf calls was lost, because the log holds {} KiB between two \
                 synchronisations",
                words[LOG_LOST],
                self.log_bytes >> 10
            ));
        }
        self.clear(queue)
    }
}

/// Reads the starts of status buffers. Several are first copied side by side on the device, because
/// a discrete GPU takes as long for one read as for several copies.
#[derive(Default)]
pub(super) struct Reader(Option<ClMem>);

impl Reader {
    const AT_ONCE: usize = 32;

    /// Waits for the queue. There are as many `reports` as `buffers`.
    pub fn read(
        &mut self,
        context: &Context,
        queue: cl_command_queue,
        buffers: &[&StatusBuffer],
        reports: &mut [Words],
    ) -> Result<()> {
        const SIZE: usize = size_of::<Words>();
        if let ([only], [words]) = (buffers, &mut *reports) {
            // SAFETY: a status buffer starts with these words.
            return unsafe { read(queue, &only.memory, 0, words) };
        }
        let gathered = match self.0.take() {
            Some(gathered) => gathered,
            None => {
                // SAFETY: these flags take no host pointer.
                unsafe { create(context, CL_MEM_READ_WRITE, Self::AT_ONCE * SIZE, null_mut()) }?
            }
        };
        let gathered = self.0.insert(gathered);
        for (buffers, reports) in
            buffers.chunks(Self::AT_ONCE).zip(reports.chunks_mut(Self::AT_ONCE))
        {
            for (index, buffer) in buffers.iter().enumerate() {
                let (from, to, at) = (buffer.handle(), gathered.get(), index * SIZE);
                // SAFETY: both ranges are in their buffers, and the new event is ours.
                unsafe {
                    let event = cl::enqueue_copy_buffer(queue, from, to, 0, at, SIZE, 0, null());
                    drop(ClEvent::own(event.during("clEnqueueCopyBuffer")?));
                }
            }
            // SAFETY: that many reports have just been gathered.
            unsafe { read(queue, gathered, 0, reports) }?;
        }
        Ok(())
    }
}

/// # Safety
///
/// The bytes are in the buffer, and any are valid in `to`.
unsafe fn read<T>(
    queue: cl_command_queue,
    from: &ClMem,
    offset: usize,
    to: &mut [T],
) -> Result<()> {
    let (from, size, to) = (from.get(), size_of_val(to), to.as_mut_ptr().cast());
    // SAFETY: passed on to the caller. The call waits, and the new event is ours.
    unsafe {
        let event = cl::enqueue_read_buffer(queue, from, CL_BLOCKING, offset, size, to, 0, null());
        drop(ClEvent::own(event.during("clEnqueueReadBuffer")?));
    }
    Ok(())
}
