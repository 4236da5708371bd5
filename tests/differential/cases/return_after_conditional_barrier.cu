// After a barrier that a block may skip, PoCL sends every thread down the first thread's branches.
#include "support.h"

extern "C" __global__ void entry0(const unsigned* in, unsigned* out, int n, int which) {
    __shared__ unsigned board[64];
    const int t = threadIdx.x;
    if (which != 0) return;
    unsigned h = board[t] = in[t];
    __syncthreads();
    if (board[63 - t] & 1 && in[h & 255] & 1) { out[t] = h; return; }
    if (h & 2) { out[t] = h; return; }
    for (int i = 0; i < t % 3; ++i) h += in[h & 255];
    out[t] = h;
    out[64 + t] += n;
}
LAUNCH(entry0, 0, 5, ({1, 1, 1}), ({64, 1, 1}))
