// Level 1. A vector is a matrix of one column, and a real number a complex one without an imaginary part.
#include "operands.cuh"

constexpr int THREADS = 256;

template <class Real> INLINE Complex<Real> read(const void* data, Type type, long index) {
    if (type == C32 || type == C64) return ((const Complex<Real>*)data)[index];
    Real value;
    with_type<Real>(type, [&](auto like) { value = Real(((const decltype(like)*)data)[index]); });
    return value;
}

template <class Real, class Void> INLINE Complex<Real> read(const Strided<Void>& x, long row) {
    return conjugate_if(x.is_conjugated, read<Real>(x.data, x.type, x.first + row * x.row_stride));
}

template <class Real> INLINE Complex<Real> read(const Scalar& scalar) {
    if (scalar.address) return read<Real>(scalar.address, scalar.type, 0);
    Complex<Real> value;
    memcpy(&value, scalar.bits, sizeof value);
    return value;
}

template <class Real> INLINE void write(const Target& x, long row, Complex<Real> value) {
    if (x.type == C32 || x.type == C64) *x.at<Complex<Real>>(0, row, 0) = value;
    else with_type<Real>(x.type, [&](auto like) { *x.at<decltype(like)>(0, row, 0) = value.re; });
}

// A real factor multiplies each part alone, so that an infinite part does not spoil the other.
template <class Real> INLINE Complex<Real> times(Complex<Real> factor, Complex<Real> z) {
    return factor.im == 0 ? Complex<Real>(factor.re * z.re, factor.re * z.im) : factor * z;
}

template <class Real> INLINE void scale(const Target& x, const Scalar& alpha, int n) {
    long row = long(blockIdx.x) * THREADS + threadIdx.x;
    if (row < n) write(x, row, times(read<Real>(alpha), read<Real>(x, row)));
}

template <class Real> INLINE void rotate(const Target& x, const Target& y, const Scalar& cosine, const Scalar& sine, int n) {
    long row = long(blockIdx.x) * THREADS + threadIdx.x;
    if (row >= n) return;
    Complex<Real> c = read<Real>(cosine), s = read<Real>(sine), u = read<Real>(x, row), v = read<Real>(y, row);
    write(x, row, times(c, u) + times(s, v));
    write(y, row, times(c, v) - times(conjugate_if(true, s), u));
}

// These move bits, so they take the number of 16-bit words in an element, and strides in such words.
extern "C" __global__ void __launch_bounds__(THREADS) copy(Source x, Target y, int n, int words) {
    long index = long(blockIdx.x) * THREADS + threadIdx.x, row = index / words;
    if (row < n) *y.at<short>(0, row, index % words) = *x.at<short>(0, row, index % words);
}

extern "C" __global__ void __launch_bounds__(THREADS) exchange(Target x, Target y, int n, int words) {
    long index = long(blockIdx.x) * THREADS + threadIdx.x, row = index / words;
    if (row >= n) return;
    short *u = x.at<short>(0, row, index % words), *v = y.at<short>(0, row, index % words), old = *u;
    *u = *v;
    *v = old;
}

enum Reduction : int { DOT, ABSOLUTE_SUM, NORM, LARGEST, SMALLEST };

// What is known of some of the elements. A norm sums the squares of small, middling and large numbers apart, each
// scaled so that it neither overflows nor vanishes.
template <class Real> struct Partial {
    Real sums[3];
    // Of an extreme, counted from 1; 0 for none.
    int position;

    static constexpr bool SINGLE = sizeof(Real) == 4;
    static constexpr Real SMALL = SINGLE ? 0x1p-50 : 0x1p-500, LARGE = SINGLE ? 0x1p44 : 0x1p480;
    static constexpr Real UP = SINGLE ? 0x1p90 : 0x1p600, DOWN = SINGLE ? 0x1p-84 : 0x1p-544;

    INLINE void add_square(Real x) {
        Real size = fabs(x), up = size * UP, down = size * DOWN;
        if (size < SMALL) sums[0] += up * up;
        else if (size > LARGE) sums[2] += down * down;
        else sums[1] += size * size;
    }

    INLINE Real norm() const {
        if (sums[2] > 0) return sqrt(sums[2] + sums[1] * DOWN * DOWN) * (1 / DOWN);
        return sums[0] == 0 || sums[1] != sums[1] ? sqrt(sums[1]) : hypot(sqrt(sums[1]), sqrt(sums[0]) * (1 / UP));
    }

    INLINE void merge(Reduction reduction, Partial other) {
        if (reduction < LARGEST) {
            UNROLL for (int i = 0; i < 3; i++) sums[i] += other.sums[i];
            return;
        }
        bool is_better = reduction == LARGEST ? other.sums[0] > sums[0] : other.sums[0] < sums[0];
        bool is_earlier = other.sums[0] == sums[0] && other.position < position;
        if (other.position && (!position || is_better || is_earlier)) *this = other;
    }
};

// With `blocks` of more than one, each leaves its part in `partials`. A launch of one block with `merged` of those
// in place of elements then finishes.
template <class Real>
INLINE void reduce(Reduction reduction, const Source& x, const Source& y, int n, int blocks, int merged, Partial<Real>* partials,
                   const Target& result) {
    __shared__ Partial<Real> all[THREADS];
    Partial<Real> mine = {};
    if (threadIdx.x < merged) mine = partials[threadIdx.x];
    for (long row = blockIdx.x * THREADS + threadIdx.x; row < n; row += blocks * THREADS) {
        Complex<Real> value = read<Real>(x, row);
        if (reduction == DOT) {
            value = value * read<Real>(y, row);
            mine.sums[0] += value.re;
            mine.sums[1] += value.im;
        } else if (reduction == NORM) {
            mine.add_square(value.re);
            mine.add_square(value.im);
        } else {
            mine.merge(reduction, {{fabs(value.re) + fabs(value.im)}, int(row + 1)});
        }
    }
    all[threadIdx.x] = mine;
    ROLLED for (int by = THREADS / 2; by; by /= 2) {
        __syncthreads();
        if (threadIdx.x < by) {
            mine.merge(reduction, all[threadIdx.x + by]);
            all[threadIdx.x] = mine;
        }
    }
    if (threadIdx.x > 0) return;
    if (blocks > 1) partials[blockIdx.x] = mine;
    else if (reduction >= LARGEST) *result.at<int>(0, 0, 0) = mine.position;
    else write(result, 0, Complex<Real>(reduction == NORM ? mine.norm() : mine.sums[0], mine.sums[1]));
}

#define VECTORS(Real)                                                                                                 \
    extern "C" __global__ void __launch_bounds__(THREADS) scale_##Real(Target x, Scalar alpha, int n) {               \
        scale<Real>(x, alpha, n);                                                                                     \
    }                                                                                                                 \
    extern "C" __global__ void __launch_bounds__(THREADS) rotate_##Real(Target x, Target y, Scalar c, Scalar s, int n) { \
        rotate<Real>(x, y, c, s, n);                                                                                  \
    }                                                                                                                 \
    extern "C" __global__ void __launch_bounds__(THREADS)                                                             \
        reduce_##Real(Reduction reduction, Source x, Source y, int n, int blocks, int merged, Partial<Real>* partials, \
                      Target result) {                                                                                \
        reduce(reduction, x, y, n, blocks, merged, partials, result);                                                 \
    }

VECTORS(f32)
VECTORS(f64)
