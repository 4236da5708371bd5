// A null pointer plus an offset is null only if the offset is zero.
// launch: grid=1,1,1 block=64,1,1 shared=0
// compare: exact
struct Views { const unsigned *absent, *present; };
__device__ Views views;

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    const int t = threadIdx.x, n = in[t] % 3;
    if (t == 0) views = {nullptr, in};
    __syncthreads();
    unsigned* o = out + 8 * t;
    const unsigned *none = nullptr, *maybe = in[t + 64] & 1 ? in : nullptr;
    o[0] = none + n == nullptr;
    o[1] = maybe + n == nullptr;
    o[2] = views.absent + n != nullptr;
    o[3] = views.present + n != nullptr;
    if (const unsigned* row = maybe + 4 * n) o[4] = 1 + (row == in);
    o[5] = maybe + n == maybe;
    o[6] = !(maybe + n + t % 2);
}
