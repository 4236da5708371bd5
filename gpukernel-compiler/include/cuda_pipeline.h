// The C interface to asynchronous copies.
#pragma once
#define _CUDA_PIPELINE_H_

#include <cuda_pipeline_primitives.h>
