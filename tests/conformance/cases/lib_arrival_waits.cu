// The timed waits and drops of arrive/wait barriers, a numbered barrier, and a hint to the cache.
// launch: grid=1,1,1 block=64,1,1 shared=0
// compare: exact
#include <cuda/annotated_ptr>
#include <cuda_awbarrier.h>
using nvcuda::experimental::awbarrier;

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    __shared__ awbarrier rounds;
    __shared__ __mbarrier_t plain;
    __shared__ unsigned words[64];
    unsigned t = threadIdx.x, sum = 0;
    if (t == 0) init(&rounds, 64), __mbarrier_init(&plain, 64);
    __barrier_sync(2);

    out[t] = rounds.try_wait_parity(false, 100) + 2 * __mbarrier_test_wait_parity(&plain, true);
    __syncthreads();
    for (unsigned round = 0; round < 4; round++) {
        words[t] = *(const unsigned*)__nv_associate_access_property(in + 64 * round + t, 0x12f0000000000000);
        awbarrier::arrival_token token = rounds.arrive();
        if (round == 0) while (!rounds.try_wait(token, 100)) {}
        if (round == 1) while (!rounds.timed_wait(token, 100)) {}
        if (round == 2) while (!rounds.try_wait_parity(false, 100)) {}
        if (round == 3) while (!rounds.timed_wait_parity(true, 100)) {}
        sum = sum * 3 + words[63 - t];
        __syncthreads();
    }

    // The second warp leaves the barrier, and the first goes on with it.
    words[t] = sum;
    __mbarrier_token_t token = t < 32 ? __mbarrier_arrive(&plain) : __mbarrier_arrive_and_drop(&plain);
    if (t < 32) {
        while (!__mbarrier_try_wait(&plain, token, 100)) {}
        sum += words[t + 32];
        __mbarrier_arrive(&plain);
        while (!__mbarrier_try_wait_parity(&plain, true, 100)) {}
    }
    __syncthreads();
    if (t == 0) {
        asm volatile("mbarrier.arrive.noComplete.b64 %0, [%1], 5;" : "=l"(token) : "l"(&plain) : "memory");
        out[200] = __mbarrier_token_pending_count(token);
        inval(&rounds);
    }
    out[64 + t] = sum;
    out[128 + t] = __isCtaShared(words + t) + 2 * __isClusterShared(words) + 4 * __isCtaShared(in) + 8 * __isClusterShared(out);
}
