// Values of every width, local arrays and both kinds of shared memory outlast grid.sync().
// launch: grid=3,2,1 block=16,4,1 shared=258
// compare: exact
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__device__ unsigned board[384];

template <class Group> __device__ unsigned neighbour(const Group& group, unsigned mine, unsigned distance) {
    board[group.thread_rank()] = mine;
    group.sync();
    unsigned theirs = board[(group.thread_rank() + distance) % group.size()];
    cg::sync(group);
    return theirs;
}

extern "C" __global__ void test(const unsigned* __restrict__ in, unsigned* __restrict__ out) {
    cg::grid_group grid = cg::this_grid();
    if (!grid.is_valid()) return;
    unsigned t = grid.thread_rank(), local = cg::this_thread_block().thread_rank();
    __shared__ unsigned short near[64];
    extern __shared__ unsigned far[];

    unsigned word = in[t], own[5];
    for (unsigned i = 0; i < 5; i++) own[(i + word % 5) % 5] = in[t + 400 * i];
    double wide = word * 0.25;
    float narrow = in[t + 1] >> 12;
    signed char small = in[t + 2];
    bool odd = in[t + 3] & 1;
    unsigned long long ofBlock = in[grid.block_rank()] * 0x100000001ull;
    near[local] = word;
    far[local] = ~word;
    // These hold the addresses of shared, local and global memory, and null.
    const unsigned* anywhere[4] = {far + 5, own + 2, in + 7, nullptr};
    const unsigned short* inShared = near + word % 64;
    unsigned* inOwn = own + word % 5;

    out[t] = word * 3;
    grid.sync();
    unsigned seen = out[383 - t];
    grid.barrier_wait(grid.barrier_arrive());
    seen += neighbour(grid, seen, 65);

    const unsigned* chosen = anywhere[seen % 4];
    *inOwn += small;
    out[t] = seen + near[63 - local] + far[local ^ 9] + *inShared + (chosen ? *chosen : 17) + own[seen % 5];
    out[384 + t] = unsigned(wide + seen % 8) + unsigned(narrow) + (odd ? ofBlock >> 40 : ofBlock >> 3);
}
