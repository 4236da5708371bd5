// What the compiler itself provides. Every other header is ordinary C++ over these, clang's
// __builtin_* and __atomic_* functions, and the __nvvm_* builtins that docs/compiler.md lists.
#pragma once

// What precedes the braces of a returned struct, in a header that C may include.
#ifdef __cplusplus
#define __GK_VALUE(T)
#else
#define __GK_VALUE(T) (T)
#endif

#ifndef __CUDA__
// A host compiler has none of it, and reads only the functions that host code may call.
#ifdef __cplusplus
#define __GK_HOST_DEVICE inline
#else
#define __GK_HOST_DEVICE static __inline__
#endif
#define __GK_OPENCL(...) static_assert(true, "")
#else

#define __GK_DEVICE __attribute__((device, always_inline)) inline
#define __GK_HOST_DEVICE __attribute__((host, device, always_inline)) inline

// Declares `name` as the OpenCL C function `function`, a built-in or one from prelude/*.cl. It must
// be pure and take and return only scalars. Integers reach it as unsigned types of their width.
#define __GK_OPENCL(result, name, params, function) \
    __attribute__((device, const, nothrow)) result name params __asm__("gk.cl." #function "." #name)

extern "C" {

// True in the native lowering on NVIDIA. The other branch of an `if` on it is dropped, so inline
// PTX under it does not make a kernel NVIDIA-only.
__attribute__((device, const, nothrow)) bool __gk_ptx();

// PTX's `mma` of 16 rows and 8 columns, on the `element` "f16", "bf16" or "tf32". Where the second
// function gives true, which is on a CPU, that is far faster than shuffles.
typedef float __gk_sums __attribute__((ext_vector_type(4)));
__attribute__((device, nothrow, convergent, nomerge)) __gk_sums __gk_product(
    const char* element, unsigned a0, unsigned a1, unsigned a2, unsigned a3, unsigned b0, unsigned b1, __gk_sums sums);
__attribute__((device, const, nothrow)) bool __gk_whole_products();

// __threadfence() where the device has it, and else __threadfence_block(). No launch is refused for it.
__attribute__((device, nothrow)) void __gk_widest_fence();

// Waits for every thread of the grid that has not exited. The runtime runs such a kernel in phases,
// which count from 1; in any other kernel the phase is 0.
__attribute__((device, nothrow, convergent, nomerge)) void __gk_grid_sync();
__attribute__((device, const, nothrow)) unsigned __gk_phase();

// A block of the device's heap, or null. `align` is a power of two.
__attribute__((device, nothrow)) void* __gk_malloc(unsigned long size, unsigned long align);
__attribute__((device, nothrow, nomerge)) void __gk_free(void* block);

// The stream's status buffer, laid out as gpukernel_abi::convention::status says.
__attribute__((device, const, nothrow)) unsigned* __gk_status();

// Refuses any kernel that reaches it, at the user's line: "<what> is not supported". Both
// arguments are string literals; `instead` may be empty.
__attribute__((device, nothrow, nomerge)) void __gk_unsupported(const char* what, const char* instead);

// Reports a failed assertion of the literal `expression` at the user's line, and ends the thread.
__attribute__((device, noreturn, nothrow, nomerge)) void __gk_assert_fail(const char* expression);
}

#endif
