//! Instantiated graphs. A launch gives the nodes to its stream one after another.

use std::sync::{Arc, Mutex};

use gpukernel_rt as rt;

use super::error::{Code, Result, lock, not_supported};
use super::graph::{Graph, Slot, node_index, order};
use super::handles::Handles;
use super::stream::Stream;
use super::work::Work;

/// `cudaGraphInstantiateFlagDeviceLaunch`.
const DEVICE_LAUNCH: u64 = 4;
/// It cannot go with `cudaGraphInstantiateFlagAutoFreeOnLaunch`.
const EXCLUSIVE: u64 = DEVICE_LAUNCH | 1;

static EXECUTABLES: Handles<Executable> = Handles::new();

pub(crate) struct Executable {
    /// The handle of the graph that it was made from, whose nodes name its own.
    graph: usize,
    order: Vec<usize>,
    state: Mutex<State>,
}

struct State {
    slots: Vec<Option<Slot>>,
    /// The id of the stream of its last launch, and that launch's end.
    last: Option<(u64, rt::Event)>,
}

/// The `cudaGraphExecUpdateResult`s of failures.
#[derive(Clone, Copy)]
pub(crate) enum Obstacle {
    Topology = 2,
    NodeType = 3,
}

fn indices(slots: &[Option<Slot>]) -> Vec<usize> {
    (0..slots.len()).filter(|&index| slots[index].is_some()).collect()
}

impl Executable {
    pub fn create(graph: usize, flags: u64) -> Result<usize> {
        let slots = Graph::find(graph)?.slots();
        Code::INVALID_VALUE.unless(flags < 16 && flags & EXCLUSIVE != EXCLUSIVE)?;
        if flags & DEVICE_LAUNCH != 0 {
            return Err(not_supported("launching a graph from a kernel"));
        }
        let order = order(&slots)?;
        Ok(EXECUTABLES.insert(Self {
            graph,
            order,
            state: Mutex::new(State { slots, last: None }),
        }))
    }

    pub fn find(handle: usize) -> Result<Arc<Self>> {
        EXECUTABLES.get(handle).map_err(|_| Code::INVALID_VALUE.into())
    }

    pub fn destroy(handle: usize) -> Result<()> {
        EXECUTABLES.remove(handle).map(drop).map_err(|_| Code::INVALID_VALUE.into())
    }

    /// It starts after the launch before it, in whichever stream that was.
    pub fn launch(&self, stream: &Stream) -> Result<()> {
        stream.device().check()?;
        let State { slots, last } = &mut *lock(&self.state);
        let mut works = self.order.iter().flat_map(|&index| &slots[index]).map(|slot| &slot.work);
        if stream.front()?.is_some() {
            return stream.replay(&Work::Child(works.cloned().collect()));
        }
        if let Some((_, end)) = last.take_if(|(id, _)| *id != stream.id) {
            stream.lane.ready()?.wait(&end)?;
        }
        works.try_for_each(|work| stream.replay(work))?;
        *last = Some((stream.id, stream.lane.ready()?.record()?));
        Ok(())
    }

    pub fn replace(&self, node: usize, work: Work) -> Result<()> {
        let (index, mut state) = (node_index(self.graph, node)?, lock(&self.state));
        let slot = state.slots.get_mut(index).and_then(Option::as_mut);
        slot.ok_or(Code::INVALID_VALUE)?.replace(work)
    }

    /// Takes the work of a graph of the same shape, whose nodes pair with its own in the order of
    /// their making. Otherwise it stays as it is, and tells why, with the graph's node if there is one.
    pub fn update(&self, handle: usize) -> Result<Option<(Obstacle, usize)>> {
        let graph = Graph::find(handle)?;
        let (new, slots) = (graph.slots(), &mut lock(&self.state).slots);
        let (own, theirs) = (indices(slots), indices(&new));
        if own.len() != theirs.len() {
            return Ok(Some((Obstacle::Topology, 0)));
        }
        let ranks = |slot: &Slot, all: &[usize]| -> Vec<_> {
            slot.after.iter().map(|index| all.binary_search(index)).collect()
        };
        let pairs = slots.iter().flatten().zip(new.iter().flatten());
        for ((old, new), &index) in pairs.zip(&theirs) {
            if ranks(old, &own) != ranks(new, &theirs) {
                return Ok(Some((Obstacle::Topology, graph.node(handle, index))));
            } else if old.work.kind() != new.work.kind() {
                return Ok(Some((Obstacle::NodeType, graph.node(handle, index))));
            }
        }
        let pairs = slots.iter_mut().flatten().zip(new.into_iter().flatten());
        pairs.for_each(|(old, new)| old.work = new.work);
        Ok(None)
    }
}
