// wmma without tensor cores.
//
// Matrices are cut into bands of 8 rows (of 8 columns for B), and the four lanes 4g to 4g + 3 share
// row g of each band, as on NVIDIA's GPUs since sm_80. Of an operand's row they hold the words in
// turn; of an accumulator's, two neighbouring columns of every eight.
#pragma once

#include "fragment.h"

namespace nvcuda {
namespace wmma {
namespace __detail {

__GK_DEVICE unsigned row_in_band() { return __nvvm_read_ptx_sreg_laneid() / 4; }
__GK_DEVICE unsigned place_in_row() { return __nvvm_read_ptx_sreg_laneid() % 4; }

// Loads and stores synchronise on both sides, since a GPU's lanes make them in step and programs
// rely on that. `Rows` is M for A and N for B.
template <int Rows, int K, class T, class Storage, int Count>
__GK_DEVICE void load_operand(Storage (&x)[Count], const Storage* matrix, unsigned stride, bool along_k) {
    constexpr int per_word = sizeof(typename element<T>::Word) / sizeof(Storage), bands = Rows / 8;
    constexpr int distinct = Rows * K / 32 / element<T>::packed;
    stride /= element<T>::packed;
    __syncwarp();
    registers<T, Count> loaded;
#pragma unroll
    for (int i = 0; i < Count / per_word; ++i) {
        int word = i % (distinct / per_word);
        size_t row = word % bands * 8 + row_in_band(), k = (word / bands * 4 + place_in_row()) * per_word;
        if (along_k) {
            __builtin_memcpy(&loaded.words[i], matrix + row * stride + k, sizeof loaded.words[i]);
        } else {
            Storage parts[per_word];
#pragma unroll
            for (int part = 0; part < per_word; ++part) parts[part] = matrix[(k + part) * stride + row];
            __builtin_memcpy(&loaded.words[i], parts, sizeof parts);
        }
    }
    loaded.copy_to(x);
    __syncwarp();
}

template <int M> __GK_DEVICE size_t accumulator_offset(int i, unsigned stride, layout_t layout) {
    size_t row = i / 2 % (M / 8) * 8 + row_in_band(), column = i / 2 / (M / 8) * 8 + place_in_row() * 2 + i % 2;
    return layout == mem_row_major ? row * stride + column : column * stride + row;
}

template <int M, class T, int Count> __GK_DEVICE void load_sums(T (&x)[Count], const T* matrix, unsigned stride, layout_t layout) {
    __syncwarp();
#pragma unroll
    for (int i = 0; i < Count; ++i) x[i] = matrix[accumulator_offset<M>(i, stride, layout)];
    __syncwarp();
}

template <int M, class T, int Count> __GK_DEVICE void store_sums(T* matrix, const T (&x)[Count], unsigned stride, layout_t layout) {
    __syncwarp();
#pragma unroll
    for (int i = 0; i < Count; ++i) matrix[accumulator_offset<M>(i, stride, layout)] = x[i];
    __syncwarp();
}

// dot<T>()(a, b, sum) adds the products of the elements in two words.
template <class T> struct dot;

template <class Word, int Bits> struct integer_dot {
    __GK_DEVICE long long operator()(unsigned a, unsigned b, long long sum) const {
#pragma unroll
        for (int shift = 0; shift < 32; shift += Bits) sum += (Word(a << shift) >> (32 - Bits)) * (Word(b << shift) >> (32 - Bits));
        return sum;
    }
};

template <> struct dot<__half> {
    __GK_DEVICE float operator()(unsigned a, unsigned b, float sum) const {
        __half2 x = __gk_half_pair(a), y = __gk_half_pair(b);
        return sum + __low2float(x) * __low2float(y) + __high2float(x) * __high2float(y);
    }
};

template <> struct dot<__nv_bfloat16> {
    __GK_DEVICE float operator()(unsigned a, unsigned b, float sum) const {
        return sum + __uint_as_float(a << 16) * __uint_as_float(b << 16) + __uint_as_float(a & ~0xffffu) * __uint_as_float(b & ~0xffffu);
    }
};

template <> struct dot<precision::tf32> {
    __GK_DEVICE float operator()(unsigned a, unsigned b, float sum) const {
        return sum + __uint_as_float(a & ~0x1fffu) * __uint_as_float(b & ~0x1fffu);
    }
};

template <> struct dot<double> {
    __GK_DEVICE double operator()(unsigned long long a, unsigned long long b, double sum) const {
        return __builtin_fma(__longlong_as_double(a), __longlong_as_double(b), sum);
    }
};

template <> struct dot<signed char> : integer_dot<int, 8> {};
template <> struct dot<unsigned char> : integer_dot<unsigned, 8> {};
template <> struct dot<experimental::precision::s4> : integer_dot<int, 4> {};
template <> struct dot<experimental::precision::u4> : integer_dot<unsigned, 4> {};

struct bit_dot {
    experimental::bmmaBitOp op;
    __GK_DEVICE long long operator()(unsigned a, unsigned b, long long sum) const {
        return sum + __builtin_popcount(op == experimental::bmmaBitOpXOR ? a ^ b : a & b);
    }
};

// Sums are kept wider than the accumulator and narrowed once.
__GK_DEVICE float widen(__half a) { return __half2float(a); }
__GK_DEVICE float widen(float a) { return a; }
__GK_DEVICE double widen(double a) { return a; }
__GK_DEVICE long long widen(int a) { return a; }

__GK_DEVICE void narrow(__half& to, float sum, bool) { to = __float2half(sum); }
template <class T> __GK_DEVICE void narrow(T& to, T sum, bool) { to = sum; }
__GK_DEVICE void narrow(int& to, long long sum, bool saturate) {
    to = saturate && sum != int(sum) ? (sum < 0 ? -__INT_MAX__ - 1 : __INT_MAX__) : int(sum);
}

// Adds the product of factors of `rows` and `columns` bands to `sums`. Returns false for the types that it leaves.
template <int rows, int columns, class T, class Word, class Sum> __GK_DEVICE bool add_whole(const Word*, const Word*, Sum*) { return false; }

template <int rows, int columns, class T> __GK_DEVICE bool add_whole(const unsigned* a, const unsigned* b, float* sums) {
    if (!__gk_whole_products()) return false;
    const char* name = __is_same(T, __half) ? "f16" : __is_same(T, __nv_bfloat16) ? "bf16" : "tf32";
#pragma unroll
    for (int column = 0; column < columns; ++column) {
#pragma unroll
        for (int row = 0; row < rows; row += 2) {
            // A single band serves twice.
            int next = row + (rows > 1);
            float *upper = sums + (column * rows + row) * 2, *lower = sums + (column * rows + next) * 2;
            __gk_sums four = __gk_product(name, a[row], a[next], a[rows + row], a[rows + next], b[column], b[columns + column],
                                          __gk_sums{upper[0], upper[1], lower[0], lower[1]});
            upper[0] = four.x, upper[1] = four.y, lower[0] = four.z, lower[1] = four.w;
        }
    }
    return true;
}

template <int rows, int columns, int words, class Word, class Sum, class Dot>
__GK_DEVICE void add_by_shuffles(const Word* a, const Word* b, Sum* sums, Dot dot) {
    // Left rolled, because each shuffle in the code is costly to build off NVIDIA.
#pragma nounroll
    for (int word = 0; word < words; ++word) {
        Word of_row[rows];
#pragma unroll
        for (int band = 0; band < rows; ++band) {
            Word mine = word < 4 ? a[band] : a[band + (words / 4 - 1) * rows];
            of_row[band] = __shfl_sync(~0u, mine, row_in_band() * 4 + word % 4);
        }
#pragma unroll
        for (int column = 0; column < 2 * columns; ++column) {
            int band = column / 2;
            Word mine = word < 4 ? b[band] : b[band + (words / 4 - 1) * columns];
            Word of_column = __shfl_sync(~0u, mine, (place_in_row() * 2 + column % 2) * 4 + word % 4);
#pragma unroll
            for (int row = 0; row < rows; ++row) {
                int i = (band * rows + row) * 2 + column % 2;
                sums[i] = dot(of_row[row], of_column, sums[i]);
            }
        }
    }
}

template <int M, int N, int K, class T, class D, class A, class B, class C, class Dot>
__GK_DEVICE void multiply(D& d, const A& a, const B& b, const C& c, Dot dot, bool saturate) {
    constexpr int words = K * sizeof(typename element<T>::Storage) / element<T>::packed / sizeof(typename element<T>::Word);
    constexpr int rows = M / 8, columns = N / 8, count = M * N / 32;
    const registers_of<matrix_a, M, N, K, T> left(a.x);
    const registers_of<matrix_b, M, N, K, T> right(b.x);
    decltype(widen(c.x[0])) sums[count];
#pragma unroll
    for (int i = 0; i < count; ++i) sums[i] = widen(c.x[i]);
    if (!add_whole<rows, columns, T>(left.words, right.words, sums)) add_by_shuffles<rows, columns, words>(left.words, right.words, sums, dot);
#pragma unroll
    for (int i = 0; i < count; ++i) narrow(d.x[i], sums[i], saturate);
}

}  // namespace __detail
}  // namespace wmma
}  // namespace nvcuda
