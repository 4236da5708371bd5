// An input of class type goes through its conversion function, under every constraint.
// launch: grid=1,1,1 block=64,1,1 shared=0
// compare: exact
#include "../converting_operands.h"

template <class T, T Value> struct Constant {
    __host__ __device__ constexpr operator T() const { return Value; }
};
template <class T> struct Next {
    T value;
    __device__ operator T() const { return value + 1; }
};
struct Widened {
    int value;
    __device__ operator long long() const { return value; }
};
struct Large {
    unsigned words[5];
    __device__ operator unsigned&() { return words[3]; }
};
struct Counting {
    unsigned calls;
    __device__ operator unsigned() { return ++calls; }
};
struct Derived : Next<unsigned> {};
struct Fields { unsigned low : 5, high : 27; };
enum class Colour : unsigned { red = 6 };

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x, x = in[t], *o = out + 16 * t;
    unsigned long long wide;
    unsigned short narrow;
    float single;
    double real;

    asm("add.u16 %0, %1, 3;" : "=h"(narrow) : "h"(Next<short>{short(x)}));
    o[0] = narrow;
    asm("add.f32 %0, %1, %1;" : "=f"(single) : "f"(Next<float>{float(x >> 12)}));
    o[1] = single;
    asm("add.f64 %0, %1, %1;" : "=d"(real) : "d"(Next<double>{double(x >> 4)}));
    o[2] = real;
    asm("shr.u64 %0, %1, 20;" : "=l"(wide) : "l"(Widened{int(x)}));
    o[3] = wide;
    asm("ld.u32 %0, [%1];" : "=r"(o[4]) : "l"(Next<const unsigned*>{in + t}));

    Large large = {{1, 2, 3, x, 5}};
    asm("not.b32 %0, %1;" : "=r"(o[5]) : "r"(large));
    Counting counting = {t};
    asm("mul.lo.u32 %0, %1, %1;" : "=r"(o[6]) : "r"(counting));
    o[7] = counting.calls;
    o[8] = difference(((const Derived*)in)[t], Constant<int, 9>());
    o[9] = difference(x, Colour::red);
    SHIFT(o[10], Next<unsigned>{x}, (Constant<int, 7>()));
    asm("add.u32 %0, %0, %1;" : "+r"(o[11]) : "r"(Next<unsigned>{x}));

    // These have no class, and stand beside operands that do.
    volatile unsigned kept = x;
    asm("add.u32 %0, %1, %2;" : "=r"(o[12]) : "r"(((const Fields*)in)[t].high), "r"(kept));
    asm("add.u32 %0, %1, %2;" : "=r"(o[13]) : "r"(x), "n"(true));
    asm("add.u32 %0, %1, %2;" : "=r"(o[14]) : "r"(x), "n"((unsigned char)200));
    asm("add.u32 %0, %1, %2;" : "=r"(o[15]) : "r"(x), "n"(Constant<bool, true>()));
}
