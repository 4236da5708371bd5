// Frozen: see docs/artifacts.md. It is compiled with `--checked --keep-going`, so that its artifact
// has every kind of type, argument and site.
#include <assert.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

enum class Mode : long { Low = -5000000000, High = 7 };
struct Base { char tag; bool on; };
union Word { float real; unsigned bits; };
struct Job : Base {
    unsigned small : 3, large : 20;
    Mode mode;
    Word word;
    __half gain;
    __nv_bfloat16 bias;
    const void *unused;
    const double *inputs[2];
};

__constant__ int table[64] = {3, 5, 7, 11, 3, 5, 7, 3, 5, 3, 5, 7, 11, 13, 3, 5, 7, 11, 13, 17, 5, 7, 11, 13, 17, 19};
__device__ int *entry = &table[2];
__device__ int twice(int x) { return 2 * x; }
__device__ int (*chosen)(int) = twice;
__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__global__ void __launch_bounds__(64) describe(Job job, unsigned long long *out) {
    extern __shared__ int dynamic[];
    __shared__ int fixed[64];
    int kept[256];
    for (int i = 0; i < 256; i++) kept[i] = i * job.small;
    fixed[threadIdx.x] = dynamic[threadIdx.x] = __shfl_xor_sync(~0u, job.large, 1);
    if (threadIdx.x < job.tag) __syncthreads();
    assert(job.on);
    if (job.mode == Mode::Low) __trap();
    atomicAdd(out, fixed[0] / dynamic[1] + kept[job.tag] + *job.inputs[1]);
}

// Stores 2 * (7 + 55) for n = 10.
__global__ void compute(int n, int *out) { *out = chosen(*entry + fibonacci(n)); }

__global__ void multiprocessor(int *out) { asm("mov.u32 %0, %%smid;" : "=r"(*out)); }

__device__ int nowhere();
__global__ void refused(int *out) { *out = nowhere(); }
