// What the cpu lowering's vectors could get wrong: lanes that part and meet, and addresses that look
// like neighbours. Each kernel has enough arithmetic to be given vectors.
#include "support.h"

#define ENTRY(name)                                                                     \
    HELPER unsigned name##_of(const unsigned* in, unsigned* extra, int n, int t, int g); \
    extern "C" __global__ void name(const unsigned* in, unsigned* out, int n, int) {    \
        int t = threadIdx.y * blockDim.x + threadIdx.x, size = blockDim.x * blockDim.y; \
        int g = blockIdx.x * size + t;                                                  \
        unsigned* own = out + TOTALS_WORDS;                                             \
        own[g] = name##_of(in, own + gridDim.x * size, n, t, g);                        \
    }                                                                                   \
    LAUNCH(name, 0, 5, ({3, 1, 1}), ({64, 1, 1}))                                       \
    LAUNCH(name, 1, 37, ({2, 1, 1}), ({16, 4, 1}))                                      \
    LAUNCH(name, 2, 16, ({2, 1, 1}), ({8, 8, 1}))                                       \
    HELPER unsigned name##_of(const unsigned* in, unsigned* extra, int n, int t, int g)

HELPER unsigned stir(unsigned h, unsigned word) {
    h = (h ^ word) * 0x9e3779b1u;
    h = (h ^ h >> 15) * 0x85ebca6bu;
    h = (h ^ h >> 13) * 0xc2b2ae35u;
    return h ^ h >> 16;
}

// The first lane's index wraps while that lane is off, or in the middle of a vector.
ENTRY(wrapping_indices) {
    unsigned x = threadIdx.x, h = 0;
    if (x >= 1) h = stir(h, in[x - 1]);
    if (x >= unsigned(n) % 8) h = stir(h, in[(size_t)(x - unsigned(n) % 8)]);
    h = stir(h, in[u8(x + 250)]);
    h = stir(h, (in + 128)[i8(x + 120)]);
    h = stir(h, fold(u64(x - 3u) + n));
    h = stir(h, fold(u64(i64(int(x + 0x7ffffffbu)))));
    if (t <= 40) h = stir(h, in[40 - t]);
    return h;
}

// Quotients and bits of the index that are the same in a whole vector, or nearly look it.
ENTRY(parts_of_indices) {
    int x = threadIdx.x, below = x - 32;
    unsigned h = stir(x / 16, x % 16);
    h = stir(stir(h, below / 16), below % 32);
    h = stir(stir(h, below >> 4), (x + 8) / 16);
    h = stir(stir(h, x * 2 / 16), x * 2 / 32);
    h = stir(stir(h, (x + n) & ~15), x & 23);
    h = stir(stir(h, in[x ^ 16]), in[x ^ 24]);
    h = stir(stir(h, in[x | 8]), in[(x + n) & 31]);
    h = stir(stir(h, in[g / n]), in[g % n]);
    h = stir(h, in[x < 3 ? 3 : x > n ? n : x]);
    return stir(stir(h, x < 32), (x <= 32) + 2 * (24 <= x) + 4 * (below < -16));
}

// Each width, with lanes off and with gaps.
ENTRY(widths) {
    unsigned h = stir(((const u8*)in)[g], ((const u16*)in)[g + 1]);
    h = stir(stir(h, ((const u8*)in)[3 * g + 1]), fold(((const u64*)in)[t]));
    h = stir(stir(h, in[2 * t + 1]), ((const short*)in)[4 * t]);
    h = stir(stir(h, ((const i8*)in)[h % 1024]), fold(((const u64*)in)[h % 128]));
    h = stir(stir(h, ((const u16*)in)[h % 512]), h >> 3);
    int threads = gridDim.x * blockDim.x * blockDim.y;
    if (h & 1) ((u8*)extra)[g] = h >> 8, h = stir(h, ((const u16*)in)[g]);
    if (h & 2) ((u16*)extra)[threads + g] = h >> 8, h = stir(h, fold(((const u64*)in)[t]));
    if (h & 4) ((u64*)extra)[threads + g] = u64(h) * h, h = stir(h, ((const u8*)in)[g]);
    if (h & 8) extra[threads + (g ^ 5)] = h;
    return h;
}

// Lanes leave at different times and by different ways, and what they computed outlasts the loop.
ENTRY(ragged_loops) {
    unsigned h = in[t], last = 0;
    int i = 0, j = 0;
    for (; i < n; ++i) {
        last = in[i] + i;
        h = stir(h, last);
        if (h % 11 == 0) break;
        if (h % 3 == 0) continue;
        for (j = 0; j < int(h % 5); ++j) {
            h = stir(h, in[t + j]);
            if (h % 17 == 0) goto done;
            if (h % 19 == 0) return i + j;
        }
        if (i == 9) break;
    }
    h = stir(h, in[i + t]);
done:
    return stir(stir(h, last), i * 8 + j);
}

// Strided loops whose last thread is not the first to stop, or whose counter wraps or is negative.
ENTRY(strided_loops) {
    unsigned h = 0;
    for (int i = threadIdx.x; i < 5 * n; i += blockDim.x) h = stir(h, in[i]);
    for (int i = 70 - threadIdx.x; i <= 5 * n; i += 24) h = stir(h, in[i]);
    for (int i = threadIdx.x - 9; i < 3 * n; i += 32) h = stir(h, i);
    for (int i = threadIdx.x - 9; i < size_t(3 * n); i += 32) h = stir(h, i);
    for (unsigned i = threadIdx.x + 0x7fffff00; i < 0x80000100 + n; i += 64) h = stir(h, i);
    for (unsigned i = threadIdx.x * 3; i < 200; i -= n) h = stir(h, i);
    for (u8 i = threadIdx.x; i < 200; i += 101) h = stir(h, i);
    for (size_t i = g; i < size_t(7 * n); i += gridDim.x * blockDim.x) h = stir(h, fold(i));
    return h;
}

// Branches that all lanes take alike, inside and around ones that they do not.
ENTRY(mixed_branches) {
    unsigned h = in[t], chosen = 1;
    const unsigned* from = in;
    if (h & 1) {
        if (n > 10) chosen = 2, from += t;
        for (int i = 0; i < n % 7; ++i) h = stir(h, from[i]);
    } else if (n == 5 || (h & 2)) {
        chosen = in[n], from += 7;
    }
    switch (stir(h, chosen) % 6) {
    case 0: h = stir(h, 1);
    case 1: h = stir(h, *from); break;
    case 4: return chosen;
    default: chosen += t;
    }
    if (t == 70) h = in[t * 1000000];
    return stir(h, chosen);
}

// Arrays that threads use one after another: with one width, with several, and through a pointer.
ENTRY(own_arrays) {
    unsigned words[6], other[2] = {7, 8};
    Pun pun;
    pun.whole = u64(in[t]) * in[t + 1];
    for (int i = 0; i < 6; ++i) words[i] = stir(stir(in[t + i], i), n);
    if (t % 3) words[n % 6] = stir(t, 1);
    unsigned* either = in[t] & 4 ? other : pun.words;
    either[n & 1] += 3;
    unsigned h = stir(stir(words[in[t] % 6], words[n % 5]), pun.bytes[n % 8]);
    for (int i = 0; i < 8; ++i) h = stir(stir(h, other[i & 1]), h >> i);
    return h;
}

ENTRY(divisions) {
    unsigned a = stir(in[t], g), b = in[t + 64] >> in[t] % 32 | 1, h = stir(a / b, a % b);
    int x = a, y = t & 1 ? int(b >> 1 | 1) : -int(b >> 1 | 2);
    h = stir(stir(h, x / y), x % y);
    h = stir(stir(h, ~0u / b), (a - a % b) / b);
    h = stir(stir(h, x / n), x % -n);
    i64 wide = i64(x) * (t < 32 ? 1 : b >> 1);
    h = stir(stir(h, fold(wide / y)), fold(wide % y));
    h = stir(stir(h, fold(u64(a) / b)), fold(u64(wide) % u64(n)));
    h = stir(stir(h, fold(u64(a) / u64(wide | 1))), fold(u64(a) % (u64(n) << t % 2 * 32)));
    return stir(stir(h, i8(a) / i8(b | 65)), u16(a) % u16(b));
}

ENTRY(conversions) {
    unsigned word = in[t];
    float real = int(word) / 4096.0f;
    double wide = double(word) * n;
    unsigned h = stir(int(real), unsigned(real < 0 ? -real : real));
    h = stir(stir(h, fold(i64(-wide))), fold(u64(wide)));
    h = stir(stir(h, unsigned(float(word) / 2)), int(float(u64(word) << 20) / 0x1p22f));
    h = stir(stir(h, int(float(wide) / 128)), int(float(real > 9) + float(i8(word))));
    return stir(stir(h, word << t % 32), (int(word) >> t % 32) + (u8(word) >> t % 8));
}

// Reductions that become one step, in whole warps and under a condition. Some only look like one.
ENTRY(reductions) {
    unsigned h = stir(in[t], g), count = h, seen = 0;
    float sum = int(h) / 3.0f, top = h % 7 ? sum : -0.0f, low = sum;
    for (int d = 16; d > 0; d /= 2) {
        sum += __shfl_down_sync(~0u, sum, d);
        top = fmaxf(top, __shfl_xor_sync(~0u, top, d));
    }
    for (int d = 1; d < 16; d *= 2) low = fminf(__shfl_down_sync(~0u, low, d), low);
    if (t / 32 == n % 2) {
        for (int d = 2; d < 32; d *= 2) count += __shfl_xor_sync(~0u, count, d);
    }
    if (threadIdx.x < 32) {
        for (int d = 16; d > 1; d /= 4) count += __shfl_down_sync(~0u, count, d);
    }
    if (threadIdx.y & 1) {
        for (int d = 16; d > 0; d /= 2) count += __shfl_xor_sync(~0u, count, d);
    } else {
        for (int d = 16; d > 0; d /= 2) h += __shfl_xor_sync(~0u, h, d);
    }
    for (int d = 16; d > 0; d /= 2) seen ^= h += __shfl_down_sync(~0u, h, d);
    h += __shfl_xor_sync(~0u, h, 4), h += __shfl_xor_sync(~0u, h, 1), h += __shfl_xor_sync(~0u, h, 2);
    h += __shfl_down_sync(~0u, h, 2), h += __shfl_down_sync(~0u, h, 2);
    return stir(stir(stir(h, bits(sum)), bits(top)), stir(bits(low), count + seen));
}

// Counts from some lanes, and from each a step that no vector has.
ENTRY(atomics) {
    unsigned h = stir(stir(in[t], g), n);
    if (h & 1) atomicAdd(extra, h >> 20);
    if (h & 2) atomicAdd(extra + 1 + h % 7, 1u);
    atomicMax(extra + 9, h);
    return stir(stir(h, 1), 2);
}

// Lanes two to five elements apart, in each width. A store must leave the gaps alone.
template <class T, int step> HELPER unsigned spaced(const unsigned* in, unsigned* extra, unsigned h) {
    int x = threadIdx.x;
    T value = ((const T*)in)[x * step + 1];
    if (blockIdx.x == 0 && threadIdx.y == 0) ((T*)extra)[x * step + 1] = value + T(h);
    return stir(stir(h, fold(value)), step);
}

ENTRY(close_narrow) { return spaced<u16, 5>(in, extra + 224, spaced<u16, 2>(in, extra + 128, spaced<u8, 4>(in, extra + 56, spaced<u8, 3>(in, extra, g)))); }

ENTRY(close_words) { return spaced<unsigned, 4>(in, extra + 200, spaced<unsigned, 3>(in, extra, g)); }

ENTRY(close_wide) { return spaced<u64, 2>(in, extra, stir(g, n)); }

// Bytes and halves at every place in a word, also across two.
ENTRY(narrow_gathers) {
    const u8* bytes = (const u8*)in;
    unsigned h = stir(stir(in[t], g), n);
    u16 unaligned;
    memcpy(&unaligned, bytes + h % 251, 2);
    h = stir(stir(h, unaligned), bytes[h >> 24]);
    if (h & 3) h = stir(h, ((const u16*)in)[h >> 25]);
    return stir(stir(h, 1), 2);
}

// Tests in loops that the first and the last lane pass, though the lanes between them do not.
ENTRY(guards) {
    int x = threadIdx.x;
    unsigned h = 0;
    for (int d = -20; d <= n; ++d) {
        int column = x + d;
        unsigned word = 1;
        if (column >= 0 && column < 40 && d != 3) word = in[column];
        h = stir(h, word);
        if (!(column < 2 || 50 - 2 * x <= d)) word = in[column + 7];
        h = stir(h, word);
        // The two ends lie either side of where the numbers wrap.
        if (unsigned(column) + 8u >= 3u) word = in[x + 2];
        h = stir(h, word);
        if (int(0x7ffffff8u + unsigned(column)) < 0x7ffffffd) word = in[x + 3];
        else word = in[x + 4] + 1;
        h = stir(h, word);
        if (x % 3 == 0) continue;
        if (3 * x > x + d + 20) extra[g] += word;
    }
    return h;
}
