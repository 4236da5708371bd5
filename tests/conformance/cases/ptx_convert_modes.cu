// PTX's cvt from floats to integers in the other rounding modes, and with .ftz and .sat.
// launch: grid=1,1,1 block=24,1,1 shared=0
// compare: exact
#include "../special_floats.h"

#define WORD(form, operand) asm("cvt" form " %0, %1;" : "=r"(*o++) : operand)
#define SHORT(form, operand) asm("cvt" form " %0, %1;" : "=h"(narrow) : operand); *o++ = narrow
#define LONG(form, operand) asm("cvt" form " %0, %1;" : "=l"(wide) : operand); *o++ = wide >> 32; *o++ = wide
#define IN_MODE(mode)                                                                               \
    SHORT(mode ".s8.f64", "d"(d)); SHORT(mode ".sat.u8.f64", "d"(d)); SHORT(mode ".u16.f64", "d"(d)); \
    LONG(mode ".s16.f64", "d"(d)); WORD(mode ".sat.s16.f32", "f"(f)); WORD(mode ".ftz.s32.f32", "f"(f)); \
    LONG(mode ".u8.f32", "f"(f)); WORD(mode ".u8.f16", "h"(h)); WORD(mode ".sat.s32.f16", "h"(h));    \
    WORD(mode ".s32.bf16", "h"(b))

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x, *o = out + t * 36;
    unsigned short narrow;
    unsigned long long wide;
    const double d = converted_f64(t);
    const float f = converted_f32(t);
    const unsigned short h = converted_f16(t), b = converted_bf16(t);
    IN_MODE(".rni");
    IN_MODE(".rmi");
    IN_MODE(".rpi");
}
