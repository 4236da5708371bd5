// A loop with barriers whose back edge leaves from an inner loop, on which PoCL aborts.
#include "support.h"

extern "C" __global__ void entry0(const unsigned* in, unsigned* out, int n, int which) {
    unsigned h = in[threadIdx.x];
    int round = 0;
top:
    h += __shfl_xor_sync(0xffffffff, h, h & 31);
middle:
    h = h * 3 + 1;
    if (++round < 3) {
        if (blockIdx.x != 1) goto top;
        goto middle;
    }
    out[32 * blockIdx.x + threadIdx.x] = h;
}
LAUNCH(entry0, 0, 0, ({2, 1, 1}), ({32, 1, 1}))
