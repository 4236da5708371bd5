// Each kernel is right for `i` = 1. The tests find a faulty line by the comment that names its kernel.
#include <cooperative_groups.h>

#define KERNEL(name) __global__ void name(int *out, const int *absent, int i)

KERNEL(view_write) {
    out[i] = 7; // view_write
}

KERNEL(view_read) {
    out[0] = out[i] + 7; // view_read
}

KERNEL(one_thread) {
    __shared__ int seen[64];
    seen[threadIdx.x] = 7;
    __syncthreads();
    if (blockIdx.x == 1 && threadIdx.x == 37) atomicAdd(out + i, seen[0]); // one_thread
    __syncthreads();
}

KERNEL(walk) {
    __shared__ int other[2];
    for (int *p = i > 100 ? other : out; i >= 0; i--) *p++ = 0; // walk
    out[0] = 7;
}

KERNEL(shared) {
    __shared__ int tile[4];
    tile[i] = 7; // shared
    __syncthreads();
    out[0] = tile[1];
}

KERNEL(dynamic_shared) {
    extern __shared__ int pool[];
    pool[i] = 7; // dynamic_shared
    __syncthreads();
    out[0] = pool[1];
}

KERNEL(local) {
    int digits[3] = {i, 7, i};
    out[0] = digits[i]; // local
}

KERNEL(local_constant) {
    int pair[2] = {7, 7}, end = 2;
    if (i != 1) pair[end] = 0; // local_constant
    out[0] = pair[1];
}

__device__ int table[2] = {0, 7};

KERNEL(variable) {
    out[0] = table[i]; // variable
}

KERNEL(through_memory) {
    __shared__ int *volatile kept;
    kept = out;
    __syncthreads();
    kept[i] = 7; // through_memory
}

KERNEL(through_integer) {
    *(int *)((size_t)out + sizeof(int) * i) = 7; // through_integer
}

KERNEL(null_argument) {
    out[0] = i == 1 ? 7 : absent[i]; // null_argument
}

KERNEL(null_constant) {
    int *nowhere = nullptr;
    if (i != 1) *nowhere = 1; // null_constant
    out[0] = 7;
}

KERNEL(misaligned) {
    *(int *)((char *)out + i - 1) = 7; // misaligned
}

KERNEL(misaligned_view) {
    if (i != 1) *(int2 *)out = make_int2(i, i); // misaligned_view
    out[0] = 7;
}

KERNEL(division) {
    out[0] = 7 / i; // division
}

KERNEL(constant_division) {
    int zero = 0;
    out[0] = i == 1 ? 7 : i % zero; // constant_division
}

__device__ __noinline__ int *advance(int *from, int by) { return from + by; }
__device__ __noinline__ void put(int *cell) {
    *cell = 7; // in_a_call
}

KERNEL(in_a_call) {
    put(advance(out, i));
}

KERNEL(heap_block) {
    char *block = (char *)malloc(5);
    block[i] = 7; // heap_block
    out[0] = block[i];
    free(block);
}

KERNEL(heap_stored) {
    char *volatile block = new char[21];
    block[i] = 7; // heap_stored
    out[0] = block[i];
    delete[] block;
}

KERNEL(heap_freed) {
    int *block = new int(7);
    if (i != 1) delete block;
    out[0] = *block; // heap_freed
}

KERNEL(heap_full) {
    int *block = (int *)malloc(i == 1 ? 4 : 1u << 30);
    *block = 7; // heap_full
    out[0] = *block;
}

KERNEL(after_grid_sync) {
    int *cell = out + i + out[0];
    cooperative_groups::this_grid().sync();
    *cell = 7; // after_grid_sync
}
