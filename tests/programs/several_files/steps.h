#pragma once

#ifdef __cplusplus
extern "C" {
#endif
float* upload(const float* values, int count);
void add_offset(float* values, int count);
void multiply(float* values, int count);
#ifdef __cplusplus
}
#endif

#ifdef __CUDACC__
template <class T> __global__ void negate(T* values) { values[threadIdx.x] = -values[threadIdx.x]; }
#endif
