// Philox4x32-10, of Salmon, Moraes, Dror and Shaw: ten rounds of a cipher over a 128-bit counter.
#pragma once

#include <gpukernel/random/states.h>

__GK_DEVICE uint4 curand_Philox4x32_10(uint4 counter, uint2 key) {
#pragma unroll
    for (int round = 0; round < 10; round++) {
        unsigned long long first = 0xd2511f53ull * counter.x, second = 0xcd9e8d57ull * counter.z;
        counter = {unsigned(second >> 32) ^ counter.y ^ key.x, unsigned(second),
                   unsigned(first >> 32) ^ counter.w ^ key.y, unsigned(first)};
        key.x += 0x9e3779b9, key.y += 0xbb67ae85;
    }
    return counter;
}

namespace __gk {
namespace random {

// Adds these halves to the counter.
__GK_DEVICE void philox_advance(curandStatePhilox4_32_10* state, unsigned long long low, unsigned long long high) {
    uint4 counter = state->ctr;
    unsigned long long sum = low + ((unsigned long long)counter.y << 32 | counter.x);
    high += ((unsigned long long)counter.w << 32 | counter.z) + (sum < low);
    state->ctr = counter = {unsigned(sum), unsigned(sum >> 32), unsigned(high), unsigned(high >> 32)};
    state->output = curand_Philox4x32_10(counter, state->key);
}

__GK_DEVICE unsigned pick(unsigned index, unsigned a, unsigned b, unsigned c, unsigned d) {
    return index == 0 ? a : index == 1 ? b : index == 2 ? c : d;
}

}  // namespace random
}  // namespace __gk

__GK_DEVICE unsigned curand(curandStatePhilox4_32_10* state) {
    uint4 words = state->output;
    unsigned index = state->STATE;
    state->STATE = (index + 1) % 4;
    if (index == 3) __gk::random::philox_advance(state, 1, 0);
    return __gk::random::pick(index, words.x, words.y, words.z, words.w);
}

__GK_DEVICE uint4 curand4(curandStatePhilox4_32_10* state) {
    using __gk::random::pick;
    uint4 a = state->output;
    __gk::random::philox_advance(state, 1, 0);
    uint4 b = state->output;
    unsigned index = state->STATE;
    return {pick(index, a.x, a.y, a.z, a.w), pick(index, a.y, a.z, a.w, b.x), pick(index, a.z, a.w, b.x, b.y),
            pick(index, a.w, b.x, b.y, b.z)};
}

__GK_DEVICE void skipahead(unsigned long long count, curandStatePhilox4_32_10* state) {
    unsigned index = state->STATE + count % 4;
    state->STATE = index % 4;
    __gk::random::philox_advance(state, count / 4 + index / 4, 0);
}

__GK_DEVICE void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10* state) {
    __gk::random::philox_advance(state, 0, count);
}

__GK_DEVICE void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                             curandStatePhilox4_32_10* state) {
    curandStatePhilox4_32_10 fresh = {{}, {}, {unsigned(seed), unsigned(seed >> 32)}, unsigned(offset % 4)};
    __gk::random::philox_advance(&fresh, offset / 4, subsequence);
    *state = fresh;
}
