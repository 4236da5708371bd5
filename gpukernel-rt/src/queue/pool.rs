//! Buffers that are used again. A block keeps its history, so its next user's commands go behind
//! its last user's as they would on any buffer, and nobody waits for a free.

use std::sync::{Arc, Mutex, Weak};

use super::handle::Queue;
use crate::device::{Context, PerDevice};
use crate::driver::fork;
use crate::error::{Error, Result};
use crate::memory::{Allocation, Blocks, block_size, fresh_id};
use crate::util::lock;

static POOLS: PerDevice<Mutex<Vec<Weak<Pool>>>> = PerDevice::new();

pub(crate) struct Pool {
    pub context: &'static Context,
    blocks: Mutex<Blocks<Allocation>>,
}

/// Gives a block back when all that share it are gone.
struct Loan {
    block: Option<Allocation>,
    pool: Weak<Pool>,
}

impl Pool {
    pub fn new(context: &'static Context) -> Arc<Self> {
        let pool = Arc::new(Self { context, blocks: Mutex::default() });
        if !fork::is_child() {
            let mut pools = lock(POOLS.get(context));
            pools.retain(|pool| pool.strong_count() > 0);
            pools.push(Arc::downgrade(&pool));
        }
        pool
    }

    /// Undefined bytes, best for that queue.
    pub fn allocate(self: &Arc<Self>, queue: Queue, size: usize) -> Result<Allocation> {
        fork::check()?;
        queue.context.check_owns(self.context, "the pool")?;
        let most = self.context.info.limits.max_allocation_bytes;
        let block = self.take(queue, (block_size(size) as u64).min(most) as usize)?;
        let region = block.padded_span().region();
        region.record().marks.erase(&region.range, |_| true);
        let shared = block.share();
        let loan = Arc::new(Loan { block: Some(block), pool: Arc::downgrade(self) });
        let mut lent = shared?;
        (lent.id, lent.size) = (fresh_id(), size);
        lent.owner = Some(loan);
        Ok(lent)
    }

    /// A block that another queue is still using would hold this one up, so it is the last choice.
    fn take(&self, queue: Queue, room: usize) -> Result<Allocation> {
        let is_ready = |block: &Allocation| queue.follows_all_uses(&block.span().region());
        let mut blocks = lock(&self.blocks);
        let block = match blocks.take(room, is_ready).or_else(|| blocks.take_surplus(room)) {
            Some(block) => block,
            None => {
                let freed = blocks.is_bloated().then(|| blocks.trim_to(0));
                drop((blocks, freed));
                let block = Allocation::new(self.context, room)?;
                blocks = lock(&self.blocks);
                blocks.reserved.add(room);
                block
            }
        };
        blocks.used.add(room);
        Ok(block)
    }

    fn give(&self, block: Allocation) {
        let mut blocks = lock(&self.blocks);
        blocks.used.now -= block.size as u64;
        blocks.keep(block.size, block);
        let most = blocks.used.now + self.context.info.limits.memory_bytes / 4;
        let freed = blocks.trim_to(most);
        drop((blocks, freed));
    }

    /// The bytes of all its blocks, and of those in use.
    pub fn sizes(&self) -> (u64, u64) {
        if fork::is_child() {
            return (0, 0);
        }
        let blocks = lock(&self.blocks);
        (blocks.reserved.now, blocks.used.now)
    }

    /// Returns whether it kept any block.
    pub fn trim(&self) -> bool {
        let freed = if fork::is_child() { Vec::new() } else { lock(&self.blocks).trim_to(0) };
        !freed.is_empty()
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        if !fork::is_child()
            && let Some((pool, block)) = self.pool.upgrade().zip(self.block.take())
        {
            pool.give(block);
        }
    }
}

impl Queue {
    /// If the device runs out of memory, its pools give back what they keep, and `work` is done again.
    pub fn with_room<R>(self, work: impl Fn() -> Result<R>) -> Result<R> {
        let outcome = work();
        if let Err(Error::OutOfMemory(_)) = outcome {
            let pools =
                Vec::from_iter(lock(POOLS.get(self.context)).iter().filter_map(Weak::upgrade));
            if pools.iter().filter(|pool| pool.trim()).count() > 0 {
                // A driver frees a buffer once the commands that use it have ended.
                self.finish_all()?;
                return work();
            }
        }
        outcome
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::queue::Lease;

    #[test]
    fn a_device_that_runs_out_of_memory_takes_it_from_the_pools() {
        let lease = Lease::open(&Context::all().unwrap()[0]).unwrap();
        let (queue, pool) = (lease.0, Pool::new(lease.0.context));
        let _in_use = pool.allocate(queue, 512).unwrap();
        drop(pool.allocate(queue, 4096).unwrap());
        let needs = |bytes| match pool.sizes().0 + bytes <= 5000 {
            true => Ok(()),
            false => Err(Error::OutOfMemory("full".into())),
        };
        queue.with_room(|| needs(1)).unwrap();
        assert_eq!(pool.sizes(), (4608, 512));
        queue.with_room(|| needs(1000)).unwrap();
        assert_eq!(pool.sizes(), (512, 512));
        queue.with_room(|| needs(5000)).unwrap_err();
    }
}
