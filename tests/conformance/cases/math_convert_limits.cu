// Casts and intrinsics from each float type to each integer type, of NaNs and of values out of range.
// launch: grid=1,1,1 block=24,1,1 shared=0
// compare: exact
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "../special_floats.h"

__device__ unsigned fold(unsigned long long x) { return (x >> 32) + 3 * x; }

template <class Real> __device__ void cast(unsigned* o, Real x) {
    o[0] = (signed char)x, o[1] = (unsigned char)x, o[2] = (short)x, o[3] = (unsigned short)x;
    o[4] = (int)x, o[5] = (unsigned)x, o[6] = fold((long long)x), o[7] = fold((unsigned long long)x);
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x, *o = out + t * 42;
    const double d = converted_f64(t);
    const float f = converted_f32(t);
    const __half h = __ushort_as_half(converted_f16(t));
    const __nv_bfloat16 b = __ushort_as_bfloat16(converted_bf16(t));
    cast(o, d), cast(o + 8, f), cast(o + 16, h), cast(o + 24, b);
    o[32] = __double2int_rn(d), o[33] = __double2uint_ru(d);
    o[34] = fold(__double2ll_rd(d)), o[35] = fold(__float2ull_rn(f));
    o[36] = __half2short_rn(h), o[37] = fold(__half2ll_ru(h));
    o[38] = __bfloat162ushort_rd(b), o[39] = fold(__bfloat162ull_rn(b));
    o[40] = fold(llrintf(f)), o[41] = fold(lround(d));
}
