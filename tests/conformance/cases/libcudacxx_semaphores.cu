// launch: grid=1,1,1 block=64,1,1 shared=0
// compare: exact
// Semaphores, a latch, and a barrier with a completion function.
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/semaphore>

struct Double {
    unsigned* total;
    __device__ void operator()() const { *total *= 2; }
};

template <class T> struct Room {
    alignas(T) char bytes[sizeof(T)];
    __device__ T* operator->() { return (T*)bytes; }
    template <class... Arguments> __device__ void make(Arguments... arguments) { new (bytes) T(arguments...); }
};

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    constexpr auto block = cuda::thread_scope_block;
    __shared__ Room<cuda::binary_semaphore<block>> lock;
    __shared__ Room<cuda::counting_semaphore<block, 64>> tickets;
    __shared__ Room<cuda::latch<block>> latch;
    __shared__ Room<cuda::barrier<block, Double>> barrier;
    __shared__ unsigned total;
    int t = threadIdx.x;
    if (t == 0) lock.make(1), tickets.make(0), latch.make(64), barrier.make(64, Double{&total}), total = 0;
    __syncthreads();

    if (t % 8 == 0) {
        lock->acquire();
        total += in[t];
        lock->release();
    }
    latch->arrive_and_wait();
    out[t] = total;
    barrier->arrive_and_wait();
    out[64 + t] = total;

    if (t == 63) {
        out[128] = tickets->try_acquire_for(cuda::std::chrono::microseconds(20)) + 2;
        out[129] = in[9];
    }
    __syncthreads();
    if (t == 40) out[130] = in[5], tickets->release(3);
    if (t < 3) tickets->acquire(), out[131 + t] = out[130];
    cuda::atomic_ref<unsigned, cuda::thread_scope_device>(out[140]).fetch_max(in[t], cuda::memory_order_acq_rel);
}
