// Gives what the variable's buffer holds, and what the build was told of it. With `amount`, it sets it.
kernel void entry(BLOCK, global uchar* from, global uchar* to, global uint* variable) {
    if (WORD(36)) *variable = WORD(36);
    POINTER(uint, to, 48)[0] = *variable;
#ifdef GK_CONSTANT_3
    const uint told[] = {GK_CONSTANT_3};
    POINTER(uint, to, 48)[1] = told[0];
#endif
}
