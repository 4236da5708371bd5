// nvcuda::wmma: a warp multiplies small matrices, on tensor cores where there are any.
#pragma once
#define __CUDA_MMA_H__

#include <gpukernel/wmma/emulated.h>
#include <gpukernel/wmma/tensor_cores.h>

namespace nvcuda {
namespace wmma {

// Rounds to tf32's 10 bits of fraction, ties away from zero.
__GK_DEVICE float __float_to_tf32(float a) {
    unsigned bits = __float_as_uint(a);
    return __uint_as_float((__builtin_isfinite(a) ? bits + 0x1000u : bits) & ~0x1fffu);
}

namespace __detail {

// Sub-byte elements are passed as void*.
template <class T, bool Packed = (element<T>::packed > 1)> struct memory { typedef typename element<T>::Storage type; };
template <class T> struct memory<T, true> { typedef void type; };

// The storage element that holds `value` in each of its `Packed` fields.
template <class T, int Packed, class Word> __GK_DEVICE T repeat(T value, held_as<T, T, Packed, Word>) {
    constexpr unsigned field = ~0u >> (32 - 32 / Packed);
    return (value & field) * (~0u / field);
}
template <class T, class Word> __GK_DEVICE T repeat(T value, held_as<T, T, 1, Word>) { return value; }

}  // namespace __detail

template <class Use, int M, int N, int K, class T, class Layout>
__GK_DEVICE void fill_fragment(fragment<Use, M, N, K, T, Layout>& f, const typename __detail::element<T>::Element& value) {
#pragma unroll
    for (int i = 0; i < f.num_storage_elements; ++i) f.x[i] = __detail::repeat(value, __detail::element<T>());
}

template <class Use, int M, int N, int K, class T, class Layout>
__GK_DEVICE void load_matrix_sync(fragment<Use, M, N, K, T, Layout>& f, const typename __detail::memory<T>::type* matrix,
                                  unsigned stride) {
    static_assert(__detail::one_of<Layout, row_major, col_major>::value, "loading an accumulator needs mem_row_major or mem_col_major");
    constexpr bool is_a = __is_same(Use, matrix_a), by_rows = __is_same(Layout, row_major);
    static_assert(K <= 16 || is_a == by_rows, "a sub-byte matrix_a must be row_major, and a matrix_b col_major");
    if (__GK_TENSOR_CORES(K)) {
        __detail::registers_of<Use, M, N, K, T> loaded;
        __detail::transfer<Use, M, N, K, T>::load(loaded.words, matrix, stride, by_rows);
        loaded.copy_to(f.x);
    } else {
        __detail::load_operand<is_a ? M : N, K, T>(f.x, (const typename __detail::element<T>::Storage*)matrix, stride, is_a == by_rows);
    }
}

template <int M, int N, int K, class T>
__GK_DEVICE void load_matrix_sync(fragment<accumulator, M, N, K, T>& f, const typename __detail::memory<T>::type* matrix,
                                  unsigned stride, layout_t layout) {
    if (__GK_TENSOR_CORES(K)) {
        __detail::registers_of<accumulator, M, N, K, T> loaded;
        __detail::transfer<accumulator, M, N, K, T>::load(loaded.words, matrix, stride, layout == mem_row_major);
        loaded.copy_to(f.x);
    } else {
        __detail::load_sums<M>(f.x, matrix, stride, layout);
    }
}

template <int M, int N, int K, class T>
__GK_DEVICE void store_matrix_sync(typename __detail::memory<T>::type* matrix, const fragment<accumulator, M, N, K, T>& f,
                                   unsigned stride, layout_t layout) {
    if (__GK_TENSOR_CORES(K)) {
        __detail::registers_of<accumulator, M, N, K, T> stored(f.x);
        __detail::transfer<accumulator, M, N, K, T>::store(stored.words, matrix, stride, layout == mem_row_major);
    } else {
        __detail::store_sums<M>(matrix, f.x, stride, layout);
    }
}

// d = a * b + c. As in PTX, only integer sums saturate.
template <int M, int N, int K, class T, class D, class C, class LayoutA, class LayoutB>
__GK_DEVICE void mma_sync(fragment<accumulator, M, N, K, D>& d, const fragment<matrix_a, M, N, K, T, LayoutA>& a,
                          const fragment<matrix_b, M, N, K, T, LayoutB>& b, const fragment<accumulator, M, N, K, C>& c,
                          bool saturate = false) {
    if (__GK_TENSOR_CORES(K)) {
        __detail::registers_of<matrix_a, M, N, K, T> left(a.x);
        __detail::registers_of<matrix_b, M, N, K, T> right(b.x);
        __detail::registers_of<accumulator, M, N, K, C> addend(c.x);
        __detail::registers_of<accumulator, M, N, K, D> sum;
        __detail::product<M, N, K, T, D, C>::run(sum.words, left.words, right.words, addend.words,
                                                 __is_same(LayoutA, row_major), __is_same(LayoutB, row_major), saturate);
        sum.copy_to(d.x);
    } else {
        __detail::multiply<M, N, K, T>(d, a, b, c, __detail::dot<T>(), saturate);
    }
}

__GK_DEVICE void bmma_sync(fragment<accumulator, 8, 8, 128, int>& d,
                           const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major>& a,
                           const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major>& b,
                           const fragment<accumulator, 8, 8, 128, int>& c,
                           experimental::bmmaBitOp op = experimental::bmmaBitOpXOR,
                           experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
    __detail::multiply<8, 8, 128, experimental::precision::b1>(d, a, b, c, __detail::bit_dot{op}, false);
}

}  // namespace wmma
}  // namespace nvcuda
