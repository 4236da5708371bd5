#include <cassert>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "bias.h"

__constant__ int weights[2] = {1, 1};
__device__ int calls;

enum class Mode { Add, Negate };
struct Particle { float3 position; float mass; };
struct Job { const int* inputs[2]; int* output; bool doubles; Mode mode; };
struct Node { Node* next; int value; };
struct Flags { unsigned low : 4, high : 4; bool on; };
union Word { int whole; short halves[2]; };
template <class T> struct Box { T held; };

__global__ void affine(int n, const int* in, int* out) {
    int i = threadIdx.x;
    assert(n >= 0);
    if (i < n) out[i] = (in ? in[i] : 0) * STEP * weights[i % 2] + BIAS;
    if (i == 0) ++calls;
}

__global__ void work(Job job) {
    int sum = (job.inputs[0][0] + job.inputs[1][0]) * (job.doubles ? 2 : 1);
    if (job.output) *job.output = job.mode == Mode::Negate ? -sum : sum;
}

namespace all {
__global__ void match(char c, unsigned long wide, bool on, __half h, __nv_bfloat16 b, float4 v, Particle p, Word w,
                      Box<double> box, Flags* flags, const void* raw, const char* text, const __half* halves,
                      const Node* node, int& out) {
    out = c + wide + on + __half2float(h) + __bfloat162float(b) + v.w + p.mass + w.halves[1] + box.held + flags->high +
          flags->on + *(const int*)raw + *text + __half2float(*halves) + node->next->value;
}
}

template <class T, int N> __global__ void scale(T* values) {
    extern __shared__ int staged[];
    staged[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x] * N;
}
