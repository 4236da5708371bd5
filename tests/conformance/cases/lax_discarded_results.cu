// Divisions by zero and shifts by the width, whose results are then thrown away.
// launch: grid=1,1,1 block=64,1,1 shared=0
// compare: exact
__device__ int quotient(int a, int b) { return a / b; }

__device__ unsigned funnel(unsigned high, unsigned low, int by) {
    return high << by | (low >> (32 - by) & -(by != 0));
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    const int t = threadIdx.x, count = in[t] & 3;
    unsigned* mine = out + 8 * t;

    int mean = (int)in[t + 64] / count;
    if (count == 0) mean = 77;
    mine[0] = mean;

    const unsigned rest = in[t + 128] % count;
    mine[1] = count ? rest : 5;

    const int never = quotient(in[t], 0);
    mine[2] = in[t] == 0 ? never : 6;

    int divisor = 0;
    if (in[t] & 4) { divisor = t + 1; mine[3] = 1; }
    const int share = 1000 / divisor;
    mine[4] = in[t] & 4 ? share : 3;

    mine[5] = funnel(in[t], in[t + 1], 0);
    mine[6] = funnel(in[t], in[t + 1], 4);
}
