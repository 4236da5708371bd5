//! Graphs, and the capture of streams.

use std::ffi::{c_char, c_void};
use std::ptr;

use gpukernel_rt::LaunchConfig;

use super::copies::Direction;
use super::last_error::call;
use super::per_thread::per_thread;
use super::{registry, volumes};
use crate::ffi::graphs::{
    self, CaptureInfo, Count, Edges, Host, Instantiation, Memset, Place, Update,
};
use crate::ffi::{CDim3, In, Out};
use crate::model::{
    Code, Copy, Device, Event, Executable, Graph, Node, Result, Stream, Work, capture,
    not_supported,
};

/// `cudaKernelNodeParams`.
#[repr(C)]
struct Kernel {
    stub: usize,
    grid: CDim3,
    block: CDim3,
    shared: u32,
    addresses: *const *const c_void,
    extra: *const c_void,
}

fn kernel(parameters: In<Kernel>) -> Result<Work> {
    let &Kernel { stub, grid, block, shared, addresses, extra } = parameters.get()?;
    if !extra.is_null() {
        return Err(not_supported("`extra` in the runtime API's kernel node"));
    }
    let (function, config) = (registry::function(stub)?, LaunchConfig::new(grid, block));
    // SAFETY: C passes the address of each parameter.
    let arguments = unsafe { function.addresses(addresses) }?;
    function.bind(config.shared_bytes(shared), arguments).map(Work::Kernel)
}

fn plain(to: u64, from: u64, size: usize, direction: Direction) -> Result<Work> {
    let copy = Copy::plain(to, from, size);
    direction.check(&copy).map(|()| Work::Copy(copy))
}

fn volume(parameters: In<volumes::Parameters>) -> Result<Work> {
    let copy = parameters.get()?.copy()?;
    parameters.get()?.direction.check(&copy).map(|()| Work::Copy(copy))
}

/// Exports functions whose bodies give a `Result<()>`.
macro_rules! api {
    ($($(#[$doc:meta])* fn $name:ident $parameters:tt $body:block)*) => {$(
        $(#[$doc])*
        #[unsafe(no_mangle)]
        extern "C" fn $name $parameters -> Code {
            call(|| $body)
        }
    )*};
}

/// Exports the functions that add a node of one kind, and that change one in a graph and in an
/// executable graph. `work` makes the node's work of the parameters.
macro_rules! node {
    ($add:ident, $set:ident, $update:ident, |$($param:ident: $ty:ty),*| $work:expr) => {
        api!(
            fn $add(out: Out<usize>, graph: usize, after: In<usize>, count: usize, $($param: $ty),*) {
                Place(out, graph, after, count).add($work?)
            }

            fn $set(node: usize, $($param: $ty),*) {
                Node::find(node)?.replace($work?)
            }

            fn $update(executable: usize, node: usize, $($param: $ty),*) {
                Executable::find(executable)?.replace(node, $work?)
            }
        );
    };
}

node!(
    cudaGraphAddKernelNode,
    cudaGraphKernelNodeSetParams,
    cudaGraphExecKernelNodeSetParams,
    |it: In<Kernel>| kernel(it)
);
node!(
    cudaGraphAddMemcpyNode,
    cudaGraphMemcpyNodeSetParams,
    cudaGraphExecMemcpyNodeSetParams,
    |it: In<volumes::Parameters>| volume(it)
);
node!(
    cudaGraphAddMemcpyNode1D,
    cudaGraphMemcpyNodeSetParams1D,
    cudaGraphExecMemcpyNodeSetParams1D,
    |to: u64, from: u64, size: usize, direction: Direction| plain(to, from, size, direction)
);
node!(
    cudaGraphAddMemsetNode,
    cudaGraphMemsetNodeSetParams,
    cudaGraphExecMemsetNodeSetParams,
    |it: In<Memset>| it.get()?.work()
);
node!(
    cudaGraphAddHostNode,
    cudaGraphHostNodeSetParams,
    cudaGraphExecHostNodeSetParams,
    |it: In<Host>| it.get()?.work()
);
node!(
    cudaGraphAddEventRecordNode,
    cudaGraphEventRecordNodeSetEvent,
    cudaGraphExecEventRecordNodeSetEvent,
    |event: usize| Event::find(event).map(Event::record_node)
);
node!(
    cudaGraphAddEventWaitNode,
    cudaGraphEventWaitNodeSetEvent,
    cudaGraphExecEventWaitNodeSetEvent,
    |event: usize| Event::find(event).map(Event::wait_node)
);

api!(
    fn cudaStreamBeginCapture(stream: usize, mode: i32) {
        Stream::find(stream)?.begin_capture(mode)
    }

    fn cudaStreamEndCapture(stream: usize, out: Out<usize>) {
        graphs::end_capture(&*Stream::find(stream)?, out)
    }

    fn cudaStreamIsCapturing(stream: usize, out: Out<i32>) {
        out.set_with(|| Stream::find(stream)?.capture_status().map(|(status, _)| status))
    }

    fn cudaStreamGetCaptureInfo(
        stream: usize,
        status: Out<i32>,
        id: Out<u64>,
        graph: Out<usize>,
        nodes: Out<usize>,
        count: Out<usize>,
    ) {
        CaptureInfo { status, id, graph, nodes, count }.fill(&*Stream::find(stream)?)
    }

    fn cudaThreadExchangeStreamCaptureMode(mode: Out<i32>) {
        mode.set(capture::exchange_mode(*mode.as_in().get()?)?)
    }

    fn cudaGraphCreate(out: Out<usize>, flags: u32) {
        out.set_with(|| Graph::create(flags))
    }

    fn cudaGraphDestroy(graph: usize) {
        Graph::destroy(graph)
    }

    fn cudaGraphClone(out: Out<usize>, graph: usize) {
        out.set_with(|| Ok(Graph::find(graph)?.duplicate()))
    }

    fn cudaGraphDebugDotPrint(graph: usize, path: In<c_char>, _detail: u32) {
        graphs::print(graph, path)
    }

    fn cudaGraphGetNodes(graph: usize, nodes: Out<usize>, count: Count) {
        count.list(&Graph::nodes(graph, false)?, nodes)
    }

    fn cudaGraphGetRootNodes(graph: usize, nodes: Out<usize>, count: Count) {
        count.list(&Graph::nodes(graph, true)?, nodes)
    }

    fn cudaGraphGetEdges_v2(
        graph: usize,
        from: Out<usize>,
        to: Out<usize>,
        data: Out<u64>,
        count: Count,
    ) {
        graphs::list_edges(graph, from, to, data, count)
    }

    fn cudaGraphGetEdges(graph: usize, from: Out<usize>, to: Out<usize>, count: Count) {
        graphs::list_edges(graph, from, to, Out::none(), count)
    }

    fn cudaGraphAddDependencies_v2(
        graph: usize,
        from: In<usize>,
        to: In<usize>,
        data: In<[u8; 8]>,
        count: usize,
    ) {
        Edges { graph, from, to, data, count }.change(Node::connect)
    }

    fn cudaGraphAddDependencies(graph: usize, from: In<usize>, to: In<usize>, count: usize) {
        Edges { graph, from, to, data: In::none(), count }.change(Node::connect)
    }

    fn cudaGraphRemoveDependencies_v2(
        graph: usize,
        from: In<usize>,
        to: In<usize>,
        data: In<[u8; 8]>,
        count: usize,
    ) {
        Edges { graph, from, to, data, count }.change(Node::disconnect)
    }

    fn cudaGraphRemoveDependencies(graph: usize, from: In<usize>, to: In<usize>, count: usize) {
        Edges { graph, from, to, data: In::none(), count }.change(Node::disconnect)
    }

    fn cudaGraphAddEmptyNode(out: Out<usize>, graph: usize, after: In<usize>, count: usize) {
        Place(out, graph, after, count).add(Work::Nothing)
    }

    fn cudaGraphAddChildGraphNode(
        out: Out<usize>,
        graph: usize,
        after: In<usize>,
        count: usize,
        child: usize,
    ) {
        Place(out, graph, after, count).add(Graph::find(child)?.as_child()?)
    }

    fn cudaGraphAddMemAllocNode() {
        Err(not_supported("cudaGraphAddMemAllocNode"))
    }

    fn cudaGraphAddMemFreeNode() {
        Err(not_supported("cudaGraphAddMemFreeNode"))
    }

    fn cudaGraphDestroyNode(node: usize) {
        Node::find(node)?.destroy()
    }

    fn cudaGraphNodeGetType(node: usize, out: Out<i32>) {
        out.set(Node::find(node)?.kind()?)
    }

    fn cudaGraphKernelNodeGetParams(node: usize, out: Out<Kernel>) {
        let (function, config, addresses) = Node::find(node)?.kernel()?;
        let stub = registry::stub_of(&function).ok_or(Code::INVALID_FUNCTION)?;
        let (grid, block, shared) = (config.grid.into(), config.block.into(), config.shared_bytes);
        out.set(Kernel { stub, grid, block, shared, addresses, extra: ptr::null() })
    }

    fn cudaGraphInstantiate(out: Out<usize>, graph: usize, flags: u64) {
        out.set_with(|| Executable::create(graph, flags))
    }

    fn cudaGraphInstantiateWithFlags(out: Out<usize>, graph: usize, flags: u64) {
        out.set_with(|| Executable::create(graph, flags))
    }

    fn cudaGraphInstantiateWithParams(
        out: Out<usize>,
        graph: usize,
        how: Option<&mut Instantiation>,
    ) {
        Instantiation::run(how, out, graph)
    }

    fn cudaGraphLaunch(executable: usize, stream: usize) {
        Executable::find(executable)?.launch(&*Stream::find(stream)?)
    }

    /// A launch needs nothing uploaded.
    fn cudaGraphUpload(executable: usize, stream: usize) {
        Executable::find(executable).and(Stream::find(stream)).map(drop)
    }

    fn cudaGraphExecDestroy(executable: usize) {
        Executable::destroy(executable)
    }

    fn cudaGraphExecUpdate(executable: usize, graph: usize, out: Out<Update>) {
        Update::run(executable, graph, out)
    }

    /// No memory outlives the graphs that use it.
    fn cudaDeviceGraphMemTrim(device: i32) {
        Device::get(device).map(drop)
    }
);

per_thread! {
    cudaStreamBeginCapture(stream: usize, mode: i32);
    cudaStreamEndCapture(stream: usize, out: Out<usize>);
    cudaStreamIsCapturing(stream: usize, out: Out<i32>);
    cudaStreamGetCaptureInfo(stream: usize, status: Out<i32>, id: Out<u64>, graph: Out<usize>, nodes: Out<usize>, count: Out<usize>);
    cudaGraphLaunch(executable: usize, stream: usize);
    cudaGraphUpload(executable: usize, stream: usize);
}
