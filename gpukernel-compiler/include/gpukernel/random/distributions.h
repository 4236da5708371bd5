// Uniform, normal, log-normal and Poisson numbers. Each takes as many of a generator's integers as
// cuRAND does, so that a stream stays in step whatever is drawn from it.
#pragma once

#include <gpukernel/random/mrg32k3a.h>
#include <gpukernel/random/philox.h>
#include <gpukernel/random/xorwow.h>

#define CURAND_2POW32_INV (1.0f / 4294967296.0f)
#define CURAND_2POW32_INV_DOUBLE (1.0 / 4294967296.0)
#define CURAND_2POW53_INV_DOUBLE (1.0 / 9007199254740992.0)
#define CURAND_2PI 6.2831855f

// The conversions of given bits. A product by a power of two is exact, so fusing changes nothing.
__GK_DEVICE float _curand_uniform(unsigned bits) { return (bits + 0.5f) * CURAND_2POW32_INV; }
__GK_DEVICE float4 _curand_uniform4(uint4 bits) {
    return {_curand_uniform(bits.x), _curand_uniform(bits.y), _curand_uniform(bits.z), _curand_uniform(bits.w)};
}
__GK_DEVICE double _curand_uniform_double(unsigned bits) { return (bits + 1.0) * CURAND_2POW32_INV_DOUBLE; }
__GK_DEVICE double _curand_uniform_double_hq(unsigned low, unsigned high) {
    return ((low ^ (unsigned long long)high << 21) + 0.5) * CURAND_2POW53_INV_DOUBLE;
}

__GK_DEVICE float curand_uniform(curandStateXORWOW* state) { return _curand_uniform(curand(state)); }
__GK_DEVICE double curand_uniform_double(curandStateXORWOW* state) {
    unsigned low = curand(state);
    return _curand_uniform_double_hq(low, curand(state));
}

// The factor is the reciprocal of the first modulus.
__GK_DEVICE double curand_uniform_double(curandStateMRG32k3a* state) {
    return __dmul_rn(__gk::random::mrg_next(state), 1 / 4294967087.0);
}
__GK_DEVICE float curand_uniform(curandStateMRG32k3a* state) { return curand_uniform_double(state); }

__GK_DEVICE float curand_uniform(curandStatePhilox4_32_10* state) { return _curand_uniform(curand(state)); }
__GK_DEVICE float4 curand_uniform4(curandStatePhilox4_32_10* state) { return _curand_uniform4(curand4(state)); }
__GK_DEVICE double curand_uniform_double(curandStatePhilox4_32_10* state) { return _curand_uniform_double(curand(state)); }
__GK_DEVICE double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
    uint4 bits = curand4(state);
    return {_curand_uniform_double_hq(bits.x, bits.y), _curand_uniform_double_hq(bits.z, bits.w)};
}

namespace __gk {
namespace random {

__GK_DEVICE float4 join(float2 a, float2 b) { return {a.x, a.y, b.x, b.y}; }

// Box and Muller's pair of normal numbers. The angle is in radians for floats, and in turns for doubles.
__GK_DEVICE float2 box_muller(float uniform, float angle) {
    float radius = sqrtf(-2 * logf(uniform));
    return {radius * __sinf(angle), radius * __cosf(angle)};
}
__GK_DEVICE double2 box_muller(double uniform, double turns) {
    double radius = sqrt(-2 * log(uniform)), sine, cosine;
    sincospi(2 * turns, &sine, &cosine);
    return {radius * sine, radius * cosine};
}

template <class Pair, class T> __GK_DEVICE Pair exponential(Pair normal, T mean, T deviation) {
    return {exp(mean + deviation * normal.x), exp(mean + deviation * normal.y)};
}
template <class Four, class T> __GK_DEVICE Four exponential4(Four normal, T mean, T deviation) {
    Four result = exponential(normal, mean, deviation);
    result.z = exp(mean + deviation * normal.z), result.w = exp(mean + deviation * normal.w);
    return result;
}

// What a state's flag says of the number that it keeps.
enum kept { nothing, normal, log_normal };

// The kept number if it is of this kind. Else the first of a new pair, whose second is kept.
template <class T, class Draw> __GK_DEVICE T one_of_pair(kept kind, int& flag, T& extra, Draw draw) {
    if (flag == kind) return flag = nothing, extra;
    auto pair = draw();
    flag = kind, extra = pair.y;
    return pair.x;
}

}  // namespace random
}  // namespace __gk

__GK_DEVICE float2 _curand_box_muller(unsigned first, unsigned second) {
    constexpr float step = CURAND_2PI * CURAND_2POW32_INV;
    return __gk::random::box_muller(_curand_uniform(first), fmaf(second, step, step / 2));
}

__GK_DEVICE float2 curand_normal2(curandStateXORWOW* state) {
    unsigned first = curand(state);
    return _curand_box_muller(first, curand(state));
}
__GK_DEVICE float2 curand_normal2(curandStatePhilox4_32_10* state) {
    unsigned first = curand(state);
    return _curand_box_muller(first, curand(state));
}
__GK_DEVICE float2 curand_normal2(curandStateMRG32k3a* state) {
    float first = curand_uniform(state);
    return __gk::random::box_muller(first, curand_uniform(state) * CURAND_2PI);
}
__GK_DEVICE float4 curand_normal4(curandStatePhilox4_32_10* state) {
    uint4 bits = curand4(state);
    return __gk::random::join(_curand_box_muller(bits.x, bits.y), _curand_box_muller(bits.z, bits.w));
}

__GK_DEVICE double2 curand_normal2_double(curandStateXORWOW* state) {
    double first = curand_uniform_double(state);
    return __gk::random::box_muller(first, curand_uniform_double(state));
}
__GK_DEVICE double2 curand_normal2_double(curandStateMRG32k3a* state) {
    double first = curand_uniform_double(state);
    return __gk::random::box_muller(first, curand_uniform_double(state));
}
__GK_DEVICE double2 curand_normal2_double(curandStatePhilox4_32_10* state) {
    double2 uniform = curand_uniform2_double(state);
    return __gk::random::box_muller(uniform.x, uniform.y);
}

__GK_DEVICE double4 curand_uniform4_double(curandStatePhilox4_32_10* state) {
    double2 a = curand_uniform2_double(state), b = curand_uniform2_double(state);
    return {a.x, a.y, b.x, b.y};
}
__GK_DEVICE double4 curand_normal4_double(curandStatePhilox4_32_10* state) {
    double2 a = curand_normal2_double(state), b = curand_normal2_double(state);
    return {a.x, a.y, b.x, b.y};
}
__GK_DEVICE float4 curand_log_normal4(curandStatePhilox4_32_10* state, float mean, float deviation) {
    return __gk::random::exponential4(curand_normal4(state), mean, deviation);
}
__GK_DEVICE double4 curand_log_normal4_double(curandStatePhilox4_32_10* state, double mean, double deviation) {
    return __gk::random::exponential4(curand_normal4_double(state), mean, deviation);
}

namespace __gk {
namespace random {

// Between these, cuRAND has a rejection method over approximations that it does not publish.
constexpr double poisson_small = 64, poisson_large = 4000;

__GK_DEVICE void check_poisson(double lambda) {
    if (!(lambda >= poisson_small && lambda <= poisson_large)) return;
    __gk_assert_fail("curand_poisson supports no lambda from 64 to 4000; add up several below 64");
}

// Knuth's method: how many uniform factors a product takes to fall to e^-lambda.
template <class State> __GK_DEVICE unsigned poisson_by_products(State* state, float lambda) {
    unsigned count = 0;
    for (float product = expf(lambda); (product *= curand_uniform(state)) > 1;) count++;
    return count;
}

__GK_DEVICE unsigned poisson_of_normal(double normal, double lambda) {
    return __double2uint_rz(fma(sqrt(lambda), normal, lambda) + 0.5);
}

}  // namespace random
}  // namespace __gk

#define __GK_NORMALS(State, T, suffix)                                                                              \
    __GK_DEVICE T##2 curand_log_normal2##suffix(State* state, T mean, T deviation) {                                \
        return __gk::random::exponential(curand_normal2##suffix(state), mean, deviation);                           \
    }                                                                                                               \
    __GK_DEVICE T curand_normal##suffix(State* state) {                                                             \
        return __gk::random::one_of_pair(__gk::random::normal, state->boxmuller_flag##suffix,                       \
                                         state->boxmuller_extra##suffix, [=] { return curand_normal2##suffix(state); }); \
    }                                                                                                               \
    __GK_DEVICE T curand_log_normal##suffix(State* state, T mean, T deviation) {                                    \
        return __gk::random::one_of_pair(__gk::random::log_normal, state->boxmuller_flag##suffix,                   \
                                         state->boxmuller_extra##suffix,                                            \
                                         [=] { return curand_log_normal2##suffix(state, mean, deviation); });       \
    }
#define __GK_DISTRIBUTIONS(State)                                                                                   \
    __GK_NORMALS(State, float, )                                                                                    \
    __GK_NORMALS(State, double, _double)                                                                            \
    __GK_DEVICE unsigned curand_poisson(State* state, double lambda) {                                              \
        __gk::random::check_poisson(lambda);                                                                        \
        return lambda < __gk::random::poisson_small ? __gk::random::poisson_by_products(state, lambda)              \
                                                    : __gk::random::poisson_of_normal(curand_normal_double(state), lambda); \
    }
__GK_DISTRIBUTIONS(curandStateXORWOW)
__GK_DISTRIBUTIONS(curandStateMRG32k3a)
__GK_DISTRIBUTIONS(curandStatePhilox4_32_10)
#undef __GK_DISTRIBUTIONS
#undef __GK_NORMALS

__GK_DEVICE uint4 curand_poisson4(curandStatePhilox4_32_10* state, double lambda) {
    using namespace __gk::random;
    check_poisson(lambda);
    if (lambda < poisson_small)
        return {poisson_by_products(state, lambda), poisson_by_products(state, lambda),
                poisson_by_products(state, lambda), poisson_by_products(state, lambda)};
    double4 four = curand_normal4_double(state);
    return {poisson_of_normal(four.x, lambda), poisson_of_normal(four.y, lambda), poisson_of_normal(four.z, lambda),
            poisson_of_normal(four.w, lambda)};
}
