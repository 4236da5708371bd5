// The shapes are also in src/blas/plan.rs. Each fits the 48 KiB of shared memory that NVIDIA's OpenCL has.
#include "tensor.cuh"

#define SHAPES(T)                                           \
    TENSOR(tensor_large, T, 128, 128, 32, 64, 64, 3, false) \
    TENSOR(tensor_medium, T, 64, 64, 32, 32, 32, 4, false)  \
    TENSOR(tensor_small, T, 32, 32, 64, 16, 16, 4, false)   \
    TENSOR(tensor_listed, T, 64, 64, 32, 32, 32, 4, true)

SHAPES(f16)
SHAPES(bf16)
