#include <curand_kernel.h>

__global__ void poisson(int* out, int lambda) {
    curandStatePhilox4_32_10_t state;
    curand_init(1, 0, 0, &state);
    *out = curand_poisson(&state, lambda);
}
