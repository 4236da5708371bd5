// grid.sync() in nested loops whose length the data decides, with swapped buffers and a block reduction.
// launch: grid=4,1,1 block=64,1,1 shared=0
// compare: exact
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__device__ unsigned spare[256], sums[4];

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    cg::grid_group grid = cg::this_grid();
    unsigned t = grid.thread_rank(), rounds = 0, history = 0;
    __shared__ unsigned ofWarp[2];
    unsigned *from = out, *to = spare;
    from[t] = in[t] & 0xffff;
    for (unsigned total = ~0u; total > 256; rounds++) {
        for (unsigned step = 0; step < rounds % 3; step++) {
            grid.sync();
            to[t] = (from[(t + 67) % 256] + from[(t + 255) % 256]) / 5;
            unsigned* was = from;
            from = to, to = was;
        }
        unsigned sum = from[t];
        for (unsigned by = 16; by; by /= 2) sum += __shfl_xor_sync(~0u, sum, by);
        if (threadIdx.x % 32 == 0) ofWarp[threadIdx.x / 32] = sum;
        grid.sync();
        if (threadIdx.x == 0) sums[blockIdx.x] = ofWarp[0] + ofWarp[1];
        grid.sync();
        total = sums[0] + sums[1] + sums[2] + sums[3];
        history = history * 31 + total + from[t];
    }
    out[256 + t] = history;
    out[512 + t] = rounds;
}
