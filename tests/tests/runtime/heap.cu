#include <assert.h>

// Each thread takes a block of its own size and fills it with its number.
extern "C" __global__ void take(unsigned long long* blocks, const unsigned* words) {
    unsigned t = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned* block = (unsigned*)malloc(words[t] * sizeof(unsigned));
    for (unsigned i = 0; block && i < words[t]; i++) block[i] = t;
    blocks[t] = (unsigned long long)block;
}

// Counts the words of each block that no longer hold its number.
extern "C" __global__ void audit(const unsigned long long* blocks, const unsigned* words, unsigned* spoiled) {
    unsigned t = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned* block = (const unsigned*)blocks[t];
    for (unsigned i = 0; block && i < words[t]; i++) spoiled[t] += block[i] != t;
}

extern "C" __global__ void give_back(const unsigned long long* blocks) {
    free((void*)blocks[blockIdx.x * blockDim.x + threadIdx.x]);  // frees
}

__device__ __noinline__ bool holds(const unsigned* block, unsigned words, unsigned value) {
    for (unsigned i = 0; i < words; i++) {
        if (block[i] != value) return false;
    }
    return true;
}

// Threads allocate and free while the others do, and never hold more than the heap has.
extern "C" __global__ void churn(unsigned rounds) {
    unsigned t = blockIdx.x * blockDim.x + threadIdx.x, state = t;
    for (unsigned round = 0; round < rounds; round++) {
        state = state * 69069 + 1;
        unsigned words = 1 + (state >> 26);
        unsigned* block = new unsigned[words];
        assert(block);
        for (unsigned i = 0; i < words; i++) block[i] = state;
        assert(holds(block, words, state));
        delete[] block;
    }
}
