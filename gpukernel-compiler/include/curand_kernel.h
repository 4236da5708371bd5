// cuRAND's device API.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include <curand.h>
#include <gpukernel/random/states.h>

#ifdef __CUDA__
#include <gpukernel/random/distributions.h>
#include <gpukernel/random/refused.h>
#endif

#endif
