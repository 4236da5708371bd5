// How the cases report the runtime API's errors. It is valid C and C++.
#pragma once

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(...)                                                                     \
    do {                                                                               \
        cudaError_t error_ = (__VA_ARGS__);                                            \
        if (error_ != cudaSuccess) {                                                   \
            printf("%s failed with %s\n", #__VA_ARGS__, cudaGetErrorName(error_));     \
            exit(1);                                                                   \
        }                                                                              \
    } while (0)

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

// Shows the error of a launch with <<<>>>.
#define SHOW_LAUNCH(...)                                                               \
    do {                                                                               \
        cudaGetLastError();                                                            \
        __VA_ARGS__;                                                                   \
        printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(cudaGetLastError()));        \
    } while (0)

#define PRINT(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))
