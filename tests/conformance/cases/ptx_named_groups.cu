// Groups that keep to a named barrier of their own, for different numbers of rounds.
// launch: grid=2,1,1 block=192,1,1 shared=0
// compare: exact
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = blockIdx.x * 192 + threadIdx.x, group = threadIdx.x / 64, sum = in[t];
    __shared__ unsigned words[192], rounds[3];
    if (threadIdx.x < 3) rounds[threadIdx.x] = in[1000 + blockIdx.x] % 2 + 2 * threadIdx.x;
    __syncthreads();
    for (unsigned round = 0; round < rounds[group]; round++) {
        words[threadIdx.x] = sum;
        __barrier_sync_count(1 + group, 64);
        sum = sum * 5 + words[threadIdx.x ^ (33 + round)];
        __barrier_sync_count(1 + group, 64);
    }
    out[t] = sum;
}
