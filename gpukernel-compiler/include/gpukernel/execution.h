// Assertions, traps, sleeping and clocks.
#pragma once

#include <gpukernel/primitives.h>
#include <stddef.h>

// The C library's assert calls one of these, so it works wherever <assert.h> is included.
__attribute__((noreturn)) __GK_DEVICE void __assert_fail(const char* expression, const char*, unsigned, const char*) {
    __gk_assert_fail(expression);
}
__attribute__((noreturn)) __GK_DEVICE void __assert_rtn(const char*, const char*, int, const char* expression) {
    __gk_assert_fail(expression);
}

__attribute__((noreturn)) __GK_DEVICE void __trap() { __builtin_trap(); }
__GK_DEVICE void __brkpt() { __builtin_trap(); }
__GK_DEVICE void __prof_trigger(int) {}

#if __GK_ARCH >= 900
// A launch starts only when the one before it on its stream has ended, so these have nothing to do.
__GK_DEVICE void cudaGridDependencySynchronize() {}
__GK_DEVICE void cudaTriggerProgrammaticLaunchCompletion() {}
#endif

#if __GK_ARCH >= 700
// CUDA allows a sleep to take no time.
__GK_DEVICE void __nanosleep(unsigned nanoseconds) {
    if (__gk_ptx()) asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds));
}
#endif

__GK_DEVICE long long clock64() {
    long long cycles;
    asm volatile("mov.u64 %0, %%clock64;" : "=l"(cycles)::"memory");
    return cycles;
}
__GK_DEVICE long clock() { return clock64(); }
