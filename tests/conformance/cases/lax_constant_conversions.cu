// A constant float that is out of range or NaN converts to what the same value gives at run time.
// launch: grid=1,1,1 block=1,1,1 shared=0
// compare: exact
template <class To, class From> __device__ To through_call(From x) { return x; }

#define TO(T, value)                                   \
    {                                                  \
        T named;                                       \
        *o++ = (T)(value);                             \
        *o++ = through_call<T>(value);                 \
        *o++ = named = value;                          \
    }
#define EACH(value)                                                                       \
    TO(signed char, value) TO(unsigned char, value) TO(short, value) TO(unsigned short, value) \
    TO(int, value) TO(unsigned, value) TO(long long, value) TO(unsigned long long, value)

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    long long* o = (long long*)out;
    EACH(100.5f) EACH(200.f) EACH(300.f) EACH(-300.f) EACH(70000.f) EACH(1e10f) EACH(-INFINITY) EACH(NAN)
    EACH(-100.5) EACH(300.) EACH(40000.) EACH(-70000.) EACH(1e30) EACH((double)NAN) EACH(-(double)NAN)
    *o++ = __double2int_rn(NAN);
    *o++ = __float2ll_rz(NAN);
}
