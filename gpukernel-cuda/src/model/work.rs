//! What a stream can be given, in a form that a graph can keep.

use std::sync::Arc;

use super::callbacks::HostCall;
use super::copy::Copy;
use super::error::Result;
use super::fill::Fill;
use super::function::{Arguments, KernelCall};
use super::lane::Lane;
use super::memory::Reservation;

#[derive(Clone)]
pub(crate) enum Work {
    Kernel(KernelCall),
    Copy(Copy),
    Fill(Fill),
    Host(HostCall),
    /// Every run of a graph has the same memory, which was set aside when it was captured.
    Allocate(Arc<Reservation>),
    Free(Arc<Reservation>),
    /// A record of an event outside the graph, and a wait for one.
    Record(EventCall),
    Wait(EventCall),
    /// Another graph's nodes, in order.
    Child(Vec<Work>),
    Nothing,
}

type EventCall = Arc<dyn Fn(&Arc<Lane>) -> Result<()> + Send + Sync>;

impl Work {
    /// Its `cudaGraphNodeType`.
    pub fn kind(&self) -> i32 {
        match self {
            Self::Kernel(_) => 0,
            Self::Copy(_) => 1,
            Self::Fill(_) => 2,
            Self::Host(_) => 3,
            Self::Child(_) => 4,
            Self::Nothing => 5,
            Self::Wait(_) => 6,
            Self::Record(_) => 7,
            Self::Allocate(_) => 10,
            Self::Free(_) => 11,
        }
    }

    /// Fails as running it would for a wrong address.
    pub fn check(&self) -> Result<()> {
        match self {
            Self::Copy(copy) => copy.check(),
            Self::Fill(fill) => fill.check(),
            _ => Ok(()),
        }
    }

    /// `is_replayed` tells that it comes from a graph.
    pub(super) fn run(&self, lane: &Arc<Lane>, is_replayed: bool) -> Result<()> {
        match self {
            Self::Kernel(KernelCall { function, config, block }) => {
                function.run(lane, *config, Arguments::Block(block))
            }
            Self::Copy(copy) => copy.run(lane, is_replayed),
            Self::Fill(fill) => fill.run(lane),
            Self::Host(call) => lane.call(Arc::clone(call)),
            Self::Allocate(memory) => memory.open(),
            Self::Free(memory) => {
                memory.close();
                Ok(())
            }
            Self::Record(call) | Self::Wait(call) => call(lane),
            Self::Child(all) => all.iter().try_for_each(|work| work.run(lane, is_replayed)),
            Self::Nothing => Ok(()),
        }
    }
}
