// A thread reads its neighbour's word twice through a `__restrict__` pointer, and the neighbour
// changes it in between.
#include "support.h"

HELPER unsigned smooth(unsigned* __restrict__ words, int t) {
    const unsigned before = words[t + 1];
    __syncthreads();
    words[t] = before * 3;
    __syncthreads();
    return before + words[t + 1];
}

extern "C" __global__ void entry0(const unsigned* in, unsigned* __restrict__ out, int n, int which) {
    __shared__ unsigned board[65];
    const int t = threadIdx.x;
    out[t] = board[t] = in[t];
    if (t == 0) board[64] = n;
    __syncthreads();
    out[128 + t] = smooth(board, t);
    out[192 + t] = smooth(out, t);
}
LAUNCH(entry0, 0, 5, ({1, 1, 1}), ({64, 1, 1}))
