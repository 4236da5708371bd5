//! Pinned host memory that copies fill and read while the host goes on.

use std::sync::Mutex;

use super::claims::Party;
use super::handle::Queue;
use super::mapping::Mapping;
use super::report::settle;
use crate::blame::{Caller, Marks};
use crate::driver::{ClEvent, fork};
use crate::error::Result;
use crate::memory::Span;
use crate::util::{lock, warn};

pub(crate) struct Pinned {
    mapping: Mapping,
    /// The last copy into it, and that copy's queue.
    fill: Option<(ClEvent, Queue)>,
    /// The marks of the bytes that it copied.
    marks: Marks,
    /// The threads that will hear of their faults.
    readers: Mutex<Vec<Caller>>,
}

impl Pinned {
    /// Memory whose contents are undefined.
    pub fn new(queue: Queue, size: usize) -> Result<Self> {
        let mapping = Mapping::new(queue, size)?;
        Ok(Self { mapping, fill: None, marks: Marks::default(), readers: Mutex::default() })
    }

    pub fn start(&self) -> *mut u8 {
        self.mapping.start()
    }

    /// Enqueues a copy of `from`, after waiting for the earlier copies that use this memory.
    ///
    /// # Safety
    ///
    /// The memory has room for the span at `offset`.
    pub unsafe fn fill(&mut self, queue: Queue, offset: usize, from: Span<'_>) -> Result<()> {
        from.check_device(queue)?;
        if from.size == 0 {
            return Ok(());
        }
        // SAFETY: the memory is idle and has room, and every use of it waits for the event.
        let copy = unsafe { from.start_read(queue, self.mapping.idle()?.add(offset)) }?;
        self.mapping.used_by(copy.clone());
        self.fill = Some((copy, queue));
        self.marks = from.region().marks();
        if !self.marks.is_empty() {
            queue.begin()?.claim(self.marks.suspects());
            *lock(&self.readers) = vec![Caller::current()];
        }
        Ok(())
    }

    pub fn wait_until_filled(&self) -> Result<()> {
        fork::check()?;
        self.fill.as_ref().map_or(Ok(()), |(copy, _)| copy.wait())
    }

    /// Enqueues a copy into `to`, after waiting for the copy that fills this memory.
    ///
    /// # Safety
    ///
    /// The memory has as many bytes as the span at `offset`. They change only once it is idle.
    pub unsafe fn send(&self, queue: Queue, offset: usize, to: Span<'_>) -> Result<()> {
        to.check_device(queue)?;
        if to.size == 0 {
            return Ok(());
        }
        self.wait_until_filled()?;
        // SAFETY: passed on to the caller.
        self.mapping.used_by(unsafe { to.start_write(queue, self.start().add(offset)) }?);
        if !self.marks.is_empty() {
            to.region().add_marks(&self.marks);
            queue.begin()?.claim(self.marks.suspects());
        }
        Ok(())
    }

    /// Waits for every copy, so that the host may read. One that failed has ended too, and its
    /// queue reports the error.
    pub fn prepare_to_read(&self) {
        if self.mapping.idle().is_ok() && !self.marks.is_empty() {
            let _ = self.add_reader();
        }
    }

    /// As for reading. What the memory holds from then on is the host's doing.
    pub fn prepare_to_write(&mut self) {
        self.prepare_to_read();
        self.marks = Marks::default();
    }

    /// A look at memory cannot fail, so a thread that was handed spoiled bytes gets a warning, and
    /// the error at its next synchronisation.
    fn add_reader(&self) -> Result<()> {
        let (caller, mut readers) = (Caller::current(), lock(&self.readers));
        let Some((_, queue)) = self.fill.as_ref().filter(|_| !readers.contains(&caller)) else {
            return Ok(());
        };
        readers.retain(|reader| !reader.has_ended());
        readers.push(caller.clone());
        for suspect in self.marks.suspects() {
            if let Some(failure) = settle(suspect)?.filter(|failure| !failure.is_known_to(&caller))
            {
                warn(format_args!("pinned memory was read after an error: {}", failure.fault));
                let party = Party { queue: None, ..queue.party(&caller, 0) };
                queue.timeline()?.claims.add(party, suspect, false);
            }
        }
        Ok(())
    }
}
