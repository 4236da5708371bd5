// Names and types that Rust has no plain twin for.

namespace geo::flat {
struct Point {
    float x, y;
};
__global__ void shift(Point by, float* out) { *out = by.x - by.y; }
}

__global__ void match(int type, int self, int stream, int config, int None, int, int* out) {
    *out = type + 10 * self + 100 * stream + 1000 * config + 10000 * None;
}
__global__ void self(int* out) { *out = 1; }
__global__ void self_(int* out) { *out = 2; }
__global__ void module(int* out) { *out = 3; }
__global__ void größe(int* out) { *out = 4; }

// Words of OpenCL C, and text that would end a comment or a literal there or in Rust.
__device__ int constant = 7;
__global__ void kernel(int local, int global, int* sampler_t) { *sampler_t = local * global + constant; }
extern "C" __global__ void barrier(int* get_global_id) {
    __shared__ int gk_thread_x;
    gk_thread_x = 5;
    __syncthreads();
    *get_global_id = gk_thread_x;
}
__global__ void quote(char* out) {
    const char* text = "*/\"#\\\n?\?/{}\xe9";
    assert(out[threadIdx.x] != '"' || !"*/ \\");
    out[threadIdx.x] = text[threadIdx.x];
}

union Word {
    float real;
    unsigned bits;
};

struct __attribute__((packed)) Record {
    char tag;
    int count;
    Word word;
};

struct Result {
    union {
        int whole;
        short halves[2];
    };
    struct {
        int low, high;
    } range;
};

__global__ void Result(struct Result result, const Record* records, unsigned* out) {
    out[0] = result.halves[1] + result.range.high;
    out[1] = records[1].count + records[1].word.bits;
}

struct Context;
struct Twice {};

template <typename T, int Rank, typename Operation>
struct Source {
    const T* data;
    long shape[Rank];
    const Context& context;
};

template <typename Inner>
struct Evaluator : Inner {
    Twice operation;
    float* result;
};

template <typename E>
__global__ void evaluate(E evaluator) {
    *evaluator.result = 2 * evaluator.data[evaluator.shape[0]];
}
template __global__ void evaluate(Evaluator<Source<float, 2, Source<int, 1, Twice>>>);

__device__ int undefined(int);
__global__ void broken(int* out) { *out = undefined(1); }

struct Untyped { char tag; double value; };
__global__ void untyped(const void* in, double* out) { *out = static_cast<const Untyped*>(in)[1].value; }
