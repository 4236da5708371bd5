// Which constructor or assignment a braced list reaches: one that converts values, or one that takes bits.
// launch: grid=1,1,1 block=16,1,1 shared=0
// compare: exact
#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <class Pair> __device__ Pair returned(unsigned short a, unsigned short b) { return {a, b}; }

template <class One, class Pair, class Raw, class RawPair> __device__ void each(unsigned word, unsigned* out) {
    unsigned short a = word & 255, b = word >> 24;
    float f = a / 8.0f;
    Pair pairs[20];
    pairs[0] = {a, b};
    pairs[1] = {f, -f};
    pairs[2] = {int(a), 2.5};
    pairs[3] = {One(f), b};
    pairs[4] = {};
    pairs[5] = {pairs[1]};
    pairs[6] = RawPair{a, b};
    pairs[7] = {RawPair{b, a}};
    pairs[8] = {Raw{a}, Raw{b}};
    pairs[9] = Pair{a, b};
    pairs[10] = returned<Pair>(a, b);
    pairs[11] = __hadd2(Pair{a, b}, {f, 1});
    pairs[12].x = {a};
    pairs[12].y = {f};
    pairs[13].x = One{b};
    pairs[13].y = Raw{b};
    volatile One shaky;
    shaky = Raw{a};
    pairs[14].x = Raw(shaky);
    pairs[14].y = true;
    RawPair bits = pairs[1];
    pairs[15] = {bits.x >> 8, bits.y >> 8};
    Pair row[2] = {{a, 0}, {0.5f, b}};
    pairs[16] = row[word >> 8 & 1];
    pairs[17] = {'a', 7ull};
    pairs[18] = word & 1 ? Pair{1, 2} : Pair(RawPair{1, 2});
    pairs[19] = Pair();
    for (int i = 0; i < 20; i++) memcpy(&out[16 * i], &pairs[i], 4);
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x;
    each<__half, __half2, __half_raw, __half2_raw>(in[t], out + t);
    each<__nv_bfloat16, __nv_bfloat162, __nv_bfloat16_raw, __nv_bfloat162_raw>(in[t], out + 512 + t);
}
