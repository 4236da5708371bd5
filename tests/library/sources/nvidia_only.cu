// Each marked kernel runs only on NVIDIA, and is said to at its line with those words for the cause.
// The file's other kernel runs anywhere.
__global__ void anywhere(unsigned* o) { asm("{ unused: add.u32 %0, %0, 1; }" : "+r"(*o)); }

#define KERNEL(...) extern "C" __global__ void NAMED(__LINE__)(unsigned* o, float* f, double* d, short* h) { __VA_ARGS__; }
#define NAMED(line) JOINED(line)
#define JOINED(line) line_##line
#define WORDS(text) asm volatile(text : "+r"(o[0]) : "r"(o[1]), "l"(o))
#define FLOATS(text) asm volatile(text : "+f"(*f), "+d"(*d), "+h"(*h))

KERNEL(WORDS("mov.u32 %0, %%smid;"))  // nvidia: the special register `%smid`
KERNEL(WORDS("mov.u32 %0, %%envreg3;"))  // nvidia: the special register `%envreg3`
KERNEL(WORDS("mov.u32 %0, %%clusterid.x;"))  // nvidia: the special register `%clusterid.x`

KERNEL(WORDS("fns.b32 %0, %0, %1, 1;"))  // nvidia: the instruction `fns`

KERNEL(WORDS("mma.sp.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0, %0}, {%1, %1}, {%1, %1}, {%0, %0}, %1, 0;"))  // nvidia: `mma` with the modifier `.sp`
KERNEL(WORDS("wgmma.fence.sync.aligned;"))  // nvidia: the instruction `wgmma`
KERNEL(WORDS("ld.shared::cluster.u32 %0, [%2];"))  // nvidia: `ld` with the modifier `.shared::cluster`
KERNEL(FLOATS("cvt.rn.satfinite.e2m3x2.f32 %2, %0, %0;"))  // nvidia: `cvt` from `.f32` to `.e2m3x2`
KERNEL(WORDS("vadd.s32.s32.s32 %0, %0, %1;"))  // nvidia: the form `vadd.s32.s32.s32`
KERNEL(WORDS("{ .reg .b128 wide; }"))  // nvidia: a declaration with the type `.b128`
KERNEL(WORDS("{ .shared .b32 cell; }"))  // nvidia: the directive `.shared`

KERNEL(WORDS("add.u32 %0, %%unknown, %1;"))  // nvidia: `%unknown` is declared outside this `asm`
KERNEL(asm(".reg .v2 .u32 pair;"); WORDS("mov.u32 %0, pair.x;"))  // nvidia: a declaration with the modifier `.v2`
KERNEL(asm volatile("again:"); WORDS("bra again;"))  // nvidia: the label `again` is outside this `asm`

KERNEL(WORDS("shfl.up.b32 %0, %0, 1, 0;"))  // nvidia: `shfl` without `.sync`
