// Kernels that NVRTC compiles, loaded and launched with the driver API.
// nvcc: -lcuda -lnvrtc --default-stream per-thread
#include <nvrtc.h>
#include <string.h>
#include <string>
#include <vector>
#include "check_driver.h"

#define SHOW_RTC(...) printf("%s: %s\n", #__VA_ARGS__, nvrtcGetErrorString(__VA_ARGS__))

static const char source[] = R"cuda(
#include "lib/shape.h"
typedef unsigned long long uint64_t;
__constant__ int bias[2] = {100, 200};
namespace ops {
__device__ int launches;
template <class T, int N> __global__ void scale(T* x) { x[threadIdx.x] *= N, atomicAdd(&launches, 1); }
}
extern "C" __global__ void mix(char tag, Shape shape, short step, double weight) {
    extern __shared__ int row[];
    __shared__ int first[8];
    row[threadIdx.x] = tag + step * threadIdx.x + int(weight) + bias[blockIdx.y];
    first[threadIdx.x] = FACTOR * sizeof(LABEL);
    __syncthreads();
    shape.out[blockIdx.y * shape.width + threadIdx.x] = row[3 - threadIdx.x] + first[0] + twice(0);
}
)cuda";
static const char* headers[] = {"#include <twice.h>\nstruct Shape { int width; int* out; };",
                                "__device__ inline int twice(int x) { return 2 * x; }"};
static const char* header_names[] = {"lib/shape.h", "twice.h"};
struct Shape { int width; CUdeviceptr out; };

static std::string log_of(nvrtcProgram program) {
    size_t size;
    nvrtcGetProgramLogSize(program, &size);
    std::string log(size, ' ');
    nvrtcGetProgramLog(program, &log[0]);
    return log;
}

static void failures() {
    nvrtcProgram program;
    const char *unknown[] = {"--no-such-option"}, *name;
    size_t size;
    SHOW_RTC(nvrtcCreateProgram(nullptr, "", "a.cu", 0, nullptr, nullptr));
    SHOW_RTC(nvrtcCreateProgram(&program, "", "a.cu", 1, nullptr, nullptr));
    SHOW_RTC(nvrtcCompileProgram(nullptr, 0, nullptr));
    SHOW_RTC(nvrtcCreateProgram(&program, "\n__global__ void k() { missing(); }", "broken.cu", 0, nullptr, nullptr));
    SHOW_RTC(nvrtcGetLoweredName(program, "k", &name));
    SHOW_RTC(nvrtcCompileProgram(program, 1, unknown));
    PRINT(log_of(program).find("--no-such-option") != std::string::npos);
    SHOW_RTC(nvrtcCompileProgram(program, 0, nullptr));
    PRINT(log_of(program).find("broken.cu") != std::string::npos && log_of(program).find("missing") != std::string::npos);
    SHOW_RTC(nvrtcGetPTXSize(program, &size));
    PRINT(size);
    SHOW_RTC(nvrtcDestroyProgram(&program));
    PRINT(program == nullptr);
    CUmodule module;
    SHOW_CU(cuModuleLoad(&module, "no such file"));
    SHOW_CU(cuModuleLoadData(&module, nullptr));
    SHOW_CU(cuModuleLoadData(&module, "neither PTX nor a cubin"));
}

static void names() {
    const char text[] = R"cuda(
        #include "../up.h"
        typedef long long int64_t;
        namespace std { template <class T> struct numeric_limits { static const T digits = 3; }; }
        __constant__ int64_t table[std::numeric_limits<int>::digits];
        struct Tag {};
        int plain(int x) { return x + __CUDACC_RTC__ + UP; }
        __global__ void twin(int* x) { *x = plain(table[0]); }
        __global__ void twin(float*, Tag, Tag*) {}
        template <class T, unsigned N, bool B> __global__ void each(T* x, const T* y) { *x = y[N + B]; }
        extern "C" __global__ void flat() {}
    )cuda";
    const char *header = "#define UP 1", *name = "../up.h", *options[] = {"-default-device", "--std=c++20"};
    const char* expressions[] = {"table", "&table", "flat", "(void (*)(int*))twin", "(void (*)(float*, Tag, Tag*))twin",
                                 "each<size_t, 1 + 2, true>", "&each<float4, 3, false>"};
    nvrtcProgram program;
    nvrtcCreateProgram(&program, text, nullptr, 1, &header, &name);
    for (const char* expression : expressions) nvrtcAddNameExpression(program, expression);
    SHOW_RTC(nvrtcCompileProgram(program, 2, options));
    for (const char* expression : expressions)
        printf("%s is %s\n", expression, nvrtcGetLoweredName(program, expression, &name) ? "unknown" : name);
    nvrtcDestroyProgram(&program);
}

static void dump(CUdeviceptr p) {
    int values[8];
    CHECK_CU(cuMemcpyDtoH(values, p, sizeof values));
    for (int value : values) printf(" %d", value);
    printf("\n");
    CHECK_CU(cuMemsetD32(p, 1, 8));
}

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    CUcontext context;
    int major, minor, value;
    CHECK_CU(cuInit(0));
    CHECK_CU(cuCtxCreate(&context, nullptr, 0, 0));
    failures();
    names();

    CHECK_CU(cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0));
    CHECK_CU(cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0));
    std::string arch = "--gpu-architecture=sm_" + std::to_string(10 * major + minor);
    const char* options[] = {arch.c_str(), "-DFACTOR=1000", "--define-macro=LABEL=\"a, $b\"", "-std=c++17", "--fmad=false"};
    nvrtcProgram program;
    const char *scale_name, *launches_name, *other;
    SHOW_RTC(nvrtcCreateProgram(&program, source, "mix.cu", 2, headers, header_names));
    SHOW_RTC(nvrtcAddNameExpression(program, "ops::scale<int, 7>"));
    SHOW_RTC(nvrtcAddNameExpression(program, "&ops::launches"));
    SHOW_RTC(nvrtcCompileProgram(program, 5, options));
    SHOW_RTC(nvrtcAddNameExpression(program, "mix"));
    SHOW_RTC(nvrtcGetLoweredName(program, "ops::scale<int, 8>", &other));
    SHOW_RTC(nvrtcGetLoweredName(program, "ops::scale<int, 7>", &scale_name));
    SHOW_RTC(nvrtcGetLoweredName(program, "&ops::launches", &launches_name));
    printf("%s %s\n", scale_name, launches_name);
    size_t size;
    nvrtcGetPTXSize(program, &size);
    std::vector<char> ptx(size);
    SHOW_RTC(nvrtcGetPTX(program, ptx.data()));
    PRINT(strlen(ptx.data()) + 1 == size);
    nvrtcGetCUBINSize(program, &size);
    std::vector<char> cubin(size);
    SHOW_RTC(nvrtcGetCUBIN(program, cubin.data()));

    CUmodule module, twin;
    CUfunction mix, scale;
    CUdeviceptr out, variable;
    CHECK_CU(cuModuleLoadData(&module, ptx.data()));
    CHECK_CU(cuModuleLoadDataEx(&twin, cubin.data(), 0, nullptr, nullptr));
    SHOW_CU(cuModuleGetFunction(&mix, module, "nothing"));
    SHOW_CU(cuModuleGetGlobal(&variable, &size, module, "nothing"));
    CHECK_CU(cuModuleGetFunction(&mix, module, "mix"));
    CHECK_CU(cuModuleGetFunction(&scale, module, scale_name));
    CHECK_CU(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, mix));
    PRINT(value);
    CHECK_CU(cuOccupancyMaxActiveBlocksPerMultiprocessor(&value, mix, 64, 16));
    PRINT(value > 0);
    CHECK_CU(cuOccupancyMaxPotentialBlockSize(&major, &value, mix, nullptr, 0, 64));
    PRINT(value);
    CHECK_CU(cuMemAlloc(&out, 32));

    struct { char tag; Shape shape; short step; double weight; } packed = {1, {4, out}, 10, 2.5};
    void* parameters[] = {&packed.tag, &packed.shape, &packed.step, &packed.weight};
    size = sizeof packed;
    void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
    CHECK_CU(cuLaunchKernel(mix, 1, 2, 1, 4, 1, 1, 16, nullptr, parameters, nullptr));
    dump(out);
    packed.step = -10;
    CHECK_CU(cuLaunchKernel(mix, 1, 2, 1, 4, 1, 1, 16, nullptr, nullptr, extra));
    dump(out);
    SHOW_CU(cuLaunchKernel(mix, 1, 2, 1, 4, 1, 1, 16, nullptr, parameters, extra));
    SHOW_CU(cuLaunchKernel(mix, 1, 2, 1, 4, 1, 1, 16, nullptr, nullptr, nullptr));
    SHOW_CU(cuLaunchKernel(mix, 0, 2, 1, 4, 1, 1, 16, nullptr, parameters, nullptr));
    SHOW_CU(cuLaunchKernel(mix, 1, 2, 1, 2048, 1, 1, 16, nullptr, parameters, nullptr));
    SHOW_CU(cuLaunchKernel(mix, 1, 2, 1, 4, 1, 1, 1 << 30, nullptr, parameters, nullptr));
    SHOW_CU(cuLaunchKernel(nullptr, 1, 2, 1, 4, 1, 1, 16, nullptr, parameters, nullptr));

    int bias[2] = {300, 400};
    CHECK_CU(cuModuleGetGlobal(&variable, &size, module, "bias"));
    PRINT(size);
    CHECK_CU(cuMemcpyHtoD(variable, bias, size));
    CUlaunchAttribute cooperative = {CU_LAUNCH_ATTRIBUTE_COOPERATIVE};
    cooperative.value.cooperative = 1;
    CUlaunchConfig config = {1, 2, 1, 4, 1, 1, 16, nullptr, &cooperative, 1};
    CHECK_CU(cuLaunchKernelEx(&config, mix, parameters, nullptr));
    dump(out);
    void* only_out[] = {&out};
    CHECK_CU(cuLaunchCooperativeKernel(scale, 1, 1, 1, 5, 1, 1, 0, nullptr, only_out));
    dump(out);

    // Each load of an image has variables of its own.
    for (CUmodule each : {module, twin}) {
        CHECK_CU(cuModuleGetGlobal(&variable, nullptr, each, launches_name));
        CHECK_CU(cuMemcpyDtoH(&value, variable, 4));
        PRINT(value);
    }
    CUlibrary library;
    CUkernel kernel;
    CHECK_CU(cuLibraryLoadData(&library, ptx.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
    CHECK_CU(cuLibraryGetKernel(&kernel, library, "mix"));
    CHECK_CU(cuLaunchKernel((CUfunction)kernel, 1, 2, 1, 4, 1, 1, 16, nullptr, parameters, nullptr));
    dump(out);

    CUstream stream;
    CUgraph graph;
    CUgraphExec exec;
    CUgraphNode node;
    CUDA_KERNEL_NODE_PARAMS launch;
    CHECK_CU(cuStreamCreate(&stream, 0));
    CHECK_CU(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    CHECK_CU(cuLaunchKernel(scale, 1, 1, 1, 6, 1, 1, 0, stream, only_out, nullptr));
    CHECK_CU(cuStreamEndCapture(stream, &graph));
    CHECK_CU(cuGraphGetNodes(graph, &node, &(size = 1)));
    CHECK_CU(cuGraphInstantiate(&exec, graph, 0));
    CHECK_CU(cuGraphLaunch(exec, stream));
    CHECK_CU(cuGraphKernelNodeGetParams(node, &launch));
    PRINT(launch.func == scale && launch.blockDimX == 6);
    launch.blockDimX = 3;
    CHECK_CU(cuGraphExecKernelNodeSetParams(exec, node, &launch));
    CHECK_CU(cuGraphLaunch(exec, stream));
    CHECK_CU(cuStreamSynchronize(stream));
    dump(out);
    CHECK_CU(cuGraphExecDestroy(exec));
    CHECK_CU(cuGraphDestroy(graph));

    CHECK_CU(cuLibraryUnload(library));
    CHECK_CU(cuModuleUnload(module));
    SHOW_CU(cuModuleUnload(nullptr));
    nvrtcDestroyProgram(&program);
    CHECK_CU(cuCtxDestroy(context));
}
