// How the cases report the driver API's errors.
#pragma once

#include <cuda.h>
#include "check.h"

static const char* driver_error_name(CUresult error) {
    const char* name = "no error of CUDA's";
    cuGetErrorName(error, &name);
    return name;
}

#define CHECK_CU(...)                                                                  \
    do {                                                                               \
        CUresult error_ = (__VA_ARGS__);                                               \
        if (error_ != CUDA_SUCCESS) {                                                  \
            printf("%s failed with %s\n", #__VA_ARGS__, driver_error_name(error_));    \
            exit(1);                                                                   \
        }                                                                              \
    } while (0)

#define SHOW_CU(...) printf("%s: %s\n", #__VA_ARGS__, driver_error_name(__VA_ARGS__))
