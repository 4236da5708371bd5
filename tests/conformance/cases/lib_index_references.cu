// threadIdx and its kin bound to references, chosen at run time, indexed, and passed to a function that stays a call.
// launch: grid=2,2,1 block=8,2,2 shared=0
// compare: exact
__device__ __noinline__ unsigned pack(const uint3& v) { return v.x | v.y << 8 | v.z << 16; }
__device__ __noinline__ unsigned own() { uint3 copy = threadIdx; return pack(threadIdx) * 3 + copy.y; }
__device__ unsigned larger(const unsigned& a, const unsigned& b) { return a > b ? a : b; }
__device__ unsigned which(uint3) { return 1; }
__device__ unsigned which(dim3) { return 2; }
template <class V> __device__ V doubled(const V& v) { V r = v; r.x *= 2; return r; }
__device__ uint3 operator+(uint3 a, uint3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    const auto& [x, y, z] = threadIdx;
    unsigned t = (blockIdx.y * 2 + blockIdx.x) * 32 + (z * blockDim.y + y) * blockDim.x + x;
    const uint3& chosen = in[t] & 1 ? threadIdx : blockIdx;
    dim3 shape = threadIdx;
    auto later = [=] { return pack(gridDim) + threadIdx.z; };
    out[t] = pack(chosen);
    out[128 + t] = own() + later();
    out[256 + t] = larger(threadIdx.x, blockDim.y) + 100 * larger(in[t] & 3, blockIdx.y);
    out[384 + t] = which(threadIdx) + 10 * which(blockDim) + 100 * sizeof(blockIdx) + 10000 * sizeof(threadIdx.x);
    out[512 + t] = pack(doubled(blockDim)) + pack(doubled(shape));
    out[640 + t] = pack(threadIdx + blockIdx + blockDim);
    uint3 copy = threadIdx;
    out[768 + t] = (&copy.x)[in[t] % 3];
}
