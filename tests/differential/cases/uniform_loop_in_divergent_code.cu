// PoCL's optimiser gets this wrong, but not without the barrier or without the innermost loop.
#include "support.h"

extern "C" __global__ void entry0(const unsigned* in, unsigned* out, int n, int which) {
    const int t = threadIdx.x, lane = t % 32, warp = t / 32, block = blockIdx.y * gridDim.x + blockIdx.x;
    const int gid = block * 64 + t;
    unsigned h = in[gid & 255], words[4] = {h, 1, in[block + 7], 3}, pair[2] = {h, 2};
    __shared__ unsigned board[64], cell;
    board[t] = h;
    if (t == 0) cell = n;
    __syncthreads();
    for (int outer = lane; outer < 32 * (warp & 3) + 32; outer += 32) {
        for (int inner = 0, end = (warp & 3) + 1; inner < end; ++inner) {
            if (block != 0) {
                for (int i = 0; i < 3; ++i) words[i + 1] += words[i] ^ h;
                h += descend(pair, in[n + t] & 3);
            }
        }
    }
    out[gid] = h;
}
LAUNCH(entry0, 0, 86, ({1, 2, 1}), ({64, 1, 1}))
