// L'Ecuyer's MRG32k3a: the difference of two recurrences of order three.
#pragma once

#include <cuda_runtime.h>
#include <gpukernel/random/jumps.h>
#include <gpukernel/random/states.h>

namespace __gk {
namespace random {

struct triple { unsigned x, y, z; };

// Arithmetic modulo 2^32 - gap, for a gap below 2^15.
template <unsigned gap> struct field {
    static constexpr unsigned modulus = 0u - gap;

    static __GK_DEVICE unsigned long long fold(unsigned long long x) { return (x >> 32) * gap + unsigned(x); }
    static __GK_DEVICE unsigned long long times(unsigned long long a, unsigned b) { return fold(a * b); }

    // Of a sum of up to three results of `times`.
    static __GK_DEVICE unsigned reduce(unsigned long long x) {
        x = fold(x);
        return x < modulus ? x : x - modulus;
    }

    static __GK_DEVICE unsigned dot(triple a, triple b) {
        return reduce(times(a.x, b.x) + times(a.y, b.y) + times(a.z, b.z));
    }

    static __GK_DEVICE triple apply(const triple* rows, triple v) {
        return {dot(rows[0], v), dot(rows[1], v), dot(rows[2], v)};
    }

    static __device__ triple jump(triple state, const matrix& unit, unsigned long long count) {
        triple rows[3];
#pragma unroll
        for (int i = 0; i < 3; i++) rows[i] = {unit.rows[i][0], unit.rows[i][1], unit.rows[i][2]};
        for (; count; count >>= 1) {
            if (count & 1) state = apply(rows, state);
            triple columns[3] = {{rows[0].x, rows[1].x, rows[2].x}, {rows[0].y, rows[1].y, rows[2].y},
                                 {rows[0].z, rows[1].z, rows[2].z}};
#pragma unroll
            for (int i = 0; i < 3; i++) rows[i] = apply(columns, rows[i]);
        }
        return state;
    }

    static __GK_DEVICE void skip(unsigned* state, const matrix& unit, unsigned long long count) {
        triple later = jump({state[0], state[1], state[2]}, unit, count);
        state[0] = later.x, state[1] = later.y, state[2] = later.z;
    }

    static __GK_DEVICE unsigned push(unsigned* state, unsigned long long sum) {
        state[0] = state[1], state[1] = state[2];
        return state[2] = reduce(sum);
    }
};

typedef field<209> first_field;
typedef field<22853> second_field;

// From 1 to the first modulus.
__GK_DEVICE unsigned mrg_next(curandStateMRG32k3a* state) {
    typedef first_field F;
    typedef second_field S;
    unsigned a = F::push(state->s1, F::times(1403580, state->s1[1]) + F::times(810728, F::modulus - state->s1[0]));
    unsigned b = S::push(state->s2, S::times(527612, state->s2[2]) + S::times(1370589, S::modulus - state->s2[0]));
    return a > b ? a - b : a - b + F::modulus;
}

__GK_DEVICE void mrg_skip(curandStateMRG32k3a* state, const matrix* units, unsigned long long count) {
    if (!count) return;
    first_field::skip(state->s1, units[0], count);
    second_field::skip(state->s2, units[1], count);
}

}  // namespace random
}  // namespace __gk

// The factor stretches the generator's range to 32 bits.
__GK_DEVICE unsigned curand(curandStateMRG32k3a* state) {
    return __double2uint_rz(1.000000048662 * __gk::random::mrg_next(state));
}

__GK_DEVICE void skipahead(unsigned long long count, curandStateMRG32k3a* state) {
    __gk::random::mrg_skip(state, __gk::random::mrg_jumps[0], count);
}
__GK_DEVICE void skipahead_subsequence(unsigned long long count, curandStateMRG32k3a* state) {
    __gk::random::mrg_skip(state, __gk::random::mrg_jumps[1], count);
}
__GK_DEVICE void skipahead_sequence(unsigned long long count, curandStateMRG32k3a* state) {
    __gk::random::mrg_skip(state, __gk::random::mrg_jumps[2], count);
}

// The seed 0 gives L'Ecuyer's starting values, and any other multiplies them.
__GK_DEVICE void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                             curandStateMRG32k3a* state) {
    typedef __gk::random::first_field F;
    typedef __gk::random::second_field S;
    unsigned low = seed ? unsigned(seed) ^ 0x55555555 : 1, high = seed ? unsigned(seed >> 32) ^ 0xaaaaaaaa : 1;
    auto first = [](unsigned factor) { return F::reduce(F::times(12345, factor)); };
    auto second = [](unsigned factor) { return S::reduce(S::times(12345, factor)); };
    curandStateMRG32k3a fresh = {{first(low), first(high), first(low)}, {second(high), second(low), second(high)}};
    skipahead_subsequence(subsequence, &fresh);
    skipahead(offset, &fresh);
    *state = fresh;
}
