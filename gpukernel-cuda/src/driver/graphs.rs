//! Graphs, and the capture of streams.

use std::ffi::c_char;
use std::ptr;

use super::context::{Context, stream};
use super::copies::Copy3D;
use super::entry::api;
use super::launches::{self, Addresses, Shape};
use crate::ffi::graphs::{
    self, CaptureInfo, Count, Edges, Host, Instantiation, Memset, Place, Update,
};
use crate::ffi::{In, Out};
use crate::model::{Event, Executable, Graph, KernelCall, Node, Result, Work, capture};

/// `CUDA_KERNEL_NODE_PARAMS`.
#[repr(C)]
struct Kernel {
    function: usize,
    shape: Shape,
    addresses: Addresses,
    extra: Addresses,
    /// It counts when there is no function.
    kernel: usize,
    context: usize,
}

fn bind(parameters: In<Kernel>) -> Result<KernelCall> {
    let &Kernel { function, shape, addresses, extra, kernel, .. } = parameters.get()?;
    launches::bind(if function == 0 { kernel } else { function }, shape, (addresses, extra))
}

api!(
    #[twin("_ptsz")]
    fn cuStreamBeginCapture_v2(handle: usize, mode: i32) {
        stream(handle)?.begin_capture(mode)
    }

    #[twin("_ptsz")]
    fn cuStreamEndCapture(handle: usize, out: Out<usize>) {
        graphs::end_capture(&*stream(handle)?, out)
    }

    #[twin("_ptsz")]
    fn cuStreamIsCapturing(handle: usize, out: Out<i32>) {
        out.set_with(|| stream(handle)?.capture_status().map(|(status, _)| status))
    }

    #[twin("_ptsz")]
    fn cuStreamGetCaptureInfo_v2(
        handle: usize,
        status: Out<i32>,
        id: Out<u64>,
        graph: Out<usize>,
        nodes: Out<usize>,
        count: Out<usize>,
    ) {
        CaptureInfo { status, id, graph, nodes, count }.fill(&*stream(handle)?)
    }

    #[twin("_ptsz")]
    fn cuStreamGetCaptureInfo_v3(
        handle: usize,
        status: Out<i32>,
        id: Out<u64>,
        graph: Out<usize>,
        nodes: Out<usize>,
        edges: Out<usize>,
        count: Out<usize>,
    ) {
        edges.offer(0);
        CaptureInfo { status, id, graph, nodes, count }.fill(&*stream(handle)?)
    }

    fn cuThreadExchangeStreamCaptureMode(mode: Out<i32>) {
        mode.set(capture::exchange_mode(*mode.as_in().get()?)?)
    }

    fn cuGraphCreate(out: Out<usize>, flags: u32) {
        out.set_with(|| Graph::create(flags))
    }

    fn cuGraphDestroy(graph: usize) {
        Graph::destroy(graph)
    }

    fn cuGraphClone(out: Out<usize>, graph: usize) {
        out.set_with(|| Ok(Graph::find(graph)?.duplicate()))
    }

    fn cuGraphDebugDotPrint(graph: usize, path: In<c_char>, _detail: u32) {
        graphs::print(graph, path)
    }

    fn cuGraphGetNodes(graph: usize, nodes: Out<usize>, count: Count) {
        count.list(&Graph::nodes(graph, false)?, nodes)
    }

    fn cuGraphGetRootNodes(graph: usize, nodes: Out<usize>, count: Count) {
        count.list(&Graph::nodes(graph, true)?, nodes)
    }

    fn cuGraphGetEdges(graph: usize, from: Out<usize>, to: Out<usize>, count: Count) {
        graphs::list_edges(graph, from, to, Out::none(), count)
    }

    fn cuGraphGetEdges_v2(
        graph: usize,
        from: Out<usize>,
        to: Out<usize>,
        data: Out<u64>,
        count: Count,
    ) {
        graphs::list_edges(graph, from, to, data, count)
    }

    fn cuGraphAddDependencies(graph: usize, from: In<usize>, to: In<usize>, count: usize) {
        Edges { graph, from, to, data: In::none(), count }.change(Node::connect)
    }

    fn cuGraphAddDependencies_v2(
        graph: usize,
        from: In<usize>,
        to: In<usize>,
        data: In<[u8; 8]>,
        count: usize,
    ) {
        Edges { graph, from, to, data, count }.change(Node::connect)
    }

    fn cuGraphRemoveDependencies(graph: usize, from: In<usize>, to: In<usize>, count: usize) {
        Edges { graph, from, to, data: In::none(), count }.change(Node::disconnect)
    }

    fn cuGraphRemoveDependencies_v2(
        graph: usize,
        from: In<usize>,
        to: In<usize>,
        data: In<[u8; 8]>,
        count: usize,
    ) {
        Edges { graph, from, to, data, count }.change(Node::disconnect)
    }

    fn cuGraphAddKernelNode_v2(
        out: Out<usize>,
        graph: usize,
        after: In<usize>,
        count: usize,
        kernel: In<Kernel>,
    ) {
        Place(out, graph, after, count).add(Work::Kernel(bind(kernel)?))
    }

    fn cuGraphAddMemcpyNode(
        out: Out<usize>,
        graph: usize,
        after: In<usize>,
        count: usize,
        rows: In<Copy3D>,
        context: usize,
    ) {
        Context::find(context)?;
        Place(out, graph, after, count).add(Work::Copy(rows.get()?.copy()?))
    }

    fn cuGraphAddMemsetNode(
        out: Out<usize>,
        graph: usize,
        after: In<usize>,
        count: usize,
        memset: In<Memset>,
        context: usize,
    ) {
        Context::find(context)?;
        Place(out, graph, after, count).add(memset.get()?.work()?)
    }

    fn cuGraphAddHostNode(
        out: Out<usize>,
        graph: usize,
        after: In<usize>,
        count: usize,
        host: In<Host>,
    ) {
        Place(out, graph, after, count).add(host.get()?.work()?)
    }

    fn cuGraphAddEmptyNode(out: Out<usize>, graph: usize, after: In<usize>, count: usize) {
        Place(out, graph, after, count).add(Work::Nothing)
    }

    fn cuGraphAddChildGraphNode(
        out: Out<usize>,
        graph: usize,
        after: In<usize>,
        count: usize,
        child: usize,
    ) {
        Place(out, graph, after, count).add(Graph::find(child)?.as_child()?)
    }

    fn cuGraphAddEventRecordNode(
        out: Out<usize>,
        graph: usize,
        after: In<usize>,
        count: usize,
        event: usize,
    ) {
        Place(out, graph, after, count).add(Event::find(event)?.record_node())
    }

    fn cuGraphAddEventWaitNode(
        out: Out<usize>,
        graph: usize,
        after: In<usize>,
        count: usize,
        event: usize,
    ) {
        Place(out, graph, after, count).add(Event::find(event)?.wait_node())
    }

    fn cuGraphDestroyNode(node: usize) {
        Node::find(node)?.destroy()
    }

    fn cuGraphNodeGetType(node: usize, out: Out<i32>) {
        out.set(Node::find(node)?.kind()?)
    }

    fn cuGraphKernelNodeGetParams_v2(node: usize, out: Out<Kernel>) {
        let (function, config, addresses) = Node::find(node)?.kernel()?;
        let shape = Shape(config.grid.into(), config.block.into(), config.shared_bytes);
        let (function, extra) = (function.handle(), ptr::null());
        out.set(Kernel { function, shape, addresses, extra, kernel: 0, context: 0 })
    }

    fn cuGraphKernelNodeSetParams_v2(node: usize, kernel: In<Kernel>) {
        Node::find(node)?.replace(Work::Kernel(bind(kernel)?))
    }

    fn cuGraphInstantiateWithFlags(out: Out<usize>, graph: usize, flags: u64) {
        out.set_with(|| Executable::create(graph, flags))
    }

    fn cuGraphInstantiate_v2(
        out: Out<usize>,
        graph: usize,
        node: Out<usize>,
        log: Out<c_char>,
        room: usize,
    ) {
        node.offer(0);
        // There need be no log.
        let _ = log.set_text("", room.min(1) as i32);
        out.set_with(|| Executable::create(graph, 0))
    }

    #[twin("_ptsz")]
    fn cuGraphInstantiateWithParams(
        out: Out<usize>,
        graph: usize,
        how: Option<&mut Instantiation>,
    ) {
        Instantiation::run(how, out, graph)
    }

    #[twin("_ptsz")]
    fn cuGraphLaunch(executable: usize, handle: usize) {
        Executable::find(executable)?.launch(&*stream(handle)?)
    }

    /// A launch needs nothing uploaded.
    #[twin("_ptsz")]
    fn cuGraphUpload(executable: usize, handle: usize) {
        Executable::find(executable).and(stream(handle)).map(drop)
    }

    fn cuGraphExecDestroy(executable: usize) {
        Executable::destroy(executable)
    }

    fn cuGraphExecUpdate_v2(executable: usize, graph: usize, out: Out<Update>) {
        Update::run(executable, graph, out)
    }

    fn cuGraphExecKernelNodeSetParams_v2(executable: usize, node: usize, kernel: In<Kernel>) {
        Executable::find(executable)?.replace(node, Work::Kernel(bind(kernel)?))
    }
);
