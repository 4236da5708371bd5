// A bool whose byte is neither 0 nor 1 is true in a test, and is that signed byte as a number.
// launch: grid=1,1,1 block=64,1,1 shared=0
// compare: exact
struct Entry { bool flag; char rest[3]; };

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    const int t = threadIdx.x;
    __shared__ unsigned char bytes[128];
    bytes[t] = t % 2 ? in[t] : t / 2 % 4;
    bytes[t + 64] = t % 3;
    __syncthreads();
    const bool *a = (const bool*)bytes + t, *b = a + 64;
    unsigned* o = out + 16 * t;
    o[0] = *a == true;
    o[1] = *a != true;
    o[2] = *a == false;
    o[3] = *a == *b;
    o[4] = *a;
    o[5] = *a + 3 * *b;
    o[6] = *a & *b;
    o[7] = *a && *b;
    o[8] = !*a;
    o[9] = *a ? 1 : 0;
    o[10] = __float_as_uint(*a * 0.5f);
    o[11] = (long long)*a >> 32;
    *(bool*)(o + 12) = *a;
    const bool copy = *a;
    o[13] = copy;
    o[14] = ((const Entry*)in)[t].flag;
    o[15] = __float_as_uint(*a);
}
