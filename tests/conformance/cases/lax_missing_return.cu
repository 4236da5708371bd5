// Functions that end without returning the value that nobody uses.
// launch: grid=1,1,1 block=64,1,1 shared=0
// compare: exact
struct Triple { unsigned words[3]; };
struct Guard { __device__ ~Guard() {} };

struct Sum {
    unsigned value;
    __device__ Sum& operator+=(unsigned more) { value += more; }
};

__device__ int put(unsigned* out, unsigned value) { *out = value; }
__device__ int five_if_odd(unsigned value) { if (value & 1) return 5; }
__device__ bool count_up(unsigned* out) { for (int i = 0; i < 3; ++i) out[i] = i + 1; }
__device__ Triple put_three(unsigned* out) { *out = 3; }
__device__ Guard put_four(unsigned* out) { *out = 4; }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    const unsigned word = in[threadIdx.x];
    unsigned* mine = out + 9 * threadIdx.x;
    put(mine, word);
    const int five = five_if_odd(word);
    mine[1] = word & 1 ? five : 9;
    count_up(mine + 2);
    put_three(mine + 5);
    put_four(mine + 6);
    Sum sum = {1};
    sum += word;
    mine[7] = sum.value;
}
