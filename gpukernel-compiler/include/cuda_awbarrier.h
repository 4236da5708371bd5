// An arrive/wait barrier in shared memory, as a class.
#pragma once

#include <cuda_awbarrier_primitives.h>

namespace nvcuda {
namespace experimental {

class awbarrier {
    __mbarrier_t barrier;

public:
    class arrival_token {
        friend class awbarrier;
        __mbarrier_token_t token;
        __GK_DEVICE arrival_token(__mbarrier_token_t token) : token(token) {}

    public:
        arrival_token() = default;
        __GK_DEVICE uint32_t pending_count() const { return __mbarrier_token_pending_count(token); }
    };

    awbarrier() = default;
    awbarrier(const awbarrier&) = delete;
    awbarrier& operator=(const awbarrier&) = delete;

    static __GK_HOST_DEVICE constexpr uint32_t max() { return 16383; }

    __GK_DEVICE arrival_token arrive() { return __mbarrier_arrive(&barrier); }
    __GK_DEVICE arrival_token arrive_and_drop() { return __mbarrier_arrive_and_drop(&barrier); }
    __GK_DEVICE void arrive_and_wait() { wait(arrive()); }

    __GK_DEVICE void wait(arrival_token token) { while (!__mbarrier_test_wait(&barrier, token.token)) {} }
    __GK_DEVICE bool timed_wait(arrival_token token, uint32_t cycles) { return try_wait(token, cycles); }
    __GK_DEVICE bool timed_wait_parity(bool parity, uint32_t cycles) { return try_wait_parity(parity, cycles); }
    __GK_DEVICE bool try_wait(arrival_token token, uint32_t nanoseconds) {
        return __mbarrier_try_wait(&barrier, token.token, nanoseconds);
    }
    __GK_DEVICE bool try_wait_parity(bool parity, uint32_t nanoseconds) {
        return __mbarrier_try_wait_parity(&barrier, parity, nanoseconds);
    }
};

__GK_DEVICE void init(awbarrier* barrier, uint32_t expected) { __mbarrier_init((__mbarrier_t*)barrier, expected); }
__GK_DEVICE void inval(awbarrier* barrier) { __mbarrier_inval((__mbarrier_t*)barrier); }

}  // namespace experimental
}  // namespace nvcuda
