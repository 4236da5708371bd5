// The intrinsics, and the device's part of the C library.
#pragma once
#define __DEVICE_FUNCTIONS_H__

#ifdef __CUDA__
#include <gpukernel/atomics.h>
#include <gpukernel/execution.h>
#include <gpukernel/heap.h>
#include <gpukernel/integer.h>
#include <gpukernel/memory.h>
#include <gpukernel/printf.h>
#include <gpukernel/simd.h>
#include <gpukernel/warp.h>
#endif
