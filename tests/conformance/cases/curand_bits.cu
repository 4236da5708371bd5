// launch: grid=1,1,1 block=16,1,1 shared=0
// compare: exact
// Each generator's integers and uniform numbers, after jumps of every kind and size.
#include <curand_kernel.h>

typedef unsigned long long u64;

template <class State> __device__ __noinline__ State start(u64 seed, u64 subsequence, u64 offset) {
    State state;
    curand_init(seed, subsequence, offset, &state);
    return state;
}

template <class State> __device__ void draw(u64 seed, u64 far, u64 near, u64 sequences, unsigned* out) {
    State state = start<State>(seed, far & sequences, near);
    for (int i = 0; i < 5; i++) *out++ = curand(&state);
    *out++ = __float_as_uint(curand_uniform(&state));
    double uniform = curand_uniform_double(&state);
    *out++ = __double2hiint(uniform), *out++ = __double2loint(uniform);
    skipahead(far, &state);
    *out++ = curand(&state);
    skipahead_sequence(near & sequences, &state);
    *out++ = curand(&state);
    state = start<State>(seed, 1, 2);
    *out++ = curand_poisson(&state, 0.5 + 3 * threadIdx.x);
    *out++ = curand(&state);
    *out++ = sizeof(State) << 8 | alignof(State);
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    int t = threadIdx.x;
    auto wide = [&](int at) { return t == 0 ? 0 : t == 1 ? ~0ull : (u64(in[at]) << 32 | in[at + 1]) >> 4 * (t - 2); };
    u64 seed = wide(t), far = wide(100 + t), near = t % 3 ? wide(200 + t) : t / 3;
    out += 64 * t;
    // A sequence of MRG32k3a has only so many subsequences.
    u64 few = (1ull << 51) - 1;
    draw<curandState>(seed, far, near, ~0ull, out);
    draw<curandStateMRG32k3a_t>(seed, far, near, few, out + 13);
    draw<curandStatePhilox4_32_10_t>(seed, far, near, ~0ull, out + 26);

    auto mrg = start<curandStateMRG32k3a_t>(seed, 0, 0);
    skipahead_subsequence(far & few, &mrg);
    out[39] = curand(&mrg);

    curandStatePhilox4_32_10_t philox;
    curand_init(seed, t, t, &philox);
    *(uint4*)(out + 40) = curand4(&philox);
    *(float4*)(out + 44) = curand_uniform4(&philox);
    *(double2*)(out + 48) = curand_uniform2_double(&philox);
    *(uint4*)(out + 52) = curand_poisson4(&philox, 1.5 + t);
    *(uint4*)(out + 56) = curand_Philox4x32_10(make_uint4(t, in[1], in[2], in[3]), make_uint2(in[4], t));
    out[60] = curand(&philox), out[61] = philox.ctr.x, out[62] = philox.key.y, out[63] = philox.STATE;
}
