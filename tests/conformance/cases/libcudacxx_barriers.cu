// launch: grid=2,1,1 block=64,1,1 shared=0
// compare: exact
// A barrier's phases, and copies that a barrier and both kinds of pipeline wait for.
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>

#pragma nv_diag_suppress static_var_with_dynamic_init

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    auto block = cooperative_groups::this_thread_block();
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    __shared__ alignas(16) unsigned tiles[2][64];
    int t = threadIdx.x;
    in += 1024 * blockIdx.x, out += 512 * blockIdx.x;
    if (t == 0) init(&barrier, block.size());
    block.sync();

    cuda::memcpy_async(block, tiles[0], in, cuda::aligned_size_t<16>(sizeof tiles[0]), barrier);
    barrier.arrive_and_wait();
    out[t] = tiles[0][63 - t];

    auto pipeline = cuda::make_pipeline(block, &state);
    unsigned sum = 0;
    for (int fetched = 0, used = 0; used < 4; used++) {
        for (; fetched < 4 && fetched < used + 2; fetched++) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, tiles[fetched % 2], in + 64 * fetched, sizeof tiles[0], pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        sum = sum * 3 + tiles[used % 2][(t + 37) % 64];
        pipeline.consumer_release();
    }
    out[64 + t] = sum;
    block.sync();

    auto own = cuda::make_pipeline();
    own.producer_acquire();
    cuda::memcpy_async(&tiles[0][t], in + 500 + t, sizeof(unsigned), own);
    own.producer_commit();
    cuda::pipeline_consumer_wait_prior<0>(own);
    auto token = barrier.arrive();
    out[128 + t] = tiles[0][t];
    barrier.wait(std::move(token));
    if (t >= 40) return barrier.arrive_and_drop();
    for (int round = 0; round < 3; round++) {
        unsigned other = tiles[0][(t + 21) % 40];
        barrier.arrive_and_wait();
        tiles[0][t] += other;
        barrier.arrive_and_wait();
    }
    out[192 + t] = tiles[0][39 - t];
}
