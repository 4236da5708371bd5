// Each marked kernel is refused at its line with those words, and the file's other kernel is not.
#include <cooperative_groups.h>
#include <cuda_pipeline.h>
#include <curand_kernel.h>

texture<float, 2> legacy;
surface<void, 2> legacy_surface;
typedef cudaTextureObject_t Object;

__global__ void accepted(float* o) { *o = 1; }

__global__ void reference(float* o) { *o = tex2D(legacy, 1, 2); }  // refused: texture

#define KERNEL(...) extern "C" __global__ void NAMED(__LINE__)(Object t, curandState* s, float* o) { __VA_ARGS__; }
#define NAMED(line) JOINED(line)
#define JOINED(line) line_##line

KERNEL(*o = __isConstant(o))  // refused: __isConstant
KERNEL(*o = tex1Dfetch<double>(t, 1))  // refused: a texture fetch of this type
KERNEL(surf1Dwrite(float3(), t, 0))  // refused: a surface access of this size
KERNEL(bool resident; *o = tex2D<float>(t, 1, 2, &resident))  // refused: sparse
KERNEL(surf2Dwrite(*o, legacy_surface, 4, 2))  // refused: surface reference
KERNEL(*o = texCubemap<float>(t, 1, 2, 3))  // refused: cubemap
KERNEL(*o = texCubemapLod<float>(t, 1, 2, 3, 0))  // refused: cubemap
KERNEL(*o = texCubemapGrad<float>(t, 1, 2, 3, float4(), float4()))  // refused: cubemap
KERNEL(surfCubemapread(o, t, 1, 2, 3))  // refused: cubemap
KERNEL(surfCubemapwrite(*o, t, 1, 2, 3))  // refused: cubemap
KERNEL(*o = texCubemapLayered<float>(t, 1, 2, 3, 0))  // refused: cubemap
KERNEL(*o = texCubemapLayeredLod<float>(t, 1, 2, 3, 0, 0))  // refused: cubemap
KERNEL(*o = texCubemapLayeredGrad<float>(t, 1, 2, 3, 0, float4(), float4()))  // refused: cubemap
KERNEL(surfCubemapLayeredread(o, t, 1, 2, 3, 0))  // refused: cubemap
KERNEL(surfCubemapLayeredwrite(*o, t, 1, 2, 3, 0))  // refused: cubemap
KERNEL(curand_init((unsigned*)o, 2, (curandStateSobol32*)s))  // refused: Sobol
KERNEL(skipahead(1, (curandStateScrambledSobol64*)s))  // refused: Sobol
KERNEL(*o = curand_normal((curandStateSobol64*)s))  // refused: Sobol
KERNEL(*o = curand((curandStateMtgp32*)s))  // refused: MTGP32
KERNEL(*o = curand_discrete(s, nullptr))  // refused: curand_discrete
KERNEL(*o = curand_discrete4((curandStatePhilox4_32_10_t*)s, nullptr).x)  // refused: curand_discrete4
KERNEL(*o = curand_mtgp32_single((curandStateMtgp32*)s))  // refused: MTGP32

namespace cg = cooperative_groups;

KERNEL(cg::this_cluster().sync())  // refused: cluster
KERNEL(*o = *cg::this_cluster().map_shared_rank(o, 1))  // refused: cluster
KERNEL(*o = cg::this_cluster().query_shared_rank(o))  // refused: cluster

struct Base { __device__ virtual void act() {} };
struct Derived : Base {};

__global__ void downcast(Base* base, bool* o) { *o = dynamic_cast<Derived*>(base); }  // refused: `dynamic_cast` is not
__global__ void jump(int* o) { void* to[] = {&&a, &&b, &&c}; goto *to[*o]; a: ++o[1]; b: ++o[2]; c:; }  // refused: computed `goto`
