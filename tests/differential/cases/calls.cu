// What must stay right inside functions that are not inlined.
#include "support.h"

#define ENTRY(name) extern "C" __global__ void name(const unsigned* in, unsigned* out, int n, int)

__device__ __noinline__ unsigned* pick(unsigned* a, unsigned* b, unsigned which) { return which & 1 ? a : b; }
__device__ __noinline__ void stir(unsigned* cell, unsigned x) { *cell = *cell * 31 + x + threadIdx.x + blockIdx.x; }
__device__ __noinline__ void stir_twice(unsigned* cell, unsigned x) {
    unsigned own[2] = {x, 1};
    stir(&own[x & 1], 5);
    stir(cell, own[0] ^ own[1]);
}

// One function gets pointers into each space, and one that may point into any.
ENTRY(spaces) {
    __shared__ unsigned tile[48];
    unsigned t = threadIdx.x, own = in[t], *cell = out + blockIdx.x * 48 + t;
    tile[t] = in[t + 1];
    stir_twice(&own, 1);
    stir_twice(tile + t, 2);
    stir_twice(cell, 3);
    stir_twice(pick(&own, pick(tile + t, cell, own >> 3), own >> 7), 4);
    __syncthreads();
    *cell += own + tile[47 - t];
}
LAUNCH(spaces, 0, 0, ({2, 1, 1}), ({48, 1, 1}))

// Under `cpu` the kernel's array moves to a buffer, and takes with it what the same function gets.
ENTRY(large_state) {
    unsigned t = threadIdx.x, state[300];
    for (int i = 0; i < 300; ++i) state[i] = in[(i + t) % INPUT_WORDS];
    stir_twice(&state[in[t] % 300], t);
    __syncthreads();
    stir_twice(&state[in[t + 1] % 300], t);
    for (int i = 0; i < 300; ++i) out[t] = out[t] * 3 + state[i];
}
LAUNCH(large_state, 0, 0, ({1, 1, 1}), ({40, 1, 1}))

__device__ __noinline__ void publish(unsigned* cell, unsigned x) { *cell = x; }
__device__ __noinline__ unsigned rounds(unsigned x) { return x % 3 + 2; }

// A uniform load follows a call that writes it, and a pure call counts the barriers.
ENTRY(uniform) {
    __shared__ unsigned tile[32];
    unsigned t = threadIdx.x, h = in[t];
    for (unsigned i = 0; i < rounds(n); ++i) {
        publish(tile + t, h);
        __syncthreads();
        h = h * 7 + tile[i] + tile[31 - t];
        __syncthreads();
    }
    out[t] = h;
}
LAUNCH(uniform, 0, 4, ({1, 1, 1}), ({32, 1, 1}))

__device__ __noinline__ bool try_lock(unsigned* lock) { return atomicCAS(lock, 0u, 1u) == 0; }
__device__ __noinline__ unsigned peek(unsigned* flag) { return atomicAdd(flag, 0u); }
__device__ __noinline__ unsigned wait_for(unsigned* flag) {
    unsigned seen;
    while ((seen = atomicAdd(flag, 0u)) == 0) SPIN;
    return seen;
}

// A thread waits for a later one: within a call, and in a loop around one.
ENTRY(waits) {
    __shared__ unsigned flags[3];
    unsigned t = threadIdx.x;
    if (t < 3) flags[t] = 0;
    __syncthreads();
    if (t == 0) out[0] = wait_for(flags);
    if (t == 1) while ((out[1] = peek(flags + 1)) == 0) SPIN;
    if (t == 63) atomicExch(flags, in[0] | 1), atomicExch(flags + 1, in[1] | 1);
    if (t % 32 == 2) {
        while (!try_lock(flags + 2)) SPIN;
        atomicAdd(out + 2, t);
        atomicExch(flags + 2, 0u);
    }
}
LAUNCH(waits, 0, 0, ({1, 1, 1}), ({64, 1, 1}))

__device__ unsigned inner(unsigned x, unsigned* above) {
    unsigned own = x * 5;
    if (x < 2) return ++*above;
    unsigned below = inner(x - 2, &own);
    return below * 3 + own + *above;
}

__device__ u64 odd(u64 x, unsigned depth);
__device__ unsigned even(unsigned* cell, unsigned depth) {
    if (depth == 0) return inner(*cell % 9, cell);
    unsigned below = odd(*cell * 0x10001ull, depth - 1) >> 7;
    return below + inner(depth, cell);
}
__device__ u64 odd(u64 x, unsigned depth) {
    unsigned own = x >> 3;
    if (depth == 0) return x;
    u64 below = even(&own, depth - 1);
    return below * x + own;
}

// A recursive group that is entered at two functions, above another on the stack.
ENTRY(nested_recursion) {
    unsigned t = threadIdx.x, own = in[t];
    unsigned first = even(&own, t % 7);
    out[t] = first + odd(own, t % 5) % 1009;
    out[t] += even(out + 32 + t, 3);
}
LAUNCH(nested_recursion, 0, 0, ({1, 1, 1}), ({32, 1, 1}))

struct Node {
    const Node* next;
    __device__ virtual unsigned sum(unsigned depth) const { return depth; }
};
template <int N> struct Link : Node {
    __device__ unsigned sum(unsigned depth) const override { return depth ? next->sum(depth - 1) * N + depth : N; }
};

// Virtual calls among many classes share one switch, and still go 64 deep.
ENTRY(many_classes) {
    Link<3> a;
    Link<5> b;
    Link<7> c;
    Link<9> d;
    Link<11> e;
    a.next = &b, b.next = &c, c.next = &d, d.next = &e, e.next = &a;
    const Node* all[] = {&a, &b, &c, &d, &e};
    out[threadIdx.x] = all[in[threadIdx.x] % 5]->sum(threadIdx.x);
}
LAUNCH(many_classes, 0, 0, ({1, 1, 1}), ({64, 1, 1}))
