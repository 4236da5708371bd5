// Has the parameters of `add`. It adds `amount` to to[0], after WORK(n) steps that end in to[1].
kernel void entry(BLOCK, global uchar* from, global uchar* to) {
    if (get_global_id(0) != 0) return;
    global uint* out = POINTER(uint, to, 48);
    uint state = out[0];
    for (int i = 0; i < WORK((int)WORD(32)); ++i) state = state * state + 1;
    out[0] += WORD(36);
    out[1] = state;
}
