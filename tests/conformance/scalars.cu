// For the compilers alone: the cases have no scalar parameter that a launch could fix.
extern "C" __global__ void test(double* out, bool flag, char c, short s, int i, long long l, float f, double d) {
    out[threadIdx.x] = __shfl_xor_sync(~0u, flag ? c + s + i + threadIdx.x : l, 1) * f + d;
}
