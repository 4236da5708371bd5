// Signed generators that wrap, constants too large for their type, and bytes read as bools.
// launch: grid=1,1,1 block=64,1,1 shared=0
// compare: exact
__device__ int to_int(float x) { return x; }
__device__ unsigned to_unsigned(float x) { return x; }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    const int t = threadIdx.x, rounds = 20 + (in[0] & 7);
    unsigned* mine = out + 12 * t;

    int state = in[t];
    for (int i = 0; i < rounds; ++i) {
        state = state * 1103515245 + 12345;
        mine[0] += abs(state) % 100;
        mine[1] += state < 0;
        mine[2] += state / 65536 % 32768;
    }
    int hash = 5381;
    for (int i = 0; i < rounds; ++i) hash = hash * 33 + (in[t + i] & 127);
    mine[3] = hash % 1000;

    int nearest = INFINITY, large = 1e10;
    mine[4] = min(nearest, (int)in[t]);
    mine[5] = large;
    mine[6] = to_int(-INFINITY);
    mine[7] = to_unsigned(5e9f);
    mine[8] = to_unsigned(-1.f) + 1;

    const bool* flags = (const bool*)in;
    mine[9] = flags[t] ? 1 : 2;
    if (flags[t + 64]) mine[10] = 3;
}
