//! Graphs as programs build them.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::c_void;
use std::sync::{Arc, Mutex};

use gpukernel_rt::LaunchConfig;

use super::capture;
use super::error::{Code, Result, lock};
use super::function::Function;
use super::handles::Handles;
use super::work::Work;

static GRAPHS: Handles<Graph> = Handles::new();
/// The handle of each one's graph, and its index there.
static NODES: Handles<(usize, usize)> = Handles::new();

pub(crate) struct Graph {
    /// Each node keeps its index when others are destroyed.
    slots: Mutex<Vec<Option<Slot>>>,
    /// By index, those of the nodes that the program has been told of.
    handles: Mutex<BTreeMap<usize, usize>>,
}

#[derive(Clone)]
pub(super) struct Slot {
    pub work: Work,
    /// The indices of the nodes that it waits for.
    pub after: Vec<usize>,
    /// Those of a kernel's arguments, once the program has asked for them.
    addresses: Vec<usize>,
}

/// A node that was in its graph when it was found.
pub(crate) struct Node {
    graph: Arc<Graph>,
    graph_handle: usize,
    index: usize,
}

/// The index of a node, if it is of this graph.
pub(super) fn node_index(graph: usize, node: usize) -> Result<usize> {
    let found = NODES.get(node).ok().filter(|found| found.0 == graph);
    Ok(found.ok_or(Code::INVALID_VALUE)?.1)
}

fn present(slots: &[Option<Slot>]) -> impl Iterator<Item = (usize, &Slot)> {
    slots.iter().enumerate().filter_map(|(index, slot)| Some((index, slot.as_ref()?)))
}

/// The indices of the nodes, each after those that it waits for, and otherwise as they were added.
pub(super) fn order(slots: &[Option<Slot>]) -> Result<Vec<usize>> {
    let (mut waits, mut followers) = (vec![0; slots.len()], vec![Vec::new(); slots.len()]);
    for (index, slot) in present(slots) {
        waits[index] = slot.after.len();
        slot.after.iter().for_each(|&before| followers[before].push(index));
    }
    let roots = present(slots).map(|(index, _)| index).filter(|&index| waits[index] == 0);
    let (mut ready, mut order) = (roots.collect::<BTreeSet<_>>(), Vec::new());
    while let Some(index) = ready.pop_first() {
        order.push(index);
        for &follower in &followers[index] {
            waits[follower] -= 1;
            ready.extend((waits[follower] == 0).then_some(follower));
        }
    }
    let cycle = || Code::INVALID_VALUE.because("a graph's dependencies go in a circle");
    if order.len() == present(slots).count() { Ok(order) } else { Err(cycle()) }
}

impl Drop for Graph {
    fn drop(&mut self) {
        lock(&self.handles).values().for_each(|&handle| drop(NODES.remove(handle)));
    }
}

impl Graph {
    fn insert(slots: Vec<Option<Slot>>) -> usize {
        GRAPHS.insert(Self { slots: Mutex::new(slots), handles: Mutex::default() })
    }

    /// The handle of a node, given the graph's own.
    pub(super) fn node(&self, own: usize, index: usize) -> usize {
        *lock(&self.handles).entry(index).or_insert_with(|| NODES.insert((own, index)))
    }

    pub fn create(flags: u32) -> Result<usize> {
        Code::INVALID_VALUE.unless(flags == 0).map(|()| Self::insert(Vec::new()))
    }

    pub fn captured(nodes: Vec<capture::Node>) -> usize {
        let slot =
            |capture::Node { work, after }| Some(Slot { work, after, addresses: Vec::new() });
        Self::insert(nodes.into_iter().map(slot).collect())
    }

    pub fn find(handle: usize) -> Result<Arc<Self>> {
        GRAPHS.get(handle).map_err(|_| Code::INVALID_VALUE.into())
    }

    pub fn destroy(handle: usize) -> Result<()> {
        GRAPHS.remove(handle).map(drop).map_err(|_| Code::INVALID_VALUE.into())
    }

    pub(super) fn slots(&self) -> Vec<Option<Slot>> {
        lock(&self.slots).clone()
    }

    pub fn duplicate(&self) -> usize {
        Self::insert(self.slots())
    }

    /// A copy of it, as one node of another.
    pub fn as_child(&self) -> Result<Work> {
        let slots = lock(&self.slots);
        let in_order = order(&slots)?.into_iter().flat_map(|index| &slots[index]);
        Ok(Work::Child(in_order.map(|slot| slot.work.clone()).collect()))
    }

    pub fn nodes(handle: usize, only_roots: bool) -> Result<Vec<usize>> {
        let graph = Self::find(handle)?;
        let slots = lock(&graph.slots);
        let wanted = present(&slots).filter(|(_, slot)| !only_roots || slot.after.is_empty());
        Ok(wanted.map(|(index, _)| graph.node(handle, index)).collect())
    }

    /// Pairs of a node and one that waits for it.
    pub fn edges(handle: usize) -> Result<Vec<(usize, usize)>> {
        let graph = Self::find(handle)?;
        let node = |index| graph.node(handle, index);
        let slots = lock(&graph.slots);
        let edges = present(&slots).flat_map(|(to, it)| it.after.iter().map(move |&at| (at, to)));
        Ok(edges.map(|(from, to)| (node(from), node(to))).collect())
    }

    pub fn add(handle: usize, work: Work, after: &[usize]) -> Result<usize> {
        let graph = Self::find(handle)?;
        work.check()?;
        let after: Vec<_> =
            after.iter().map(|&it| node_index(handle, it)).collect::<Result<_>>()?;
        let mut slots = lock(&graph.slots);
        let distinct: BTreeSet<_> = after.iter().filter(|&&at| exists(&slots, at)).collect();
        Code::INVALID_VALUE.unless(distinct.len() == after.len())?;
        slots.push(Some(Slot { work, after, addresses: Vec::new() }));
        Ok(graph.node(handle, slots.len() - 1))
    }
}

fn exists(slots: &[Option<Slot>], index: usize) -> bool {
    slots.get(index).is_some_and(Option::is_some)
}

impl Slot {
    /// Takes other work of the same kind.
    pub fn replace(&mut self, work: Work) -> Result<()> {
        Code::INVALID_VALUE.unless(work.kind() == self.work.kind()).and_then(|()| work.check())?;
        self.work = work;
        Ok(())
    }
}

impl Node {
    pub fn find(handle: usize) -> Result<Self> {
        Self::within(NODES.get(handle).map_err(|_| Code::INVALID_VALUE)?.0, handle)
    }

    pub fn within(graph_handle: usize, handle: usize) -> Result<Self> {
        let (graph, index) = (Graph::find(graph_handle)?, node_index(graph_handle, handle)?);
        let node = Self { graph, graph_handle, index };
        node.with_slot(|_| Ok(())).map(|()| node)
    }

    fn with_slot<T>(&self, body: impl FnOnce(&mut Slot) -> Result<T>) -> Result<T> {
        let mut slots = lock(&self.graph.slots);
        body(slots.get_mut(self.index).and_then(Option::as_mut).ok_or(Code::INVALID_VALUE)?)
    }

    /// Its `cudaGraphNodeType`.
    pub fn kind(&self) -> Result<i32> {
        self.with_slot(|slot| Ok(slot.work.kind()))
    }

    pub fn label(&self) -> Result<String> {
        self.with_slot(|slot| {
            Ok(String::from(match &slot.work {
                Work::Kernel(call) => &call.function.kernel().signature.name,
                Work::Copy(_) => "copy",
                Work::Fill(_) => "memset",
                Work::Host(_) => "host function",
                Work::Allocate(_) => "allocate",
                Work::Free(_) => "free",
                Work::Record(_) => "record event",
                Work::Wait(_) => "wait for event",
                Work::Child(_) => "graph",
                Work::Nothing => "",
            }))
        })
    }

    /// Has it wait for another.
    pub fn connect(&self, other: usize) -> Result<()> {
        let other = node_index(self.graph_handle, other)?;
        let mut slots = lock(&self.graph.slots);
        Code::INVALID_VALUE.unless(other != self.index && exists(&slots, other))?;
        let slot = slots[self.index].as_mut().filter(|slot| !slot.after.contains(&other));
        slot.ok_or(Code::INVALID_VALUE)?.after.push(other);
        Ok(())
    }

    pub fn disconnect(&self, other: usize) -> Result<()> {
        let other = node_index(self.graph_handle, other)?;
        self.with_slot(|slot| {
            let at = slot.after.iter().position(|&it| it == other).ok_or(Code::INVALID_VALUE)?;
            slot.after.remove(at);
            Ok(())
        })
    }

    pub fn destroy(&self) -> Result<()> {
        let mut slots = lock(&self.graph.slots);
        slots[self.index].take().ok_or(Code::INVALID_VALUE)?;
        slots.iter_mut().flatten().for_each(|slot| slot.after.retain(|&it| it != self.index));
        Ok(())
    }

    pub fn replace(&self, work: Work) -> Result<()> {
        self.with_slot(|slot| slot.replace(work))
    }

    /// A kernel's launch. The addresses of its arguments are valid until the node changes.
    pub fn kernel(&self) -> Result<(Function, LaunchConfig, *const *const c_void)> {
        self.with_slot(|Slot { work, addresses, .. }| {
            let Work::Kernel(call) = work else { return Err(Code::INVALID_VALUE.into()) };
            let start = call.block.as_mut_ptr().expose_provenance();
            addresses.clear();
            addresses.extend(call.function.parameters().map(|(offset, _)| start + offset));
            Ok((call.function.clone(), call.config, addresses.as_ptr().cast()))
        })
    }
}
