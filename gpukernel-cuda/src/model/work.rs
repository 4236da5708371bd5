//! What a stream can be given, in a form that a graph can keep.

use std::sync::Arc;

use super::addresses::Kind;
use super::callbacks::HostCall;
use super::copy::Copy;
use super::error::Result;
use super::fill::Fill;
use super::function::{Arguments, KernelCall};
use super::lane::Lane;
use super::memory;

#[derive(Clone)]
pub(crate) enum Work {
    Kernel(KernelCall),
    Copy(Copy),
    Fill(Fill),
    Host(HostCall),
    /// The memory at this address was allocated when this was captured, so it never moves.
    Allocate(u64),
    /// Every run of a graph uses the same memory, so it is freed with the last copy of this.
    Free(Arc<FreedLater>),
}

pub(crate) struct FreedLater(pub u64);

impl Drop for FreedLater {
    fn drop(&mut self) {
        // After a fault or a reset, there is nothing left to do.
        let _ = memory::free(self.0, &[Kind::Device]);
    }
}

impl Work {
    /// Fails as running it would for a wrong address.
    pub fn check(&self) -> Result<()> {
        match self {
            Self::Copy(copy) => copy.check(),
            Self::Fill(fill) => fill.check(),
            _ => Ok(()),
        }
    }

    /// `is_replayed` tells that it comes from a graph.
    pub(super) fn run(&self, lane: &Lane, is_replayed: bool) -> Result<()> {
        match self {
            Self::Kernel(KernelCall { function, config, block }) => {
                function.run(lane, *config, Arguments::Block(block))
            }
            Self::Copy(copy) => copy.run(lane, is_replayed),
            Self::Fill(fill) => fill.run(lane),
            Self::Host(call) => lane.call(Arc::clone(call)),
            Self::Allocate(address) => memory::check_range(*address, 1),
            Self::Free(_) => Ok(()),
        }
    }
}
