// Some threads exit before grid.sync() or between two, and the rest loop on a volatile word.
// launch: grid=3,1,1 block=96,1,1 shared=0
// compare: exact
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    cg::grid_group grid = cg::this_grid();
    unsigned t = grid.thread_rank(), sum = in[t];
    __shared__ unsigned left[96];
    volatile unsigned* steps = out + 1000;
    left[threadIdx.x] = sum;
    if (threadIdx.x >= 80) return;
    for (unsigned round = 0; *steps < 9; round++) {
        out[t] = sum;
        grid.sync();
        sum = sum * 7 + out[(t + 96) % 288] + left[95 - threadIdx.x % 16];
        if (t == 0) *steps = *steps + 2;
        if (round == 2 && threadIdx.x >= 32 && threadIdx.x < 64) return;
        grid.sync();
    }
    out[300 + t] = sum;
}
