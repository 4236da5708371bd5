// Has the parameters of `add`, and writes what the build was told: the block's x, whether the buffers are
// distinct, `n` and `amount`. It is slow unless FAST, which the test defines in terms of those macros.
kernel void entry(BLOCK, global uchar* from, global uchar* to) {
    volatile global uint* out = POINTER(uint, to, 48);
    if (get_global_id(0) != 0) return;
#if FAST
    const int rounds = 1 << 17;
#else
    const int rounds = 1 << 21;
#endif
    for (int i = 0; i < rounds; i++) out[0] += i;
    out[0] = out[1] = out[2] = out[3] = 0;
#ifdef GK_BLOCK_X
    out[0] = GK_BLOCK_X;
#endif
#ifdef GK_DISTINCT
    out[1] = 1;
#endif
#ifdef GK_FIXED_32
    out[2] = GK_FIXED_32;
#endif
#ifdef GK_FIXED_36
    out[3] = GK_FIXED_36;
#endif
}
