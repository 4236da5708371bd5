// Each shape of `mma` on integers and bits, with mixed signs and saturation.
// launch: grid=1,1,1 block=64,1,1 shared=0
// compare: exact
#include "ptx_mma.h"

__device__ unsigned any(unsigned bits) { return bits; }
__device__ unsigned extreme(unsigned bits) { return 0x80000000u + (short)bits / 2; }

#define CASE(start, form, sums, from_a, from_b)                                                  \
    {                                                                                            \
        unsigned a[4] = {in[0], in[1], in[2], in[3]}, b[2] = {in[4], in[5]};                     \
        unsigned c[4] = {start(in[6]), start(in[7]), start(in[8]), start(in[9])};                \
        MMA(form, sums, from_a, from_b, "r", "r");                                               \
        *out++ = digest(c), in += 3;                                                             \
    }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    in += 53 * threadIdx.x, out += 16 * threadIdx.x;
    CASE(any, "m8n8k16.row.col.s32.s8.s8.s32", 2, 1, 1)
    CASE(any, "m16n8k16.row.col.s32.u8.s8.s32", 4, 2, 1)
    CASE(extreme, "m16n8k32.row.col.s32.s8.s8.s32", 4, 4, 2)
    CASE(any, "m16n8k32.row.col.s32.u8.u8.s32", 4, 4, 2)
    CASE(extreme, "m16n8k16.row.col.satfinite.s32.s8.u8.s32", 4, 2, 1)
    CASE(extreme, "m16n8k32.row.col.s32.s8.s8.s32.satfinite", 4, 4, 2)
    CASE(any, "m8n8k32.row.col.s32.s4.u4.s32", 2, 1, 1)
    CASE(any, "m16n8k32.row.col.s32.u4.u4.s32", 4, 2, 1)
    CASE(any, "m16n8k64.row.col.s32.s4.s4.s32", 4, 4, 2)
    CASE(any, "m8n8k128.row.col.s32.b1.b1.s32.xor.popc", 2, 1, 1)
    CASE(any, "m16n8k256.row.col.s32.b1.b1.s32.and.popc", 4, 4, 2)
    // The warps go round a different number of times.
    unsigned a[4] = {in[0], in[1], in[2], in[3]}, b[2] = {in[4], in[5]}, c[4] = {};
    for (unsigned round = 0; round < 2 + threadIdx.x / 32; round++) {
        MMA("m16n8k32.row.col.s32.s8.s8.s32", 4, 4, 2, "r", "r");
        a[0] += c[1], b[1] ^= c[2];
    }
    *out = digest(c);
}
