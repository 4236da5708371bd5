// __nv_bfloat16 and __nv_bfloat162.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "../table.h"

__device__ __nv_bfloat162 pair(unsigned bits) { return __nv_bfloat162_raw{(unsigned short)bits, (unsigned short)(bits >> 16)}; }

#define VALUES                                                                             \
    [[maybe_unused]] __nv_bfloat162 p = pair(in.bfloat[0]), q = pair(in.bfloat[1]), r = pair(in.bfloat[2]); \
    [[maybe_unused]] __nv_bfloat16 a = p.x, b = q.x, c = r.x;

TABLE(from_numbers) {
    EXACT(__float2bfloat16(x));
    EXACT(__float2bfloat16_rn(x));
    EXACT(__float2bfloat16_rz(x));
    EXACT(__float2bfloat16_ru(x));
    EXACT(__float2bfloat16_rd(x));
    EXACT(__double2bfloat16(dx));
    EXACT(__double2bfloat16(x * (1 + 0x1p-40)));
    EXACT(__int2bfloat16_rn(i));
    EXACT(__int2bfloat16_rz(i));
    EXACT(__int2bfloat16_ru(i));
    EXACT(__int2bfloat16_rd(i));
    EXACT(__uint2bfloat16_rn(u));
    EXACT(__uint2bfloat16_rz(u));
    EXACT(__uint2bfloat16_ru(u));
    EXACT(__uint2bfloat16_rd(u));
    EXACT(__short2bfloat16_rn(short(i)));
    EXACT(__short2bfloat16_rz(short(i)));
    EXACT(__short2bfloat16_ru(short(i)));
    EXACT(__short2bfloat16_rd(short(i)));
    EXACT(__ushort2bfloat16_rn((unsigned short)u));
    EXACT(__ushort2bfloat16_rz((unsigned short)u));
    EXACT(__ushort2bfloat16_ru((unsigned short)u));
    EXACT(__ushort2bfloat16_rd((unsigned short)u));
    EXACT(__ll2bfloat16_rn(li));
    EXACT(__ll2bfloat16_rz(li));
    EXACT(__ll2bfloat16_ru(li));
    EXACT(__ll2bfloat16_rd(li));
    EXACT(__ull2bfloat16_rn(lu));
    EXACT(__ull2bfloat16_rz(lu));
    EXACT(__ull2bfloat16_ru(lu));
    EXACT(__ull2bfloat16_rd(lu));
    EXACT(__short_as_bfloat16(i));
    EXACT(__ushort_as_bfloat16(u));
    EXACT(CUDART_INF_BF16);
    EXACT(CUDART_NAN_BF16);
    EXACT(CUDART_MIN_DENORM_BF16);
    EXACT(CUDART_MAX_NORMAL_BF16);
    EXACT(CUDART_NEG_ZERO_BF16);
    EXACT(CUDART_ZERO_BF16);
    EXACT(CUDART_ONE_BF16);
}

TABLE(to_numbers) {
    VALUES
    EXACT(__bfloat162float(a));
    EXACT(__bfloat162int_rn(a));
    EXACT(__bfloat162int_rz(a));
    EXACT(__bfloat162int_ru(a));
    EXACT(__bfloat162int_rd(a));
    EXACT(__bfloat162uint_rn(a));
    EXACT(__bfloat162uint_rz(a));
    EXACT(__bfloat162uint_ru(a));
    EXACT(__bfloat162uint_rd(a));
    EXACT(__bfloat162short_rn(a));
    EXACT(__bfloat162short_rz(a));
    EXACT(__bfloat162short_ru(a));
    EXACT(__bfloat162short_rd(a));
    EXACT(__bfloat162ushort_rn(a));
    EXACT(__bfloat162ushort_rz(a));
    EXACT(__bfloat162ushort_ru(a));
    EXACT(__bfloat162ushort_rd(a));
    EXACT(__bfloat162ll_rn(a));
    EXACT(__bfloat162ll_rz(a));
    EXACT(__bfloat162ll_ru(a));
    EXACT(__bfloat162ll_rd(a));
    EXACT(__bfloat162ull_rn(a));
    EXACT(__bfloat162ull_rz(a));
    EXACT(__bfloat162ull_ru(a));
    EXACT(__bfloat162ull_rd(a));
    EXACT(__bfloat162char_rz(a));
    EXACT(__bfloat162uchar_rz(a));
    EXACT(__bfloat16_as_short(a));
    EXACT(__bfloat16_as_ushort(a));
}

TABLE(casts) {
    VALUES
    EXACT(__nv_bfloat16(x));
    EXACT(__nv_bfloat16(dx));
    EXACT(__nv_bfloat16(short(i)));
    EXACT(__nv_bfloat16((unsigned short)u));
    EXACT(__nv_bfloat16(i));
    EXACT(__nv_bfloat16(u));
    EXACT(__nv_bfloat16(long(li)));
    EXACT(__nv_bfloat16((unsigned long)lu));
    EXACT(__nv_bfloat16(li));
    EXACT(__nv_bfloat16(lu));
    EXACT(__nv_bfloat16(__half(x)));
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
    EXACT(__nv_bfloat16_raw(a).x);
    EXACT(__nv_bfloat162_raw(p).y);
}

TABLE(pairs) {
    VALUES
    EXACT(__floats2bfloat162_rn(x, y));
    EXACT(__float2bfloat162_rn(x));
    EXACT(__float22bfloat162_rn(make_float2(y, z)));
    EXACT(__bfloat1622float2(p));
    EXACT(__low2float(p));
    EXACT(__high2float(p));
    EXACT(make_bfloat162(a, b));
    EXACT(__halves2bfloat162(b, c));
    EXACT(__bfloat162bfloat162(a));
    EXACT(__low2bfloat16(p));
    EXACT(__low2bfloat162(p));
    EXACT(__high2bfloat16(p));
    EXACT(__high2bfloat162(p));
    EXACT(__lows2bfloat162(p, q));
    EXACT(__highs2bfloat162(p, q));
    EXACT(__lowhigh2highlow(p));
}

#include "../short_floats.h"
