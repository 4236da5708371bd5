// ldmatrix, stmatrix and movmatrix. Each waits for its warp, so none needs a __syncwarp beside it.
// launch: grid=1,1,1 block=64,1,1 shared=1024
// compare: exact
#include "ptx_mma.h"

#define LOAD(form, count, place)                                                       \
    asm volatile("ldmatrix.sync.aligned.m8n8.x" #count form ".b16 " LIST##count(0, 1, 2, 3) ", [%4];" \
                 : "+r"(r[0]), "+r"(r[1]), "+r"(r[2]), "+r"(r[3]) : place : "memory"); \
    *out++ = digest(r)
#define STORE(form, count, place)                                                      \
    asm volatile("stmatrix.sync.aligned.m8n8.x" #count form ".b16 [%4], " LIST##count(0, 1, 2, 3) ";" \
                 : : "r"(r[0]), "r"(r[1]), "r"(r[2]), "r"(r[3]), place : "memory");    \
    *out++ = rows[lane].x ^ rows[lane].y * 3 ^ rows[lane].z * 5 ^ rows[lane].w * 7

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    extern __shared__ uint4 warps[];
    unsigned lane = threadIdx.x % 32, r[4] = {};
    uint4* rows = warps + threadIdx.x / 32 * 32;
    out += 16 * threadIdx.x;
    rows[lane] = ((const uint4*)in)[threadIdx.x];
    uint4* row = rows + (lane * 5 + 3) % 32;
    unsigned address = __cvta_generic_to_shared(row);
    LOAD(".shared", 4, "r"(address));
    LOAD(".trans.shared::cta", 4, "r"(address ^ 16));
    LOAD("", 2, "l"(row));
    LOAD(".trans", 2, "l"(row));
    // The lanes that have no row may give any address.
    LOAD(".shared", 1, "r"(lane < 8 ? address : address + 4096));
    LOAD(".trans.shared", 1, "r"(address));
    STORE(".shared", 4, "r"(address));
    STORE(".trans.shared", 4, "r"(address ^ 32));
    STORE("", 2, "l"(row));
    STORE(".trans.shared", 1, "r"(address));
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(*out++) : "r"(in[512 + threadIdx.x]));
    if (threadIdx.x >= 32) {
        LOAD(".shared", 4, "r"(address));
        rows[lane].x = lane;
        LOAD(".shared", 2, "r"(address));
    }
}
