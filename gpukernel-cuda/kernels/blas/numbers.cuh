// The types of elements, and those in which they are summed.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <type_traits>

#define INLINE __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

template <class Real> struct Complex {
    Real re, im;
    Complex() = default;
    INLINE Complex(Real re, Real im = 0) : re(re), im(im) {}
    INLINE Complex operator+(Complex z) const { return {re + z.re, im + z.im}; }
    INLINE Complex operator-(Complex z) const { return {re - z.re, im - z.im}; }
    INLINE Complex operator*(Complex z) const { return {re * z.re - im * z.im, re * z.im + im * z.re}; }
    INLINE bool operator==(Complex z) const { return re == z.re && im == z.im; }
    // Scaled, so that the divisor's square cannot overflow.
    INLINE Complex operator/(Complex z) const {
        Real scale = fabs(z.re) + fabs(z.im);
        Complex unit(z.re / scale, -z.im / scale), product = Complex(re / scale, im / scale) * unit;
        Real norm = unit.re * unit.re + unit.im * unit.im;
        return {product.re / norm, product.im / norm};
    }
};

template <class T> INLINE T conjugate_if(bool, T value) { return value; }
template <class Real> INLINE Complex<Real> conjugate_if(bool condition, Complex<Real> z) {
    return {z.re, condition ? -z.im : z.im};
}

// Kernels are named after these, and so are the variants of `Type` in src/blas/types.rs.
using f16 = __half;
using bf16 = __nv_bfloat16;
using f32 = float;
using f64 = double;
using c32 = Complex<float>;
using c64 = Complex<double>;
using i8 = signed char;
using i32 = int;

// The values of cudaDataType.
enum Type : int { F32 = 0, F64 = 1, F16 = 2, I8 = 3, C32 = 4, C64 = 5, I32 = 10, BF16 = 14 };

template <class T>
using SumOf = std::conditional_t<sizeof(T) == 1, i32, std::conditional_t<sizeof(T) == 2, f32, T>>;

// Calls `use` with a value of `type`, which must be one that is summed as `Sum`.
template <class Sum, class Use> INLINE void with_type(Type type, Use use) {
    if constexpr (std::is_same_v<Sum, f32>) {
        if (type == F16) return use(f16());
        if (type == BF16) return use(bf16());
    }
    use(Sum());
}

// Neighbours in memory that one access moves.
template <class T, int N> struct alignas(N * sizeof(T) < 16 ? N * sizeof(T) : 16) Run {
    T at[N];
};
