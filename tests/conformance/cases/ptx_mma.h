// `mma` with any number of registers. The arrays a, b and c hold them, and c gets the result.
#define LIST1(a, b, c, d) "{%" #a "}"
#define LIST2(a, b, c, d) "{%" #a ", %" #b "}"
#define LIST4(a, b, c, d) "{%" #a ", %" #b ", %" #c ", %" #d "}"
#define MMA(form, sums, from_a, from_b, sum, factor)                                                         \
    asm volatile("mma.sync.aligned." form " " LIST##sums(0, 1, 2, 3) ", " LIST##from_a(4, 5, 6, 7) ", "      \
                 LIST##from_b(8, 9, , ) ", " LIST##sums(0, 1, 2, 3) ";"                                      \
                 : "+" sum(c[0]), "+" sum(c[1]), "+" sum(c[2]), "+" sum(c[3])                                \
                 : factor(a[0]), factor(a[1]), factor(a[2]), factor(a[3]), factor(b[0]), factor(b[1]))

template <class T, int N> __device__ unsigned digest(const T (&values)[N]) {
    unsigned words[sizeof values / 4], hash = 0;
    memcpy(words, values, sizeof values);
    for (unsigned word : words) hash = (hash ^ word ^ hash >> 15) * 0x9e3779b1u;
    return hash;
}
