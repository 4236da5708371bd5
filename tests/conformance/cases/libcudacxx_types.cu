// launch: grid=1,1,1 block=32,1,1 shared=0
// compare: f32 1e-5
// libcu++'s vocabulary types, and its complex numbers beside Thrust's.
// With NDEBUG, as in release builds, libcu++ declares a function of the C library itself.
#define NDEBUG
#include <cuda/functional>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/chrono>
#include <cuda/std/cmath>
#include <cuda/std/complex>
#include <cuda/std/limits>
#include <cuda/std/mdspan>
#include <cuda/std/numeric>
#include <cuda/std/optional>
#include <cuda/std/span>
#include <cuda/std/tuple>
#include <cuda/std/variant>
#include <thrust/complex.h>

namespace cs = cuda::std;

__device__ cs::optional<unsigned> first_even(cs::span<const unsigned> values) {
    for (unsigned value : values)
        if (value % 2 == 0) return value;
    return cs::nullopt;
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    int t = threadIdx.x;
    float* next = (float*)out + 32 * t;
    auto put = [&](auto z) { *next++ = z.real(), *next++ = z.imag(); };
    float x = in[t] % 401 / 100.0f - 2.005f, y = in[t + 32] % 301 / 100.0f - 1.505f;

    cs::complex<float> z(x, y), w(0.5f, x);
    put(z * w + 1.0f), put(z / w), put(cs::exp(z)), put(cs::log(z)), put(cs::sqrt(z));
    put(cs::conj(cs::complex<double>(x, y)) / cs::complex<double>(3, y));
    thrust::complex<float> u(x, y);
    put(u * u / (u + 3.0f)), put(thrust::sqrt(u)), put(thrust::exp(u)), put(thrust::polar(thrust::abs(u), y));

    cs::span<const unsigned> all(in, 4096);
    *next++ = first_even(all.subspan(t, 2)).value_or(1) % 1000;
    *next++ = cs::mdspan<const unsigned, cs::dextents<int, 2>, cs::layout_left>(in, 32, 4)(t, 3) % 1000;
    cs::array<float, 3> parts = {x, y, 2};
    *next++ = cs::accumulate(parts.begin(), parts.end(), -9.0f, cuda::maximum<float>()) + parts[t % 3];
    auto [count, power] = cs::make_tuple(cs::popcount(in[t]), cs::bit_ceil(in[t] % 500));
    *next++ = count + power + cs::countl_zero(in[t]) + cs::gcd(in[t] % 60, 24u);
    cs::variant<int, float> either = t;
    if (t % 3) either = y;
    *next++ = cs::visit([](auto value) { return float(value / 2); }, either);
    *next++ = cs::chrono::duration_cast<cs::chrono::seconds>(cs::chrono::milliseconds(in[t] % 99999)).count();
    *next++ = cs::log1p(x * x) + cs::log2(3 + y) + cs::log10(3 + x) + cs::logb(x) + cs::ilogb(y);
    *next++ = cs::isinf(cs::numeric_limits<float>::max() * x) + cs::hypot(x, y) + cs::fmax(x, y);
    *next++ = sizeof(cs::tuple<char, int, char>) + 100 * alignof(cs::complex<float>);
}
