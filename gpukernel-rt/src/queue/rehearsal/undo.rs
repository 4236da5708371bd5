//! Copies bytes aside before a rehearsal writes them, and puts them back.

use std::mem;

use super::journal::Saved;
use super::stage;
use crate::blame::Caller;
use crate::driver::During;
use crate::error::Result;
use crate::memory::{Region, Storage, SvmAddress};
use crate::queue::command::Command;
use crate::queue::handle::Queue;

impl Command {
    /// For a command that is about to touch a region, while any thread may be rehearsing.
    #[cold]
    #[inline(never)]
    pub(in crate::queue) fn keep_journal(
        &mut self,
        region: &Region<'_>,
        writes: bool,
    ) -> Result<()> {
        self.undo_others(region)?;
        let Some(rehearsal) = stage::note_use(self.queue, writes) else { return Ok(()) };
        drop(self.order_plainly(region, true)?);
        for (memory, range) in region.parts(self.queue.context)? {
            let part = memory.region(range.start, range.len());
            let has_it =
                |it: &Saved| it.rehearsal == rehearsal && !it.is_spent && it.region().covers(&part);
            if !self.timeline.journal.iter().any(has_it) {
                let saved = Saved::new(rehearsal, (memory, range), self.handle)?;
                self.timeline.journal.push(saved);
            }
        }
        Ok(())
    }

    /// Threads share variables, the heap and shared virtual memory. One that uses them must not see
    /// another's rehearsal, or lose its own writes when that is undone. So it does the undoing first.
    fn undo_others(&mut self, region: &Region<'_>) -> Result<()> {
        let caller = Caller::current();
        let is_in_the_way =
            |it: &&Saved| it.caller != caller && !it.is_spent && it.region().overlaps(region);
        // The copies of one allocation may overlap each other, and so go back together.
        let owner = |it: &Saved| match it.memory.storage {
            Storage::Buffer(_) => (it.caller.clone(), it.memory.id, None),
            Storage::Svm(address) => (it.caller.clone(), 0, Some(address)),
        };
        let owners = Vec::from_iter(self.timeline.journal.iter().filter(is_in_the_way).map(owner));
        if owners.is_empty() { Ok(()) } else { self.restore(|it| owners.contains(&owner(it))) }
    }

    /// The latest first, so that the earliest contents remain.
    fn restore(&mut self, chosen: impl Fn(&Saved) -> bool) -> Result<()> {
        let mut journal = mem::take(&mut self.timeline.journal);
        let mut due = journal.iter_mut().rev().filter(|it| !it.is_spent && chosen(it));
        let restored = due.try_for_each(|saved| {
            drop(self.order_plainly(&saved.region(), true)?);
            saved.restore(self.handle)
        });
        self.timeline.journal = journal;
        restored.and(cl3::command_queue::flush(self.handle).during("clFlush"))
    }
}

impl Queue {
    /// Enqueues the undoing of all that a rehearsal has written on the device.
    pub(super) fn undo(self, rehearsal: u64) -> Result<()> {
        let is_its = |saved: &Saved| saved.rehearsal == rehearsal;
        let mut command = self.begin()?;
        let restored = command.restore(is_its);
        let spent = Vec::from_iter(command.timeline.journal.extract_if(.., |it| is_its(it)));
        drop(command);
        drop(spent);
        restored
    }

    /// To be called before shared virtual memory is freed, so that nothing is put back there.
    pub(in crate::queue) fn forget_saved(self, freed: SvmAddress) -> Result<()> {
        for saved in &mut self.timeline()?.journal {
            saved.is_spent |= matches!(saved.memory.storage, Storage::Svm(it) if it == freed);
        }
        Ok(())
    }
}
