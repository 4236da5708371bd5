#include <cuda_bf16.h>
#include <cuda_fp16.h>

struct Pair { float x, y; };
struct Body { float3 position; float mass; };
struct Flags { const int* data; unsigned low : 3, high : 5; };
struct Tag {};
struct Tagged { Tag tag; int* out; };
struct Gap { unsigned char small; unsigned long long large; };

__device__ __half scale;
__device__ float4 corner = {1, 2, 3, 4};
__device__ Pair pairs[2];
__device__ Gap stored;

__global__ void halves(__half h, const __nv_bfloat16* b, float* out) { *out = float(h) + float(*b); }
__global__ void vectors(const float4* in, float* out) { *out = in->x + in->w; }
__global__ void body(Body b, float* out) { *out = b.position.z * b.mass; }
__global__ void pair(Pair p, float* out) { *out = p.x - p.y; }
__global__ void untyped(void* in, float* out) { *out = *static_cast<float*>(in); }
__global__ void overwritten(void* out) { *static_cast<float*>(out) = 1; }
__global__ void flags(Flags f, Tagged t) { *t.out = *f.data + f.low * f.high; }
__global__ void copy_out(Gap gap, unsigned char* out) { memcpy(out, &gap, sizeof gap); }
