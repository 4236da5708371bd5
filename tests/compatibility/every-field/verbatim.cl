// Frozen: see docs/artifacts.md.
kernel void reverse(global int *values, local int *copy) {
    size_t i = get_local_id(0);
    copy[i] = values[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[i] = copy[get_local_size(0) - 1 - i];
}
