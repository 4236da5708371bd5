// Each kernel stays in bounds if `i` is 0, and otherwise fails on the line that names it.
#define KERNEL(name) extern "C" __global__ void name(int *data, int i)

__device__ unsigned address(const void *pointer) { return __cvta_generic_to_shared(pointer); }

KERNEL(load_matrix) {
    __shared__ int4 tile[16];
    tile[threadIdx.x % 16] = {};
    __syncthreads();
    unsigned row = address(tile) + 16 * (threadIdx.x + i);
    int *to = data + 2 * threadIdx.x;
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];" : "=r"(to[0]), "=r"(to[1]) : "r"(row)); // load_matrix
}

KERNEL(store_matrix) {
    extern __shared__ int pool[];
    asm volatile("stmatrix.sync.aligned.m8n8.x1.b16 [%0], {%1};" : : "l"(pool + 4 * threadIdx.x + i), "r"(i)); // store_matrix
}

KERNEL(copy_from) {
    extern __shared__ int pool[];
    unsigned to = address(pool + 4 * threadIdx.x), size = threadIdx.x < 16 + i ? 16 : 0;
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" : : "r"(to), "l"(data + 4 * threadIdx.x), "r"(size)); // copy_from
    asm volatile("cp.async.wait_all;");
}

KERNEL(copy_to) {
    __shared__ int first[32], second[32];
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" : : "r"(address(second + threadIdx.x)), "l"(data));
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" : : "r"(address(first) + 4 * (threadIdx.x + i)), "l"(data)); // copy_to
    asm volatile("cp.async.wait_all;");
}
