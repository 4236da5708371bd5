// Statements and expressions that nvcc takes and clang does not.
// launch: grid=1,1,1 block=32,1,1 shared=0
// compare: exact
#define STEPS 4
constexpr int half_of_steps = STEPS / 2;
const float ratio = 2.5f;

struct Shape { static constexpr unsigned sides = 6; };
__device__ unsigned sides(const Shape& shape) {
    constexpr unsigned count = shape.sides;
    return count;
}

template <class T> __device__ unsigned low_bits(T x) { return (unsigned)x % 4; }

__device__ unsigned choose(unsigned x) {
    unsigned total = 1000;
    switch (x % 4) {
    case 0:
        const unsigned own = x / 4;
        total += own;
        break;
    case 1:
        unsigned kept = x, other = 3;
        total += kept * other;
    case 2:
        kept = 5;
        total += kept;
        break;
    default:
        total = 0;
    }
    return total;
}

template <bool High> __device__ unsigned pasted(unsigned x) {
    static constexpr char low[] = ".lo", high[] = ".hi";
    unsigned r;
    asm("mul%1.u32 %0, %2, %2;" : "=r"(r) : "C"(High ? high : low), "r"(x));
    return r;
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x, x = in[t], sum = 0;
#pragma unroll half_of_steps
    for (int i = 0; i < STEPS; i++) sum = sum * 3 + in[t + i];
#pragma unroll -1
    for (int i = 0; i < STEPS; i++)
#pragma unroll
    {
        sum ^= sum >> 3;
    }
    if (x & 1) sum++;
#pragma unroll
    else sum--;
    out[t] = sum;

    const void* bytes = in;
    bytes += 4 * t + 8;
    bytes -= 4;
    out[32 + t] = *static_cast<const unsigned*>(bytes + 12) ^ *(const unsigned*)(bytes - 4);
    out[64 + t] = low_bits((const char*)in + t) + 10 * low_bits(x % 64 + 0.5f) + 100 * (in > 0);

    constexpr unsigned scaled = ratio * 4;
    out[96 + t] = choose(x) + sides(Shape()) * scaled;

    int cast;
    unsigned low, high;
    asm volatile volatile("{ .reg .b32 %t, %tmp; add.u32 %t, %2, 1; mov.u32 %tmp, %" "laneid; add.u32 %0, %t, %tmp;"
                          "shr.u32 %" "1, %3, 9; }" : "=r"(low) "=r"(high) : "r"(x) "r"(sum));
    asm("not.b32 %0, %1;" : "=r"((unsigned)cast) : "r"(x));
    out[128 + t] = low ^ high ^ cast;
    out[160 + t] = pasted<false>(x) ^ pasted<true>(x);
}

void launch(const unsigned* in, unsigned* out) { test << <{1, 1}, 32 >> > (in, out); }
