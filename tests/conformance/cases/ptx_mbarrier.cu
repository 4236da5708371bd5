// launch: grid=1,1,1 block=64,1,1 shared=0
// compare: exact
// The C interface to arrive/wait barriers, and the instructions under it.
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>

__device__ void wait_for_parity(unsigned barrier, unsigned parity) {
    asm volatile("{\n.reg .pred done;\nagain:\n"
                 "mbarrier.test_wait.parity.shared.b64 done, [%0], %1;\n"
                 "@!done bra again;\n}" ::"r"(barrier), "r"(parity) : "memory");
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    __shared__ __mbarrier_t all, full, empty, counted;
    __shared__ unsigned tile[64];
    int t = threadIdx.x;
    if (t == 0) {
        __mbarrier_init(&all, 64), __mbarrier_init(&full, 32), __mbarrier_init(&empty, 32);
        __mbarrier_init(&counted, 100000);
        unsigned long long token;
        asm volatile("mbarrier.arrive.noComplete.b64 _, [%0], 7;" ::"l"(&counted) : "memory");
        asm volatile("mbarrier.arrive_drop.noComplete.b64 %0, [%1], 99992;" : "=l"(token) : "l"(&counted) : "memory");
        asm volatile("mbarrier.pending_count.b64 %0, %1;" : "=r"(out[512]) : "l"(token));
        out[513] = __mbarrier_test_wait(&counted, token) + 2;
        __mbarrier_arrive(&counted);
        out[514] = __mbarrier_test_wait(&counted, token) + 2;
        asm volatile("mbarrier.arrive.noComplete.b64 %0, [%1], 1;" : "=l"(token) : "l"(&counted) : "memory");
        asm volatile("mbarrier.pending_count.b64 %0, %1;" : "=r"(out[515]) : "l"(token));
        out[516] = __mbarrier_maximum_count();
        __mbarrier_inval(&counted);
    }
    __syncthreads();

    __pipeline_memcpy_async(&tile[t], &in[t], 4);
    __pipeline_arrive_on(&all);
    __mbarrier_token_t token = __mbarrier_arrive(&all);
    while (!__mbarrier_test_wait(&all, token)) {}
    out[t] = tile[63 - t];
    __syncthreads();

    // The second warp produces, and its copies are its arrivals.
    unsigned filled = __cvta_generic_to_shared(&full), emptied = __cvta_generic_to_shared(&empty);
    for (int round = 0; round < 4; round++) {
        if (t >= 32) {
            wait_for_parity(emptied, round % 2 ^ 1);
            __pipeline_memcpy_async(&tile[t - 32], &in[100 * round + t], 4);
            asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(filled) : "memory");
        } else {
            wait_for_parity(filled, round % 2);
            out[64 + 32 * round + t] = tile[31 - t];
            __mbarrier_arrive(&empty);
        }
    }
    __syncthreads();
}
