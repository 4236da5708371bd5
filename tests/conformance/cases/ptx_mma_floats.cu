// Each shape of `mma` on floats. The operands are small integers, so every sum is exact.
// launch: grid=1,1,1 block=32,2,1 shared=0
// compare: exact
#include <cuda_fp16.h>
#include "ptx_mma.h"

__device__ float small(unsigned bits) { return int(bits % 8) * 2 - 7; }
__device__ unsigned halves(unsigned bits) {
    return __half_as_ushort(__float2half(small(bits))) | unsigned(__half_as_ushort(__float2half(small(bits >> 8)))) << 16;
}
__device__ unsigned bfloats(unsigned bits) { return __float_as_uint(small(bits)) >> 16 | __float_as_uint(small(bits >> 8)); }
// The bits that a tf32 lacks are set at random.
__device__ unsigned tf32(unsigned bits) { return __float_as_uint(small(bits)) | bits >> 19; }
// Sizes from 1 to 7 in both formats.
__device__ unsigned e4m3(unsigned bits) { return bits & 0x8f8f8f8f | 0x40404040; }
__device__ unsigned e5m2(unsigned bits) { return bits & 0x87878787 | 0x40404040; }

#define CASE(Factor, left, right, Sum, start, statement)                         \
    {                                                                            \
        Factor a[4], b[2];                                                       \
        Sum c[4];                                                                \
        for (int i = 0; i < 4; i++) a[i] = left(in[i]), c[i] = start(in[6 + i]); \
        b[0] = right(in[4]), b[1] = right(in[5]);                                \
        statement;                                                               \
        *out++ = digest(c), in += 3;                                             \
    }
#define FLOATS(left, right, form, from_a, from_b) CASE(unsigned, left, right, float, small, MMA(form, 4, from_a, from_b, "f", "r"))
#define HALVES(form, sums, from_a, from_b) CASE(unsigned, halves, halves, unsigned, halves, MMA(form, sums, from_a, from_b, "r", "r"))
#define QUADS(layouts)                                                                                             \
    asm volatile("mma.sync.aligned.m8n8k4." layouts ".f32.f16.f16.f32 {%0, %1, %2, %3, %4, %5, %6, %7}, {%8, %9}, " \
                 "{%10, %11}, {%0, %1, %2, %3, %4, %5, %6, %7};"                                                   \
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]), "+f"(d[4]), "+f"(d[5]), "+f"(d[6]), "+f"(d[7])  \
                 : "r"(halves(in[0])), "r"(halves(in[1])), "r"(halves(in[2])), "r"(halves(in[3])))

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.y * 32 + threadIdx.x;
    in += 53 * t, out += 16 * t;
    FLOATS(halves, halves, "m16n8k8.row.col.f32.f16.f16.f32", 2, 1)
    FLOATS(halves, halves, "m16n8k16.row.col.f32.f16.f16.f32", 4, 2)
    HALVES("m16n8k8.row.col.f16.f16.f16.f16", 2, 2, 1)
    HALVES("m16n8k16.row.col.f16.f16.f16.f16", 2, 4, 2)
    FLOATS(bfloats, bfloats, "m16n8k8.row.col.f32.bf16.bf16.f32", 2, 1)
    FLOATS(bfloats, bfloats, "m16n8k16.row.col.f32.bf16.bf16.f32", 4, 2)
    FLOATS(tf32, tf32, "m16n8k4.row.col.f32.tf32.tf32.f32", 2, 1)
    FLOATS(tf32, tf32, "m16n8k8.row.col.f32.tf32.tf32.f32", 4, 2)
    FLOATS(e4m3, e5m2, "m16n8k32.row.col.f32.e4m3.e5m2.f32", 4, 2)
    CASE(double, small, small, double, small, MMA("m8n8k4.row.col.f64.f64.f64.f64", 2, 1, 1, "d", "d"))
    CASE(double, small, small, double, small, MMA("m16n8k8.row.col.f64.f64.f64.f64", 4, 4, 2, "d", "d"))
    HALVES("m8n8k4.row.row.f16.f16.f16.f16", 4, 2, 2)
    HALVES("m8n8k4.col.col.f16.f16.f16.f16", 4, 2, 2)
    float d[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    QUADS("row.col");
    *out++ = digest(d);
    QUADS("col.row");
    *out++ = digest(d);
}
