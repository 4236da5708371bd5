// Marsaglia's XORWOW: a xorshift of five words, plus a counter.
#pragma once

#include <cuda_runtime.h>
#include <gpukernel/random/jumps.h>
#include <gpukernel/random/states.h>

namespace __gk {
namespace random {

constexpr unsigned xorwow_increment = 362437;

struct xorshift {
    unsigned a, b, c, d, e;

    static __GK_DEVICE xorshift load(const unsigned* v) { return {v[0], v[1], v[2], v[3], v[4]}; }
    __GK_DEVICE void store(unsigned* v) const { v[0] = a, v[1] = b, v[2] = c, v[3] = d, v[4] = e; }

    __GK_DEVICE xorshift next() const {
        unsigned mixed = a ^ a >> 2;
        return {b, c, d, e, e ^ e << 4 ^ mixed ^ mixed << 1};
    }
};

// A step is linear, so a state far ahead is the sum of those among the next 160 that a polynomial
// picks. The table has one for each hexadecimal digit of the distance.
__device__ inline xorshift jump(xorshift state, const polynomial (*table)[15], unsigned long long distance) {
    for (; distance; distance >>= 4, table++) {
        if (distance % 16 == 0) continue;
        xorshift sum = {};
#pragma unroll 1
        for (unsigned picks : (*table)[distance % 16 - 1].words) {
#pragma unroll 8
            for (int bit = 0; bit < 32; bit++, state = state.next()) {
                unsigned mask = -(picks >> bit & 1);
                sum.a ^= state.a & mask, sum.b ^= state.b & mask, sum.c ^= state.c & mask;
                sum.d ^= state.d & mask, sum.e ^= state.e & mask;
            }
        }
        state = sum;
    }
    return state;
}

}  // namespace random
}  // namespace __gk

__GK_DEVICE unsigned curand(curandStateXORWOW* state) {
    __gk::random::xorshift::load(state->v).next().store(state->v);
    state->d += __gk::random::xorwow_increment;
    return state->v[4] + state->d;
}

__GK_DEVICE void skipahead(unsigned long long count, curandStateXORWOW* state) {
    auto words = __gk::random::xorshift::load(state->v);
    for (unsigned left = count % 256; left; left--) words = words.next();
    if (count / 256) words = __gk::random::jump(words, __gk::random::xorwow_offsets, count / 256);
    words.store(state->v);
    state->d += __gk::random::xorwow_increment * unsigned(count);
}

// A sequence has 2^67 numbers, after which the counter is back where it was.
__GK_DEVICE void skipahead_sequence(unsigned long long count, curandStateXORWOW* state) {
    auto words = __gk::random::xorshift::load(state->v);
    if (count) __gk::random::jump(words, __gk::random::xorwow_sequences, count).store(state->v);
}

// The seed's halves are scrambled into Marsaglia's starting values.
__GK_DEVICE void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                             curandStateXORWOW* state) {
    unsigned low = (unsigned(seed) ^ 0xaad26b49) * 1099087573, high = (unsigned(seed >> 32) ^ 0xf7dcefdd) * 2591861531u;
    curandStateXORWOW fresh = {6615241 + low + high,
                               {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
    skipahead_sequence(subsequence, &fresh);
    skipahead(offset, &fresh);
    *state = fresh;
}
