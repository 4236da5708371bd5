// The conversions from integers that other libraries call themselves, and four log-normal doubles.
// launch: grid=1,1,1 block=32,1,1 shared=0
// compare: f32 2e-5
#include <curand_kernel.h>

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    float* o = (float*)out + 16 * threadIdx.x;
    uint4 bits = ((const uint4*)in)[threadIdx.x];
    float4 four = _curand_uniform4(bits);
    float2 pair = _curand_box_muller(bits.x | 1 << 20, bits.y);
    curandStatePhilox4_32_10_t state;
    curand_init(bits.z, threadIdx.x, 0, &state);
    double4 wide = curand_log_normal4_double(&state, 0.25, 0.5);
    double values[] = {_curand_uniform(bits.w), four.x, four.y, four.z, four.w, pair.x, pair.y, _curand_uniform_double(bits.x),
                       _curand_uniform_double_hq(bits.y, bits.z), wide.x, wide.y, wide.z, wide.w};
    for (double value : values) *o++ = value;
}
