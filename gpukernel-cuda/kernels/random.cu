// The kernels of cuRAND's host API. Each thread has one of a generator's states.
//
// A call's numbers are cut into groups, which the states make in turn. A call may start and end
// within a group, so a state moves on only when the last number of its group has been given out.
#include <curand_kernel.h>

typedef curandStateXORWOW Xorwow;
typedef curandStateMRG32k3a Mrg;
typedef curandStatePhilox4_32_10 Philox;
typedef unsigned long long Count;

template <class T, int N> struct Group {
    static constexpr int size = N;
    T at[N];
};

template <class State> __device__ Group<unsigned, 1> bits(State* state) { return {curand(state)}; }
__device__ Group<unsigned, 4> bits(Philox* state) {
    uint4 four = curand4(state);
    return {four.x, four.y, four.z, four.w};
}

template <class State> __device__ Group<float, 1> uniform(State* state, float) { return {curand_uniform(state)}; }
template <class State> __device__ Group<double, 1> uniform(State* state, double) { return {curand_uniform_double(state)}; }
template <class State> __device__ Group<float, 2> normal(State* state, float) {
    float2 two = curand_normal2(state);
    return {two.x, two.y};
}
template <class State> __device__ Group<double, 2> normal(State* state, double) {
    double2 two = curand_normal2_double(state);
    return {two.x, two.y};
}

template <class Four> __device__ Group<decltype(Four::x), 4> group(Four four) { return {four.x, four.y, four.z, four.w}; }
__device__ auto uniform(Philox* state, float) { return group(curand_uniform4(state)); }
__device__ auto uniform(Philox* state, double) { return group(curand_uniform4_double(state)); }
__device__ auto normal(Philox* state, float) { return group(curand_normal4(state)); }
__device__ auto normal(Philox* state, double) { return group(curand_normal4_double(state)); }

// Inverts the distribution, taking its values in order of their distance from the mode.
__device__ unsigned poisson(unsigned bits, double lambda, double mass_of_mode) {
    unsigned mode = lambda;
    double left = (bits + 0.5) * CURAND_2POW32_INV_DOUBLE * (1 - 1e-8) - mass_of_mode;
    double above = mass_of_mode, below = mass_of_mode;
    for (unsigned step = 1; left > 0 && above > 0; step++) {
        above *= lambda / (mode + step);
        if ((left -= above) <= 0) return mode + step;
        if (step > mode) continue;
        below *= (mode - step + 1) / lambda;
        if ((left -= below) <= 0) return mode - step;
    }
    return mode;
}

// The state `first` makes the first group, of which `skipped` numbers have been given out.
#define CALL(State, T) State *states, unsigned first, unsigned skipped, T *out, Count count
#define ARGUMENTS states, first, skipped, out, count

template <class State, class T, class Draw, class Shape> __device__ void generate(CALL(State, T), Draw draw, Shape shape) {
    constexpr int size = decltype(draw(states))::size;
    unsigned all = gridDim.x * blockDim.x, own = blockIdx.x * blockDim.x + threadIdx.x;
    Count start = Count((own + all - first) % all) * size, end = skipped + count;
    if (start >= end) return;
    State state = states[own];
    for (; start < end; start += all * size) {
        State next = state;
        auto numbers = draw(&next);
#pragma unroll
        for (int i = 0; i < size; i++)
            if (start + i >= skipped && start + i < end) out[start + i - skipped] = shape(numbers.at[i]);
        if (start + size <= end) state = next;
    }
    states[own] = state;
}

template <class State, class T> __device__ void normals(CALL(State, T), T mean, T deviation, bool exponential) {
    generate(ARGUMENTS, [](State* state) { return normal(state, T()); }, [=](T x) {
        x = fma(x, deviation, mean);
        return exponential ? exp(x) : x;
    });
}

template <class State> __device__ void poissons(CALL(State, unsigned), double lambda) {
    double mode = floor(lambda), mass = exp(mode * log(lambda) - lambda - lgamma(mode + 1));
    generate(ARGUMENTS, [](State* state) { return bits(state); }, [=](unsigned x) { return poisson(x, lambda, mass); });
}

// The library sets this much aside for a state.
constexpr int state_bytes = 64;

#define FLOATING(name, State, T)                                                                         \
    extern "C" __global__ void name##_uniform_##T(CALL(State, T)) {                                      \
        generate(ARGUMENTS, [](State* state) { return uniform(state, T()); }, [](T x) { return x; });    \
    }                                                                                                    \
    extern "C" __global__ void name##_normal_##T(CALL(State, T), T mean, T deviation, int exponential) { \
        normals(ARGUMENTS, mean, deviation, exponential);                                                \
    }

// After seeding, every state has made `rounds` groups of bits, and those before `first` one more.
#define KERNELS(name, State)                                                                             \
    static_assert(sizeof(State) <= state_bytes);                                                         \
    extern "C" __global__ void name##_seed(State* states, Count seed, Count rounds, unsigned first) {    \
        unsigned own = blockIdx.x * blockDim.x + threadIdx.x;                                            \
        curand_init(seed, own, (rounds + (own < first)) * decltype(bits(states))::size, &states[own]);   \
    }                                                                                                    \
    extern "C" __global__ void name##_bits(CALL(State, unsigned)) {                                      \
        generate(ARGUMENTS, [](State* state) { return bits(state); }, [](unsigned x) { return x; });     \
    }                                                                                                    \
    extern "C" __global__ void name##_poisson(CALL(State, unsigned), double lambda) {                    \
        poissons(ARGUMENTS, lambda);                                                                     \
    }                                                                                                    \
    FLOATING(name, State, float)                                                                         \
    FLOATING(name, State, double)

KERNELS(xorwow, Xorwow)
KERNELS(mrg32k3a, Mrg)
KERNELS(philox, Philox)
