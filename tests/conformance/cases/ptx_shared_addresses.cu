// 32-bit addresses of static and dynamic shared memory: swizzled, stored, passed on and turned back.
// launch: grid=2,1,1 block=32,1,1 shared=1024
// compare: exact
struct Tile { unsigned start, stride; };
__device__ unsigned address(const void* pointer) { return unsigned(__cvta_generic_to_shared(pointer)); }
__device__ unsigned address_in_asm(const void* pointer) {
    unsigned narrow;
    asm("{ .reg .u64 wide; cvta.to.shared.u64 wide, %1; cvt.u32.u64 %0, wide; }" : "=r"(narrow) : "l"(pointer));
    return narrow;
}
__device__ __noinline__ unsigned word(Tile tile, unsigned index) {
    unsigned value;
    asm volatile("ld.shared.u32 %0, [%1];" : "=r"(value) : "r"(tile.start + index * tile.stride) : "memory");
    return value;
}
__device__ __noinline__ unsigned address_of_any(const unsigned* const* table, unsigned index) { return address(table[index]); }
__device__ unsigned swizzled(unsigned at) { return at ^ (at >> 3 & 0x70); }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    // These fill 1024 bytes, since the debug build of nvcc does not align dynamic memory.
    __shared__ unsigned first[32], second[33], counters[191];
    extern __shared__ __align__(1024) unsigned tile[];
    unsigned t = threadIdx.x, *o = out + (blockIdx.x * 32 + t) * 16;
    in += blockIdx.x * 512;
    asm volatile("st.shared.u32 [%0], %1;" : : "r"(address(first) + 4 * t), "r"(in[t]) : "memory");
    asm volatile("st.shared::cta.u32 [%0 + 4], %1;" : : "r"(address_in_asm(second + t)), "r"(in[32 + t]) : "memory");
    if (t < 3) counters[t] = second[0] = 0;
    for (unsigned chunk = t; chunk < 64; chunk += 32) {
        const unsigned* from = in + 64 + 4 * chunk;
        asm volatile("st.shared.v4.b32 [%0], {%1, %2, %3, %4};"
                     : : "r"(swizzled(address(tile) + 16 * chunk)), "r"(from[0]), "r"(from[1]), "r"(from[2]), "r"(from[3]) : "memory");
    }
    __syncthreads();

    o[0] = first[31 - t] ^ second[t], o[1] = tile[7 * t + 3];
    Tile tiles[3] = {{address(first), 4}, {address(second + 32), -4u}, {address(tile), 32}};
    o[2] = word(tiles[in[t] % 3], t);
    const unsigned* table[3] = {first + t, second + t, tile + t};
    o[3] = word({address_of_any(table, in[32 + t] % 3), 0}, 0);
    o[4] = *(unsigned*)__cvta_shared_to_generic(address(second) + 4 * (t ^ 5));
    o[5] = address(first + 32) - address(first + t) + address(tile) % 1024;
    asm volatile("ld.shared.v2.u32 {%0, %1}, [%2 + %3];" : "=r"(o[6]), "=r"(o[7]) : "r"(address(tile + 2 * t)), "n"(512) : "memory");
    asm volatile("ld.shared.s8 %0, [%1+-2*2];" : "=r"(o[8]) : "r"(address(first + 1) + t) : "memory");
    asm volatile("{ .reg .u64 a; cvt.u64.u32 a, %1; cvta.shared.u64 a, a; ld.u32 %0, [a]; }" : "=r"(o[9]) : "r"(address(tile + t)) : "memory");
    float number;
    asm volatile("ld.volatile.shared.f32 %0, [%1];" : "=f"(number) : "r"(address(t & 1 ? first : tile) + 4 * t) : "memory");
    o[10] = __float_as_uint(number);
    for (const unsigned* walker = second + t % 4; walker < second + 33; walker += 4 + in[t] % 3) o[11] += word({address(walker), 0}, 0);

    unsigned old;
    asm volatile("atom.shared.add.u32 %0, [%1], %2;" : "=r"(old) : "r"(address(counters)), "r"(in[t]) : "memory");
    asm volatile("red.shared::cta.max.u32 [%0 + 4], %1;" : : "r"(address(counters)), "r"(in[t]) : "memory");
    asm volatile("atom.shared.cas.b32 %0, [%1], 0, 77;" : "=r"(old) : "r"(address(counters + 2)) : "memory");
    o[12] = __syncthreads_count(old == 0), o[13] = counters[t % 3];
}
