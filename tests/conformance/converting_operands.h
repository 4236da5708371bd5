// Inline PTX in a header, whose operands a template or a macro leaves to the caller.
#pragma once

template <class A, class B> __device__ unsigned difference(const A& a, B b) {
    unsigned r;
    asm("sub.u32 %0, %1, %2;" : "=r"(r) : "r"(a), "r" (b));
    return r;
}

#define SHIFT(result, x, by) asm("shl.b32 %0, %1, %2;" : "=r"(result) : "r"(x), "n"(by))
