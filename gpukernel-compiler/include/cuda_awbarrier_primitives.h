// The C interface to arrive/wait barriers in shared memory.
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

#define __GK_SHARED(barrier) "r"(unsigned(__cvta_generic_to_shared(barrier)))

__GK_HOST_DEVICE uint32_t __mbarrier_maximum_count() { return 16383; }

__GK_DEVICE void __mbarrier_init(__mbarrier_t* barrier, uint32_t expected) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::__GK_SHARED(barrier), "r"(expected) : "memory");
}

__GK_DEVICE void __mbarrier_inval(__mbarrier_t* barrier) {
    asm volatile("mbarrier.inval.shared.b64 [%0];" ::__GK_SHARED(barrier) : "memory");
}

__GK_DEVICE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t* barrier) {
    __mbarrier_token_t token;
    asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(token) : __GK_SHARED(barrier) : "memory");
    return token;
}

__GK_DEVICE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t* barrier) {
    __mbarrier_token_t token;
    asm volatile("mbarrier.arrive_drop.shared.b64 %0, [%1];" : "=l"(token) : __GK_SHARED(barrier) : "memory");
    return token;
}

__GK_DEVICE uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token) {
    uint32_t count;
    asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(count) : "l"(token));
    return count;
}

__GK_DEVICE bool __mbarrier_test_wait(__mbarrier_t* barrier, __mbarrier_token_t token) {
    unsigned ended;
    asm volatile("{ .reg .pred ended; mbarrier.test_wait.shared.b64 ended, [%1], %2; selp.u32 %0, 1, 0, ended; }"
                 : "=r"(ended) : __GK_SHARED(barrier), "l"(token) : "memory");
    return ended;
}

__GK_DEVICE bool __mbarrier_test_wait_parity(__mbarrier_t* barrier, bool parity) {
    unsigned ended;
    asm volatile("{ .reg .pred ended; mbarrier.test_wait.parity.shared.b64 ended, [%1], %2; selp.u32 %0, 1, 0, ended; }"
                 : "=r"(ended) : __GK_SHARED(barrier), "r"(unsigned(parity)) : "memory");
    return ended;
}

#undef __GK_SHARED

namespace __gk {

// Whether `test` comes true within the time. A cycle stands for a nanosecond too.
template <class Test> __GK_DEVICE bool poll(uint32_t cycles, Test test) {
    for (long long start = clock64(); !test();)
        if (clock64() - start >= cycles) return false;
    return true;
}

}  // namespace __gk

__GK_DEVICE bool __mbarrier_try_wait(__mbarrier_t* barrier, __mbarrier_token_t token, uint32_t nanoseconds) {
    return __gk::poll(nanoseconds, [=] { return __mbarrier_test_wait(barrier, token); });
}

__GK_DEVICE bool __mbarrier_try_wait_parity(__mbarrier_t* barrier, bool parity, uint32_t nanoseconds) {
    return __gk::poll(nanoseconds, [=] { return __mbarrier_test_wait_parity(barrier, parity); });
}
