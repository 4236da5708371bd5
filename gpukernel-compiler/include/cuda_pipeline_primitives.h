// Copies from global to shared memory that a thread waits for later. Without cp.async they are
// done at once.
#pragma once
#define _CUDA_PIPELINE_PRIMITIVES_H_

#include <stdint.h>

#include <cuda_awbarrier_primitives.h>
#include <cuda_runtime.h>
#include <gpukernel/capability.h>

__GK_DEVICE void __pipeline_memcpy_async(void* destination, const void* source, size_t size, size_t zero_fill = 0) {
#define __GK_COPY(bytes, cache)                                                                      \
    if (size == bytes && __GK_PTX_FROM(80)) {                                                        \
        asm volatile("{ .reg .u64 to, from; cvta.to.shared.u64 to, %0; cvta.to.global.u64 from, %1;" \
                     "cp.async." cache ".shared.global [to], [from], " #bytes ", %2; }"              \
                     : : "l"(destination), "l"(source), "r"(unsigned(size - zero_fill)) : "memory"); \
        return;                                                                                      \
    }
    __GK_COPY(4, "ca")
    __GK_COPY(8, "ca")
    __GK_COPY(16, "cg")
#undef __GK_COPY
    __builtin_memcpy((unsigned*)destination, (const unsigned*)source, size - zero_fill);
    __builtin_memset((char*)destination + size - zero_fill, 0, zero_fill);
}

__GK_DEVICE void __pipeline_commit() {
    if (__GK_PTX_FROM(80)) asm volatile("cp.async.commit_group;" ::: "memory");
}

// The instruction takes a constant, and leaving fewer batches in flight than allowed is safe.
__GK_DEVICE void __pipeline_wait_prior(size_t batches) {
#define __GK_WAIT(count) \
    if (batches >= count && __GK_PTX_FROM(80)) { asm volatile("cp.async.wait_group " #count ";" ::: "memory"); return; }
    __GK_WAIT(6) __GK_WAIT(4) __GK_WAIT(3) __GK_WAIT(2) __GK_WAIT(1) __GK_WAIT(0)
#undef __GK_WAIT
}

__GK_DEVICE void __pipeline_arrive_on(__mbarrier_t* barrier) {
    asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(unsigned(__cvta_generic_to_shared(barrier))) : "memory");
}
