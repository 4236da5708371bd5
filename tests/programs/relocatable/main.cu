// Device code that calls functions and reads variables of other files.
#include "shared.h"

__global__ void use(int* out) { out[threadIdx.x] = twice(scaled(threadIdx.x + 1, threadIdx.x % 3)) + area_of_square(threadIdx.x); }

int main() {
    int *out, host[4], value = 11;
    CHECK(cudaMalloc(&out, sizeof host));
    CHECK(cudaMemcpyToSymbol(factors, &value, sizeof value, sizeof value));
    use<<<1, 4>>>(out);
    CHECK(cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost));
    printf("%d %d %d %d, and %d on the host\n", host[0], host[1], host[2], host[3], twice(4));
    CHECK(cudaMemcpyFromSymbol(&value, calls, sizeof value));
    printf("%d calls\n", value);

    PRINT(total);
    add_to_own<<<1, 1>>>(3);
    add_to_total<1><<<1, 1>>>();
    add_to_total<1000><<<1, 1>>>();
    PRINT(run_in_library());
    CHECK(cudaMemcpyFromSymbol(&value, own, sizeof value));
    printf("own = %d\n", value);
    CHECK(cudaDeviceSynchronize());
    PRINT(total);
}
