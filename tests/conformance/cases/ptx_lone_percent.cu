// Special registers written with one percent sign: in the file, in a header and in a macro.
// launch: grid=1,1,1 block=16,4,1 shared=0
// compare: exact
#include "../lone_percent.h"

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned lane, below, sum;
    asm("mov.u32 %0, %laneid;" : "=r"(lane));
    READ_LANES_BELOW(below);
    asm("{ .reg .u32 x, y; mov.u32 x, %%tid.x;"
        " mov.u32 y, %ntid.x; mad.lo.u32 %0, y, %1, x; }" : "=r"(sum) : "r"(in[lane]));
    unsigned* mine = out + 5 * (threadIdx.y * 16 + threadIdx.x);
    mine[0] = lane;
    mine[1] = below;
    mine[2] = row();
    mine[3] = sum;
    mine[4] = "%laneid"[lane % 8];
}
