#include <assert.h>
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

// Each round moves every value one block along, through a pointer into shared memory.
extern "C" __global__ void rotate(unsigned* values, unsigned rounds, unsigned failing) {
    cg::grid_group grid = cg::this_grid();
    __shared__ unsigned held[64];
    unsigned t = grid.thread_rank();
    unsigned* volatile mine = held + 63 - threadIdx.x;
    for (unsigned round = 0; round != rounds; round++) {
        *mine = values[(t + 64) % grid.size()] + round;
        grid.sync();
        values[t] = *mine;
        assert(t != 70 || round != failing);
        cg::thread_group(grid).sync();
    }
}

// Groups of 64 threads meet, but the second asks for more than there are.
extern "C" __global__ void stranded() {
    asm volatile("bar.sync %0, %1;" ::"r"(1 + threadIdx.x / 64), "r"(threadIdx.x < 64 ? 64 : 96));  // waits
    asm volatile("bar.arrive 3, 128;");
}
