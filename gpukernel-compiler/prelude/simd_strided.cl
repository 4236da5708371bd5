// Loads and stores of vectors whose lanes are all on, and a constant number of bytes apart.

#define GK_SIMD_EACH_LANE(DO, pointer, stride, data) \
    DO(pointer, stride, data, 0) DO(pointer, stride, data, 1) DO(pointer, stride, data, 2) DO(pointer, stride, data, 3) \
    DO(pointer, stride, data, 4) DO(pointer, stride, data, 5) DO(pointer, stride, data, 6) DO(pointer, stride, data, 7) \
    DO(pointer, stride, data, 8) DO(pointer, stride, data, 9) DO(pointer, stride, data, 10) DO(pointer, stride, data, 11) \
    DO(pointer, stride, data, 12) DO(pointer, stride, data, 13) DO(pointer, stride, data, 14) DO(pointer, stride, data, 15)
#define GK_SIMD_READ_LANE(pointer, stride, data, lane) data[lane] = *(gk_pointer)(pointer + lane * (long)stride);
#define GK_SIMD_WRITE_LANE(pointer, stride, data, lane) *(gk_pointer)(pointer + lane * (long)stride) = data[lane];
#define GK_SIMD_POINTER(space, T) typedef T __attribute__((may_alias, aligned(1))) gk_element; typedef space gk_element *gk_pointer;

// Up to four elements apart, as in an array of small structs, lanes lie in a few whole vectors. `gk_spacing` is
// then that number, and else one for which the dead code still compiles.
#define GK_SIMD_CLOSE(T, stride) \
    typedef T##16 __attribute__((may_alias, aligned(1))) gk_vector; \
    enum { gk_is_close = stride % sizeof(T) == 0 && stride / sizeof(T) - 2 <= 2 }; \
    enum { gk_spacing = gk_is_close ? stride / sizeof(T) : 2, gk_last = 15 * gk_spacing - 15 };
#define GK_SIMD_SHUFFLE(a, b, FROM, part) \
    __builtin_shufflevector(a, b, FROM(part, 0), FROM(part, 1), FROM(part, 2), FROM(part, 3), FROM(part, 4), FROM(part, 5), \
        FROM(part, 6), FROM(part, 7), FROM(part, 8), FROM(part, 9), FROM(part, 10), FROM(part, 11), FROM(part, 12), \
        FROM(part, 13), FROM(part, 14), FROM(part, 15))

// The last vector ends with the last lane, so nothing past it is read. Two vectors make a pair.
#define GK_SIMD_PART(space, pointer, part) \
    *(space gk_vector *)((gk_pointer)pointer + (16 * part < gk_last ? 16 * part : gk_last))
#define GK_SIMD_IN_PAIR(pair, lane) (lane * gk_spacing + (lane * gk_spacing / 16 < gk_spacing - 1 ? 0 : gk_spacing - 1)) % 32
#define GK_SIMD_OF_PAIRS(unused, lane) lane + (lane * gk_spacing < 32 ? 0 : 16)
#define GK_SIMD_LOAD_STRIDED(space, T, pointer, stride) ({ \
    GK_SIMD_POINTER(space, T) GK_SIMD_CLOSE(T, stride) T##16 gk_read; \
    if (gk_is_close) { \
        T##16 gk_low = GK_SIMD_SHUFFLE(GK_SIMD_PART(space, pointer, 0), GK_SIMD_PART(space, pointer, 1), GK_SIMD_IN_PAIR, 0); \
        T##16 gk_high = GK_SIMD_SHUFFLE(GK_SIMD_PART(space, pointer, 2), GK_SIMD_PART(space, pointer, 3), GK_SIMD_IN_PAIR, 1); \
        gk_read = GK_SIMD_SHUFFLE(gk_low, gk_high, GK_SIMD_OF_PAIRS, 0); \
    } else { GK_SIMD_EACH_LANE(GK_SIMD_READ_LANE, pointer, stride, gk_read) } \
    gk_read; })

// The gaps may be another thread's, so whole vectors need stores under a mask.
#if GK_SIMD_MASKS
#define GK_SIMD_STORE_uchar GK_SIMD_STORE_SOME_1
#define GK_SIMD_STORE_ushort GK_SIMD_STORE_SOME_2
#define GK_SIMD_STORE_uint GK_SIMD_STORE_SOME_4
#define GK_SIMD_STORE_float GK_SIMD_STORE_SOME_4
#define GK_SIMD_STORE_ulong GK_SIMD_STORE_SOME_8
#define GK_SIMD_STORE_double GK_SIMD_STORE_SOME_8
#define GK_SIMD_SPREAD(part, place) (16 * part + place) / gk_spacing % 16
#define GK_SIMD_STORE_PART(T, pointer, data, part) \
    if (part < gk_spacing) GK_SIMD_STORE_##T(T, (GK_EXPOSE(pointer) + 16 * part * sizeof(T)), \
        ((GK_SIMD_RAMP + 16 * part) % (uint)gk_spacing == 0), GK_SIMD_SHUFFLE(data, data, GK_SIMD_SPREAD, part));
#define GK_SIMD_STORE_STRIDED(space, T, pointer, stride, data) { \
    GK_SIMD_POINTER(space, T) GK_SIMD_CLOSE(T, stride) \
    if (gk_is_close) { \
        GK_SIMD_STORE_PART(T, pointer, data, 0) GK_SIMD_STORE_PART(T, pointer, data, 1) \
        GK_SIMD_STORE_PART(T, pointer, data, 2) GK_SIMD_STORE_PART(T, pointer, data, 3) \
    } else { GK_SIMD_EACH_LANE(GK_SIMD_WRITE_LANE, pointer, stride, data) } }
#else
#define GK_SIMD_STORE_STRIDED(space, T, pointer, stride, data) \
    { GK_SIMD_POINTER(space, T) GK_SIMD_EACH_LANE(GK_SIMD_WRITE_LANE, pointer, stride, data) }
#endif
