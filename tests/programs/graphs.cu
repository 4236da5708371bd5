// Graphs: captured from streams, built node by node, updated, and misused.
#include <thread>
#include <vector>
#include "check.h"

__global__ void step(int* x, int factor, int term) { x[threadIdx.x] = x[threadIdx.x] * factor + term; }
__global__ void add(int* x, const int* y) { x[threadIdx.x] += y[threadIdx.x] + threadIdx.x; }

static cudaStream_t stream, side;
static cudaEvent_t forked, joined;
static int *x, *y, *pinned;

static void run(const char* what, cudaGraphExec_t exec) {
    int values[4];
    CHECK(cudaGraphLaunch(exec, stream));
    CHECK(cudaMemcpy(values, x, sizeof values, cudaMemcpyDeviceToHost));
    printf("%s: %d %d %d %d, host %d\n", what, values[0], values[1], values[2], values[3], *pinned);
}

static void describe(cudaGraph_t graph) {
    size_t count, roots, edges;
    CHECK(cudaGraphGetNodes(graph, nullptr, &count));
    CHECK(cudaGraphGetRootNodes(graph, nullptr, &roots));
    CHECK(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges));
    std::vector<cudaGraphNode_t> nodes(count);
    if (count) CHECK(cudaGraphGetNodes(graph, nodes.data(), &count));
    printf("%zu roots, %zu edges, types", roots, edges);
    for (cudaGraphNode_t node : nodes) {
        cudaGraphNodeType type;
        CHECK(cudaGraphNodeGetType(node, &type));
        printf(" %d", type);
    }
    printf("\n");
}

static int status(cudaStream_t of) {
    cudaStreamCaptureStatus status;
    CHECK(cudaStreamIsCapturing(of, &status));
    return status;
}

template <class F> static cudaGraph_t capture(F work) {
    cudaGraph_t graph;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    work();
    CHECK(cudaStreamEndCapture(stream, &graph));
    return graph;
}

static cudaGraph_t diamond(int term) {
    return capture([=] {
        CHECK(cudaMemcpyAsync(y, pinned, 16, cudaMemcpyHostToDevice, stream));
        CHECK(cudaEventRecord(forked, stream));
        CHECK(cudaStreamWaitEvent(side, forked));
        PRINT(status(side));
        step<<<1, 4, 0, side>>>(y, 10, term);
        step<<<1, 4, 0, stream>>>(x, 2, 0);
        CHECK(cudaEventRecord(joined, side));
        CHECK(cudaStreamWaitEvent(stream, joined));
        add<<<1, 4, 0, stream>>>(x, y);
        CHECK(cudaLaunchHostFunc(stream, [](void* p) { ++*(int*)p; }, pinned));
    });
}

static void captured() {
    cudaGraphExec_t exec, outer;
    cudaGraphExecUpdateResultInfo info;
    cudaGraph_t graph = diamond(1), clone;
    PRINT(status(side));
    describe(graph);
    CHECK(cudaGraphClone(&clone, graph));
    CHECK(cudaGraphDestroy(graph));
    CHECK(cudaGraphInstantiate(&exec, clone, nullptr, nullptr, 0));
    CHECK(cudaGraphUpload(exec, stream));
    run("first", exec), run("second", exec);
    SHOW(cudaGraphExecUpdate(exec, diamond(1000), &info));
    run("updated", exec);
    cudaGraph_t other = capture([] { CHECK(cudaMemsetAsync(x, 0, 16, stream)); });
    SHOW(cudaGraphExecUpdate(exec, other, &info));
    PRINT(info.result);
    run("not updated", exec);
    CHECK(cudaGraphInstantiateWithFlags(&outer, other, 0));
    SHOW(cudaGraphExecUpdate(outer, capture([] { step<<<1, 4, 0, stream>>>(x, 1, 1); }), &info));
    PRINT(info.result);
    run("cleared", outer);
    describe(capture([] {}));
    CHECK(cudaGraphExecDestroy(exec));

    graph = capture([] {
        int* scratch;
        CHECK(cudaMallocAsync(&scratch, 16, stream));
        CHECK(cudaMemsetAsync(scratch, 0, 16, stream));
        step<<<1, 4, 0, stream>>>(scratch, 1, 5);
        add<<<1, 4, 0, stream>>>(x, scratch);
        CHECK(cudaFreeAsync(scratch, stream));
    });
    describe(graph);
    CHECK(cudaGraphInstantiate(&exec, graph));
    CHECK(cudaGraphDestroy(graph));
    run("scratch", exec), run("scratch", exec);
    CHECK(cudaGraphExecDestroy(exec));

    int* result;
    graph = capture([&] {
        CHECK(cudaMallocAsync(&result, 16, stream));
        CHECK(cudaMemcpyAsync(result, x, 16, cudaMemcpyDeviceToDevice, stream));
    });
    CHECK(cudaGraphInstantiate(&exec, graph));
    for (int round = 0; round < 2; round++) {
        CHECK(cudaGraphLaunch(exec, stream));
        add<<<1, 4, 0, stream>>>(x, result);
        SHOW(cudaFreeAsync(result, stream));
    }
    run("result", exec);
}

static void built() {
    cudaGraph_t graph, child = capture([] { add<<<1, 4, 0, stream>>>(x, y); });
    cudaGraphNode_t last, kernel, fill, copy, empty, nested, out;
    cudaGraphExec_t exec;
    int factor = 3, term = 1;
    void* arguments[] = {&x, &factor, &term};
    cudaKernelNodeParams launch = {(void*)step, 1, 4, 0, arguments}, seen;
    cudaMemsetParams sevens = {x, 0, 7, 4, 4, 1};
    cudaHostNodeParams negate = {[](void* p) { *(int*)p *= -1; }, pinned};
    cudaMemcpy3DParms back = {};
    back.srcPtr = make_cudaPitchedPtr(x + 3, 4, 1, 1), back.dstPtr = make_cudaPitchedPtr(pinned, 4, 1, 1);
    back.extent = make_cudaExtent(4, 1, 1), back.kind = cudaMemcpyDeviceToHost;
    CHECK(cudaGraphCreate(&graph, 0));
    CHECK(cudaGraphAddHostNode(&last, graph, nullptr, 0, &negate));
    CHECK(cudaGraphAddKernelNode(&kernel, graph, nullptr, 0, &launch));
    CHECK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &sevens));
    CHECK(cudaGraphAddMemcpyNode1D(&copy, graph, &fill, 1, y, x, 16, cudaMemcpyDeviceToDevice));
    CHECK(cudaGraphAddEmptyNode(&empty, graph, &kernel, 1));
    CHECK(cudaGraphAddChildGraphNode(&nested, graph, &empty, 1, child));
    CHECK(cudaGraphAddMemcpyNode(&out, graph, &nested, 1, &back));
    cudaGraphNode_t from[] = {copy, out}, to[] = {kernel, last};
    CHECK(cudaGraphAddDependencies(graph, from, to, nullptr, 2));
    SHOW(cudaGraphAddDependencies(graph, from, to, nullptr, 1));
    SHOW(cudaGraphAddEmptyNode(&empty, child, &fill, 1));
    describe(graph);
    factor = 100;
    CHECK(cudaGraphInstantiate(&exec, graph));
    run("built", exec);
    CHECK(cudaGraphKernelNodeGetParams(kernel, &seen));
    PRINT(seen.func == (void*)step && seen.blockDim.x == 4 && *(int*)seen.kernelParams[1] == 3);
    SHOW(cudaGraphKernelNodeGetParams(fill, &seen));
    CHECK(cudaGraphKernelNodeSetParams(kernel, &launch));
    run("graph changed", exec);
    launch.blockDim = 2;
    CHECK(cudaGraphExecKernelNodeSetParams(exec, kernel, &launch));
    run("executable changed", exec);
    launch.blockDim = 2048;
    SHOW(cudaGraphKernelNodeSetParams(kernel, &launch));
    CHECK(cudaGraphAddDependencies(graph, &last, &fill, nullptr, 1));
    SHOW(cudaGraphInstantiate(&exec, graph));
    CHECK(cudaGraphDestroyNode(last));
    describe(graph);
    CHECK(cudaGraphInstantiate(&exec, graph));
    run("without the host node", exec);
    SHOW(cudaGraphLaunch(nullptr, stream));
    SHOW(cudaGraphDestroy(nullptr));
}

// Each graph is launched in a stream of its own, and only the event orders them.
static void with_events() {
    cudaGraphExec_t first, second;
    static cudaEvent_t filled;
    CHECK(cudaEventCreateWithFlags(&filled, cudaEventDisableTiming));
    CHECK(cudaGraphInstantiate(&first, capture([] {
        CHECK(cudaLaunchHostFunc(stream, [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(30)); }, nullptr));
        CHECK(cudaMemsetAsync(y, 1, 16, stream));
        CHECK(cudaEventRecordWithFlags(filled, stream, cudaEventRecordExternal));
    })));
    cudaGraph_t graph = capture([] {
        CHECK(cudaStreamWaitEvent(stream, filled, cudaEventWaitExternal));
        CHECK(cudaMemcpyAsync(x, y, 16, cudaMemcpyDeviceToDevice, stream));
    });
    describe(graph);
    CHECK(cudaGraphInstantiate(&second, graph));
    CHECK(cudaGraphLaunch(first, side));
    run("after the event", second);
}

template <class F> static void misuse(cudaStreamCaptureMode mode, F work) {
    cudaGraph_t graph = nullptr;
    CHECK(cudaStreamBeginCapture(stream, mode));
    step<<<1, 4, 0, stream>>>(x, 1, 1);
    work();
    PRINT(status(stream));
    SHOW(cudaStreamEndCapture(stream, &graph));
    PRINT(graph != nullptr);
    cudaGetLastError();
}

static void misused() {
    const auto global = cudaStreamCaptureModeGlobal, relaxed = cudaStreamCaptureModeRelaxed;
    cudaGraph_t graph;
    void* p;
    SHOW(cudaStreamEndCapture(stream, &graph));
    SHOW(cudaStreamBeginCapture(cudaStreamLegacy, global));
    misuse(global, [&] { SHOW(cudaStreamBeginCapture(stream, global)); });
    misuse(global, [&] {
        SHOW(cudaStreamSynchronize(stream));
        SHOW(cudaMemsetAsync(x, 0, 4, stream));
    });
    misuse(relaxed, [&] { SHOW(cudaDeviceSynchronize()); });
    misuse(relaxed, [&] { SHOW(cudaMemcpy(pinned, x, 4, cudaMemcpyDeviceToHost)); });
    misuse(global, [&] { SHOW(cudaMalloc(&p, 4)); });
    misuse(relaxed, [&] { SHOW(cudaMalloc(&p, 4)); });
    misuse(cudaStreamCaptureModeThreadLocal, [&] { std::thread([&] { SHOW(cudaMalloc(&p, 4)); }).join(); });
    misuse(global, [&] {
        cudaStreamCaptureMode mode = relaxed;
        CHECK(cudaThreadExchangeStreamCaptureMode(&mode));
        SHOW(cudaMalloc(&p, 4));
        CHECK(cudaThreadExchangeStreamCaptureMode(&mode));
    });
    misuse(global, [&] {
        CHECK(cudaEventRecord(forked, stream));
        SHOW(cudaEventQuery(forked));
    });
    misuse(global, [&] {
        CHECK(cudaEventRecord(forked, stream));
        CHECK(cudaStreamWaitEvent(side, forked));
        step<<<1, 4, 0, side>>>(y, 1, 1);
    });
    PRINT(status(side));
    CHECK(cudaEventRecord(forked, side));
    misuse(global, [&] { SHOW(cudaStreamWaitEvent(stream, forked)); });
    CHECK(cudaEventSynchronize(forked));
    misuse(relaxed, [&] { SHOW(cudaStreamWaitEvent(stream, forked)); });
    misuse(global, [&] { SHOW(cudaFreeAsync(y, stream)); });
    misuse(global, [&] {
        cudaStreamCaptureStatus legacy;
        SHOW(cudaStreamIsCapturing(cudaStreamLegacy, &legacy));
    });
}

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    for (cudaStream_t* each : {&stream, &side}) CHECK(cudaStreamCreate(each));
    for (cudaEvent_t* each : {&forked, &joined}) CHECK(cudaEventCreateWithFlags(each, cudaEventDisableTiming));
    for (int** each : {&x, &y}) CHECK(cudaMalloc(each, 16));
    CHECK(cudaMemset(x, 0, 16));
    CHECK(cudaMallocHost(&pinned, 16));
    for (int i = 0; i < 4; i++) pinned[i] = i + 1;
    captured();
    built();
    with_events();
    misused();
}
