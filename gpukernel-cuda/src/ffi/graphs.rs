//! The parts of graphs' C interface that the runtime API and the driver API have alike.

use std::ffi::c_char;

use super::pointers::{In, Out};
use super::shared::HostFunction;
use crate::model::{Code, Executable, Fill, Graph, Node, Result, Stream, Work, not_supported};

const OPERATING_SYSTEM: Code = Code(304);
const UPDATE_FAILURE: Code = Code(910);

pub(crate) fn end_capture(stream: &Stream, out: Out<usize>) -> Result<()> {
    out.offer(0);
    let nodes = stream.end_capture()?;
    out.set_with(|| Ok(Graph::captured(nodes)))
}

/// Writes a graph for Graphviz.
pub(crate) fn print(graph: usize, path: In<c_char>) -> Result<()> {
    let mut text = "digraph {\n".to_owned();
    for node in Graph::nodes(graph, false)? {
        text += &format!("    {node} [label={:?}];\n", Node::find(node)?.label()?);
    }
    for (from, to) in Graph::edges(graph)? {
        text += &format!("    {from} -> {to};\n");
    }
    std::fs::write(path.path()?, text + "}\n").map_err(|error| OPERATING_SYSTEM.because(error))
}

pub(crate) struct CaptureInfo {
    pub status: Out<i32>,
    pub id: Out<u64>,
    pub graph: Out<usize>,
    pub nodes: Out<usize>,
    pub count: Out<usize>,
}

impl CaptureInfo {
    pub fn fill(&self, stream: &Stream) -> Result<()> {
        let (status, id) = stream.capture_status()?;
        self.status.set(status)?;
        let Some(id) = id else { return Ok(()) };
        self.id.offer(id);
        match [&self.graph, &self.nodes, &self.count].iter().all(|out| out.is_null()) {
            true => Ok(()),
            false => Err(not_supported("asking for a graph while it is being captured")),
        }
    }
}

/// The room in an array, which becomes the length of what is put there.
#[repr(transparent)]
pub(crate) struct Count(Out<usize>);

impl Count {
    /// With no array, it becomes the length of all the items.
    pub fn list(&self, items: &[usize], array: Out<usize>) -> Result<()> {
        if array.is_null() {
            return self.0.set(items.len());
        }
        self.0.set(self.put(items, &array)?)
    }

    /// What is left of the array is cleared.
    fn put<T: Copy + Default>(&self, items: &[T], array: &Out<T>) -> Result<usize> {
        let room = *self.0.as_in().get()?;
        (0..room).for_each(|at| array.at(at).offer(items.get(at).copied().unwrap_or_default()));
        Ok(room.min(items.len()))
    }
}

pub(crate) fn list_edges(
    graph: usize,
    from: Out<usize>,
    to: Out<usize>,
    data: Out<u64>,
    count: Count,
) -> Result<()> {
    Code::INVALID_VALUE.unless(from.is_null() == to.is_null())?;
    let (sources, targets): (Vec<_>, Vec<_>) = Graph::edges(graph)?.into_iter().unzip();
    if !from.is_null() {
        count.put(&sources, &from).and(count.put(&[], &data))?;
    }
    count.list(&targets, to)
}

pub(crate) struct Edges {
    pub graph: usize,
    pub from: In<usize>,
    pub to: In<usize>,
    /// All zero for an ordinary edge.
    pub data: In<[u8; 8]>,
    pub count: usize,
}

impl Edges {
    pub fn change(&self, change: fn(&Node, usize) -> Result<()>) -> Result<()> {
        Graph::find(self.graph)?;
        if self.data.slice(self.count).is_ok_and(|all| all.iter().any(|it| *it != [0; 8])) {
            return Err(not_supported("a programmatic edge in a graph"));
        }
        let mut edges = self.from.slice(self.count)?.iter().zip(self.to.slice(self.count)?);
        edges.try_for_each(|(&from, &to)| change(&Node::within(self.graph, to)?, from))
    }
}

/// Where a new node goes: its handle, its graph, and the nodes that it depends on.
pub(crate) struct Place(pub Out<usize>, pub usize, pub In<usize>, pub usize);

impl Place {
    pub fn add(&self, work: Work) -> Result<()> {
        let Self(out, graph, after, count) = self;
        out.set_with(|| Graph::add(*graph, work, after.slice(*count)?))
    }
}

/// `cudaMemsetParams`.
#[repr(C)]
pub(crate) struct Memset {
    to: u64,
    pitch: usize,
    value: u32,
    element: u32,
    size: [usize; 2],
}

impl Memset {
    pub fn work(&self) -> Result<Work> {
        Code::INVALID_VALUE.unless(matches!(self.element, 1 | 2 | 4))?;
        Fill::rows(self.to, self.pitch, self.value, self.element as usize, self.size)
            .map(Work::Fill)
    }
}

/// `cudaHostNodeParams`.
#[repr(C)]
pub(crate) struct Host(HostFunction, usize);

impl Host {
    pub fn work(&self) -> Result<Work> {
        self.0.with(self.1).map(Work::Host)
    }
}

/// `cudaGraphInstantiateParams`.
#[repr(C)]
pub(crate) struct Instantiation {
    flags: u64,
    upload_stream: usize,
    faulty_node: usize,
    has_failed: i32,
}

impl Instantiation {
    pub fn run(how: Option<&mut Self>, out: Out<usize>, graph: usize) -> Result<()> {
        let how = how.ok_or(Code::INVALID_VALUE)?;
        let outcome = out.set_with(|| Executable::create(graph, how.flags));
        (how.faulty_node, how.has_failed) = (0, outcome.is_err().into());
        outcome
    }
}

/// `cudaGraphExecUpdateResultInfo`.
#[repr(C)]
pub(crate) struct Update {
    result: i32,
    nodes: [usize; 2],
}

impl Update {
    pub fn run(executable: usize, graph: usize, out: Out<Self>) -> Result<()> {
        out.set(Self { result: 1, nodes: [0; 2] })?;
        let obstacle = Executable::find(executable)?.update(graph)?;
        let (result, node) = obstacle.map_or((0, 0), |(why, node)| (why as i32, node));
        out.set(Self { result, nodes: [node, 0] })?;
        UPDATE_FAILURE.unless(obstacle.is_none())
    }
}
