// PTX's cvt from each float type to each integer type, of NaNs and of values out of range.
// launch: grid=1,1,1 block=24,1,1 shared=0
// compare: exact
#include "../special_floats.h"

// A narrow result is extended to its register.
#define WORD(form, operand) asm("cvt.rzi" form " %0, %1;" : "=r"(*o++) : operand)
#define LONG(form, operand) asm("cvt.rzi" form " %0, %1;" : "=l"(wide) : operand); *o++ = wide >> 32; *o++ = wide
#define FROM(type, operand)                                                             \
    WORD(".s8" type, operand); WORD(".u8" type, operand); WORD(".s16" type, operand);   \
    WORD(".u16" type, operand); WORD(".s32" type, operand); WORD(".u32" type, operand); \
    LONG(".s64" type, operand); LONG(".u64" type, operand)

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x, *o = out + t * 40;
    unsigned long long wide;
    const double d = converted_f64(t);
    const float f = converted_f32(t);
    const unsigned short h = converted_f16(t), b = converted_bf16(t);
    FROM(".f64", "d"(d));
    FROM(".f32", "f"(f));
    FROM(".f16", "h"(h));
    // A bfloat16 must be in a register of the result's width or less.
    WORD(".s32.bf16", "h"(b));
    WORD(".u32.bf16", "h"(b));
    LONG(".s64.bf16", "h"(b));
    LONG(".u64.bf16", "h"(b));
    short narrow;
    asm("cvt.rzi.s16.bf16 %0, %1;" : "=h"(narrow) : "h"(b));
    *o++ = narrow;
    asm("cvt.rzi.u16.bf16 %0, %1;" : "=h"(narrow) : "h"(b));
    *o++ = narrow;
}
