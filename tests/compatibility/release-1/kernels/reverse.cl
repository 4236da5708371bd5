kernel void reverse(global int* values, local int* tile) {
    size_t i = get_local_id(0);
    tile[i] = values[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[i] = tile[get_local_size(0) - 1 - i];
}
