// launch: grid=1,1,1 block=16,1,1 shared=0
// compare: f32 2e-5
// The normal distributions, which keep the second number of a pair in the state.
#include <curand_kernel.h>

struct Writer {
    float* next;
    __device__ void operator()(double x) { *next++ = x; }
    template <class Pair> __device__ void two(Pair p) { *next++ = p.x, *next++ = p.y; }
    template <class Four> __device__ void four(Four p) { two(p), *next++ = p.z, *next++ = p.w; }
};

template <class State> __device__ State draw(unsigned seed, Writer& put) {
    State state;
    curand_init(seed, threadIdx.x, 3, &state);
    put(curand_normal(&state));
    put(curand_normal_double(&state));
    put.two(curand_normal2(&state));
    put(curand_log_normal(&state, 0.5f, 0.25f));
    put(curand_log_normal_double(&state, -0.5, 0.75));
    put(curand_log_normal(&state, 0.1f, 0.5f));
    put(curand_normal(&state));
    put.two(curand_normal2_double(&state));
    put.two(curand_log_normal2(&state, 1.0f, 0.5f));
    put(curand_poisson(&state, 5000.5 + 100 * threadIdx.x));
    put(curand_uniform(&state));
    return state;
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    Writer put = {(float*)out + 64 * threadIdx.x};
    draw<curandStateXORWOW_t>(in[0], put);
    draw<curandStateMRG32k3a_t>(in[1], put);
    auto philox = draw<curandStatePhilox4_32_10_t>(in[2], put);
    put.four(curand_normal4(&philox));
    put.four(curand_log_normal4(&philox, 0.2f, 0.3f));
    put.four(curand_normal4_double(&philox));
    put.two(curand_log_normal2_double(&philox, 0.2, 0.3));
    put.four(curand_uniform4_double(&philox));
    put.four(curand_poisson4(&philox, 4321.0));
}
