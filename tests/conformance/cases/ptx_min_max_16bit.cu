// PTX's min and max on half and bfloat16 and their pairs, with each modifier.
// launch: grid=1,1,1 block=8,8,1 shared=0
// compare: exact
#include "../special_floats.h"

#define ONE(modifiers)                                               \
    asm("min" modifiers " %0, %1, %2;" : "=h"(low) : "h"(a), "h"(b));  \
    asm("max" modifiers " %0, %1, %2;" : "=h"(high) : "h"(a), "h"(b)); \
    *o++ = high << 16 | low
#define PAIR(op) asm(op " %0, %1, %2;" : "=r"(*o++) : "r"(a | b << 16), "r"(b | c << 16))

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned i = threadIdx.x, j = threadIdx.y, *o = out + (8 * j + i) * 16;
    unsigned short a = ordered_f16[i], b = ordered_f16[j], c = ordered_f16[i ^ 1], low, high;
    ONE(".f16");
    ONE(".ftz.f16");
    ONE(".NaN.f16");
    ONE(".xorsign.abs.f16");
    ONE(".ftz.NaN.xorsign.abs.f16");
    PAIR("min.f16x2");
    PAIR("max.ftz.NaN.f16x2");
    PAIR("max.xorsign.abs.f16x2");
    a = ordered_bf16[i], b = ordered_bf16[j], c = ordered_bf16[i ^ 1];
    ONE(".bf16");
    ONE(".NaN.bf16");
    ONE(".xorsign.abs.bf16");
    ONE(".NaN.xorsign.abs.bf16");
    PAIR("max.bf16x2");
    PAIR("min.NaN.bf16x2");
    PAIR("min.xorsign.abs.bf16x2");
}
