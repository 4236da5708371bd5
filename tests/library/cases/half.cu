// __half and __half2.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "../table.h"

__device__ __half2 pair(unsigned bits) { return __half2_raw{(unsigned short)bits, (unsigned short)(bits >> 16)}; }

#define VALUES                                                                             \
    [[maybe_unused]] __half2 p = pair(in.half[0]), q = pair(in.half[1]), r = pair(in.half[2]); \
    [[maybe_unused]] __half a = p.x, b = q.x, c = r.x;

TABLE(from_numbers) {
    EXACT(__float2half(x));
    EXACT(__float2half_rn(x));
    EXACT(__float2half_rz(x));
    EXACT(__float2half_ru(x));
    EXACT(__float2half_rd(x));
    EXACT(__double2half(dx));
    EXACT(__double2half(x * (1 + 0x1p-40)));
    EXACT(__int2half_rn(i));
    EXACT(__int2half_rz(i));
    EXACT(__int2half_ru(i));
    EXACT(__int2half_rd(i));
    EXACT(__uint2half_rn(u));
    EXACT(__uint2half_rz(u));
    EXACT(__uint2half_ru(u));
    EXACT(__uint2half_rd(u));
    EXACT(__short2half_rn(short(i)));
    EXACT(__short2half_rz(short(i)));
    EXACT(__short2half_ru(short(i)));
    EXACT(__short2half_rd(short(i)));
    EXACT(__ushort2half_rn((unsigned short)u));
    EXACT(__ushort2half_rz((unsigned short)u));
    EXACT(__ushort2half_ru((unsigned short)u));
    EXACT(__ushort2half_rd((unsigned short)u));
    EXACT(__ll2half_rn(li));
    EXACT(__ll2half_rz(li));
    EXACT(__ll2half_ru(li));
    EXACT(__ll2half_rd(li));
    EXACT(__ull2half_rn(lu));
    EXACT(__ull2half_rz(lu));
    EXACT(__ull2half_ru(lu));
    EXACT(__ull2half_rd(lu));
    EXACT(__short_as_half(i));
    EXACT(__ushort_as_half(u));
    EXACT(CUDART_INF_FP16);
    EXACT(CUDART_NAN_FP16);
    EXACT(CUDART_MIN_DENORM_FP16);
    EXACT(CUDART_MAX_NORMAL_FP16);
    EXACT(CUDART_NEG_ZERO_FP16);
    EXACT(CUDART_ZERO_FP16);
    EXACT(CUDART_ONE_FP16);
}

TABLE(to_numbers) {
    VALUES
    EXACT(__half2float(a));
    EXACT(__half2int_rn(a));
    EXACT(__half2int_rz(a));
    EXACT(__half2int_ru(a));
    EXACT(__half2int_rd(a));
    EXACT(__half2uint_rn(a));
    EXACT(__half2uint_rz(a));
    EXACT(__half2uint_ru(a));
    EXACT(__half2uint_rd(a));
    EXACT(__half2short_rn(a));
    EXACT(__half2short_rz(a));
    EXACT(__half2short_ru(a));
    EXACT(__half2short_rd(a));
    EXACT(__half2ushort_rn(a));
    EXACT(__half2ushort_rz(a));
    EXACT(__half2ushort_ru(a));
    EXACT(__half2ushort_rd(a));
    EXACT(__half2ll_rn(a));
    EXACT(__half2ll_rz(a));
    EXACT(__half2ll_ru(a));
    EXACT(__half2ll_rd(a));
    EXACT(__half2ull_rn(a));
    EXACT(__half2ull_rz(a));
    EXACT(__half2ull_ru(a));
    EXACT(__half2ull_rd(a));
    EXACT(__half2char_rz(a));
    EXACT(__half2uchar_rz(a));
    EXACT(__half_as_short(a));
    EXACT(__half_as_ushort(a));
}

TABLE(casts) {
    VALUES
    EXACT(__half(x));
    EXACT(__half(dx));
    EXACT(__half(short(i)));
    EXACT(__half((unsigned short)u));
    EXACT(__half(i));
    EXACT(__half(u));
    EXACT(__half(long(li)));
    EXACT(__half((unsigned long)lu));
    EXACT(__half(li));
    EXACT(__half(lu));
    EXACT(__half(__nv_bfloat16(x)));
    EXACT((float)a);
    EXACT((bool)a);
    EXACT((char)a);
    EXACT((signed char)a);
    EXACT((unsigned char)a);
    EXACT((short)a);
    EXACT((unsigned short)a);
    EXACT((int)a);
    EXACT((unsigned)a);
    EXACT((long)a);
    EXACT((unsigned long)a);
    EXACT((long long)a);
    EXACT((unsigned long long)a);
    EXACT(b = y);
    EXACT(b = dy);
    EXACT(b = j);
    EXACT(b = lv);
    EXACT(__half_raw(a).x);
    EXACT(__half2_raw(p).y);
}

TABLE(pairs) {
    VALUES
    EXACT(__floats2half2_rn(x, y));
    EXACT(__float2half2_rn(x));
    EXACT(__float22half2_rn(make_float2(y, z)));
    EXACT(__half22float2(p));
    EXACT(__low2float(p));
    EXACT(__high2float(p));
    EXACT(make_half2(a, b));
    EXACT(__halves2half2(b, c));
    EXACT(__half2half2(a));
    EXACT(__low2half(p));
    EXACT(__low2half2(p));
    EXACT(__high2half(p));
    EXACT(__high2half2(p));
    EXACT(__lows2half2(p, q));
    EXACT(__highs2half2(p, q));
    EXACT(__lowhigh2highlow(p));
}

#include "../short_floats.h"
