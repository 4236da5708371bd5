// Each marked kernel runs only on NVIDIA, and is said to at its line with those words for the cause.
// The file's other kernel runs anywhere.
__global__ void anywhere(unsigned* o) { asm("{ unused: add.u32 %0, %0, 1; }" : "+r"(*o)); }

#define KERNEL(...) extern "C" __global__ void NAMED(__LINE__)(unsigned* o, float* f, double* d, short* h) { __VA_ARGS__; }
#define NAMED(line) JOINED(line)
#define JOINED(line) line_##line
#define WORDS(text) asm volatile(text : "+r"(o[0]) : "r"(o[1]), "l"(o))
#define FLOATS(text) asm volatile(text : "+f"(*f), "+d"(*d), "+h"(*h))

KERNEL(*o = clock())  // nvidia: the GPU's clock
KERNEL(*o = clock64())  // nvidia: the GPU's clock
KERNEL(WORDS("mov.u32 %0, %%clock_hi;"))  // nvidia: the GPU's clock
KERNEL(WORDS("mov.u32 %0, %%smid;"))  // nvidia: the special register `%smid`
KERNEL(WORDS("mov.u32 %0, %%envreg3;"))  // nvidia: the special register `%envreg3`
KERNEL(WORDS("mov.u32 %0, %%clusterid.x;"))  // nvidia: the special register `%clusterid.x`

KERNEL(WORDS("fns.b32 %0, %0, %1, 1;"))  // nvidia: the instruction `fns`

KERNEL(FLOATS("add.rp.f32 %0, %0, %0;"))  // nvidia: `add` with the modifier `.rp`
KERNEL(FLOATS("cvt.rz.f16.f32 %2, %0;"))  // nvidia: `cvt` with the modifier `.rz`
KERNEL(FLOATS("fma.rn.relu.f16 %2, %2, %2, %2;"))  // nvidia: `fma` with the modifier `.relu`
KERNEL(FLOATS("neg.f16 %2, %2;"))  // nvidia: `neg` with the type `.f16`
KERNEL(FLOATS("rsqrt.approx.f64 %1, %1;"))  // nvidia: `rsqrt` with the type `.f64`
KERNEL(FLOATS("cvt.rn.satfinite.e4m3x2.f32 %2, %0, %0;"))  // nvidia: `cvt` from `.f32` to `.e4m3x2`
KERNEL(FLOATS("{ .reg .pred p; setp.lt.f16 p, %2, %2; }"))  // nvidia: `setp` with the type `.f16`
KERNEL(WORDS("add.s16x2 %0, %0, %1;"))  // nvidia: `add` with the type `.s16x2`
KERNEL(WORDS("atom.global.add.noftz.f16x2 %0, [%2], %1;"))  // nvidia: `atom` with the type `.f16x2`
KERNEL(WORDS("vadd.s32.s32.s32 %0, %0, %1;"))  // nvidia: the form `vadd.s32.s32.s32`
KERNEL(WORDS("{ .reg .b128 wide; }"))  // nvidia: a declaration with the type `.b128`
KERNEL(WORDS("{ .shared .b32 cell; }"))  // nvidia: the directive `.shared`

KERNEL(asm(".reg .pred p;"); WORDS("setp.eq.u32 p, %0, %1;"))  // nvidia: `p` is declared outside this `asm`
KERNEL(asm(".reg .pred q;"); WORDS("@!q mov.u32 %0, %1;"))  // nvidia: `q` is declared outside this `asm`
KERNEL(asm(".reg .u32 %kept;"); WORDS("add.u32 %0, %%kept, %1;"))  // nvidia: `%kept` is declared outside this `asm`
KERNEL(asm(".reg .u64 at;"); WORDS("ld.u32 %0, [at + 4];"))  // nvidia: `at` is declared outside this `asm`
KERNEL(asm volatile("again:"); WORDS("bra again;"))  // nvidia: the label `again` is outside this `asm`
KERNEL(WORDS("{ .reg .pred p; $top: sub.u32 %0, %0, 1; setp.ne.u32 p, %0, 0; @p bra $top; }"))  // nvidia: branches

KERNEL(WORDS("bar.sync 1;"))  // nvidia: only number 0 for the whole block
KERNEL(WORDS("bar.sync 0, 64;"))  // nvidia: only number 0 for the whole block
KERNEL(WORDS("shfl.up.b32 %0, %0, 1, 0;"))  // nvidia: `shfl` without `.sync`
KERNEL(WORDS("{ .reg .pred p; setp.eq.u32 p, %0, 0; @p add.cc.u32 %0, %0, %1; }"))  // nvidia: the carry flag
