// PTX's min and max with each modifier, on every pair of zeros, denormals, numbers and NaNs.
// launch: grid=1,1,1 block=8,8,1 shared=0
// compare: exact
#include "../special_floats.h"

#define SINGLE(op) asm(op ".f32 %0, %1, %2;" : "=f"(f) : "f"(a), "f"(b)); *o++ = __float_as_uint(f)
#define DOUBLE(op) asm(op ".f64 %0, %1, %2;" : "=d"(d) : "d"(x), "d"(y)); *o++ = __double2hiint(d); *o++ = __double2loint(d)

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned i = threadIdx.x, j = threadIdx.y, *o = out + (8 * j + i) * 16;
    float a = __uint_as_float(ordered_f32[i]), b = __uint_as_float(ordered_f32[j]), f;
    double x = __longlong_as_double(ordered_f64[i]), y = __longlong_as_double(ordered_f64[j]), d;
    SINGLE("min");
    SINGLE("max");
    SINGLE("min.ftz");
    SINGLE("max.ftz");
    SINGLE("min.NaN");
    SINGLE("max.NaN");
    SINGLE("min.ftz.NaN");
    SINGLE("min.xorsign.abs");
    SINGLE("max.xorsign.abs");
    SINGLE("max.ftz.xorsign.abs");
    SINGLE("min.NaN.xorsign.abs");
    SINGLE("max.ftz.NaN.xorsign.abs");
    DOUBLE("min");
    DOUBLE("max");
}
