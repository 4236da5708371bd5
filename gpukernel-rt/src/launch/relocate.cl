// Adds the device address of `target` to the pointer at `offset` in `variable`. In a packed struct
// that pointer is not aligned.
kernel void relocate(global uchar* variable, ulong offset, global uchar* target) {
    ulong pointer = as_ulong(vload8(0, variable + offset)) + (ulong)target;
    vstore8(as_uchar8(pointer), 0, variable + offset);
}
