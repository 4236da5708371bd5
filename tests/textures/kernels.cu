// What record.cu runs under nvcc, and tests/src/textures.rs under gpukernel.

enum Shape { LINEAR, ROW, PLANE, PITCHED, VOLUME, ROWS, PLANES };
enum Use { SAMPLE, GATHER, LEVEL, GRADIENT, POINTER };
enum Type { FLOAT1, FLOAT2, FLOAT4, INT1, UINT2, INT4, UCHAR4, SHORT2 };
enum Texels { BITS, FLOATS, HALVES };

__host__ __device__ inline unsigned mix(unsigned x) {
    x = (x ^ x >> 16) * 0x7feb352du;
    x = (x ^ x >> 15) * 0x846ca68bu;
    return x ^ x >> 16;
}

// By the seed, a texture's floats are of like sizes, far apart, next to underflow, or often special.
__device__ unsigned number(unsigned seed, unsigned at, int fraction_bits, int exponent_bits) {
    unsigned r = mix(seed * 7919 + at), pick = mix(r), top = (1 << exponent_bits) - 1;
    unsigned fraction = r & ((1 << fraction_bits) - 1), exponent = top / 2 - pick % 3;
    if (seed % 4 == 1) exponent = top / 2 - 14 + pick % 29;
    if (seed % 8 == 2) exponent = pick % 4;
    if (seed % 8 == 6) {
        unsigned exponents[] = {0, 0, 0, 1, top / 2, top / 2, top - 1, top};
        exponent = exponents[pick % 8];
        fraction = pick & 24 ? 0 : fraction;
    }
    return ((r >> 31) << exponent_bits | exponent) << fraction_bits | fraction;
}

__global__ void fill(unsigned seed, int texels, unsigned *words, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    if (texels == FLOATS) words[i] = number(seed, i, 23, 8);
    else if (texels == HALVES) words[i] = number(seed, 2 * i, 10, 5) | number(seed, 2 * i + 1, 10, 5) << 16;
    else words[i] = mix(seed * 7919 + i) & (seed % 8 == 6 ? 0x80018001 : ~0u);
}

// Mostly within a few ulps of where a texel or a weight changes, or else extreme.
__device__ float coordinate(unsigned r, int size, bool normalised) {
    const unsigned extremes[] = {0, 1, 0x00800000, 0x33000000, 0x3f000000, 0x3f7fffff, 0x3f800000, 0x40000000,
                                 0x47800080, 0x4b000001, 0x4b800001, 0x4f000000, 0x7f7fffff, 0x7f800000, 0x7fc00000, 0x3fffffff};
    unsigned s = mix(r), t = mix(s);
    if (r % 16 == 0) return __uint_as_float(extremes[s % 16] | (t & 0x80000000));
    int texel = r % 16 < 9 ? s % size : r % 16 < 12 ? (int)(s % 4 - 1) * size - (int)(s >> 31) : (int)(s % (5 * size)) - 2 * size;
    int parts = t % 8 == 0 ? 0 : t % 8 == 1 ? 256 : t % 8 == 2 ? 255 : t >> 8 & 511;
    float x = __fdiv_rn((float)(texel * 512 + parts), normalised ? (float)(512 * size) : 512);
    return x == 0 ? x : __int_as_float(__float_as_int(x) + (int)(t >> 20 & 7) - 3);
}

template <class T> __device__ void put(uint4 *out, T value) { memcpy(out, &value, sizeof value); }

struct Case { unsigned seed; int shape, use, type, width, height, depth, normalised; };

struct Point {
    float x, y, z;
    int index, layer;

    __device__ Point(const Case &c, int i) {
        unsigned r = mix(c.seed * 104729 + i);
        x = coordinate(mix(r + 1), c.width, c.normalised);
        y = coordinate(mix(r + 2), c.height, c.normalised);
        z = coordinate(mix(r + 3), c.depth, c.normalised);
        index = r % 32 == 0 ? (int)mix(r) : (int)(r % (c.width + 4)) - 2;
        layer = r % 32 == 1 ? 65536 : (int)((r >> 8) % (c.depth + 2)) - 1;
    }
};

template <class T> __device__ T sample(cudaTextureObject_t t, int shape, Point p) {
    switch (shape) {
    case LINEAR: return tex1Dfetch<T>(t, p.index);
    case ROW: return tex1D<T>(t, p.x);
    case VOLUME: return tex3D<T>(t, p.x, p.y, p.z);
    case ROWS: return tex1DLayered<T>(t, p.x, p.layer);
    case PLANES: return tex2DLayered<T>(t, p.x, p.y, p.layer);
    default: return tex2D<T>(t, p.x, p.y);
    }
}

// The other forms, on integers since those make the least code.
__device__ int other_form(cudaTextureObject_t t, int use, int shape, Point p) {
    float2 d2 = {0.5f, 3};
    float4 d4 = {0.5f, 3, 2, 0};
    int v = 0;
    switch (use * 8 + (shape == PITCHED ? PLANE : shape)) {
    case LEVEL * 8 + ROW: return tex1DLod<int>(t, p.x, 2);
    case LEVEL * 8 + PLANE: return tex2DLod<int>(t, p.x, p.y, -1);
    case LEVEL * 8 + VOLUME: return tex3DLod<int>(t, p.x, p.y, p.z, 0.5f);
    case LEVEL * 8 + ROWS: return tex1DLayeredLod<int>(t, p.x, p.layer, 1);
    case LEVEL * 8 + PLANES: tex2DLayeredLod(&v, t, p.x, p.y, p.layer, 9); break;
    case GRADIENT * 8 + ROW: return tex1DGrad<int>(t, p.x, 2, 3);
    case GRADIENT * 8 + PLANE: tex2DGrad(&v, t, p.x, p.y, d2, d2); break;
    case GRADIENT * 8 + VOLUME: return tex3DGrad<int>(t, p.x, p.y, p.z, d4, d4);
    case GRADIENT * 8 + ROWS: return tex1DLayeredGrad<int>(t, p.x, p.layer, 2, 3);
    case GRADIENT * 8 + PLANES: return tex2DLayeredGrad<int>(t, p.x, p.y, p.layer, d2, d2);
    case POINTER * 8 + ROW: tex1D(&v, t, p.x); break;
    case POINTER * 8 + PLANE: tex2D(&v, t, p.x, p.y); break;
    case POINTER * 8 + VOLUME: tex3D(&v, t, p.x, p.y, p.z); break;
    case POINTER * 8 + ROWS: tex1DLayered(&v, t, p.x, p.layer); break;
    case POINTER * 8 + PLANES: tex2DLayered(&v, t, p.x, p.y, p.layer); break;
    default: tex1Dfetch(&v, t, p.index);
    }
    return v;
}

__global__ void floats(cudaTextureObject_t t, Case c, uint4 *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Point p(c, i);
    if (c.use == GATHER) put(out + i, tex2Dgather<float4>(t, p.x, p.y, i % 4));
    else if (c.type == FLOAT1) put(out + i, sample<float>(t, c.shape, p));
    else if (c.type == FLOAT2) put(out + i, tex2D<float2>(t, p.x, p.y));
    else put(out + i, sample<float4>(t, c.shape, p));
}

__global__ void integers(cudaTextureObject_t t, Case c, uint4 *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Point p(c, i);
    if (c.use == GATHER) put(out + i, tex2Dgather<int4>(t, p.x, p.y, i % 4));
    else if (c.type == INT1) put(out + i, other_form(t, c.use, c.shape, p));
    else if (c.type == UINT2) put(out + i, tex2D<uint2>(t, p.x, p.y));
    else if (c.type == UCHAR4) put(out + i, tex2D<uchar4>(t, p.x, p.y));
    else if (c.type == SHORT2) put(out + i, tex2D<short2>(t, p.x, p.y));
    else put(out + i, sample<int4>(t, c.shape, p));
}

// As `floats` for FLOAT2, with the handle in device memory.
__global__ void stored(const cudaTextureObject_t *t, Case c, uint4 *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Point p(c, i);
    put(out + i, tex2D<float2>(*t, p.x, p.y));
}

template <class T> __device__ void access(cudaSurfaceObject_t s, const Case &c, int row, unsigned r, uint4 *out) {
    auto mode = (cudaSurfaceBoundaryMode)c.use;
    int size = sizeof(T), margin = mode != cudaBoundaryModeTrap;
    auto within = [&](unsigned r, int count) { return (int)(mix(r) % (count + 2 * margin)) - margin; };
    int x = within(r + 1, row / size) * size, y = within(r + 2, c.height), z = within(r + 3, c.depth);
    uint4 bits = {r, mix(r), ~r, r * 3};
    T v;
    memcpy(&v, &bits, size);
    switch (c.shape * 2 + r % 2) {
    case ROW * 2: surf1Dwrite(v, s, x, mode); break;
    case PLANE * 2: surf2Dwrite(v, s, x, y, mode); break;
    case VOLUME * 2: surf3Dwrite(v, s, x, y, z, mode); break;
    case ROWS * 2: surf1DLayeredwrite(v, s, x, z, mode); break;
    case PLANES * 2: surf2DLayeredwrite(v, s, x, y, z, mode); break;
    case ROW * 2 + 1: v = surf1Dread<T>(s, x, mode); break;
    case PLANE * 2 + 1: surf2Dread(&v, s, x, y, mode); break;
    case VOLUME * 2 + 1: v = surf3Dread<T>(s, x, y, z, mode); break;
    case ROWS * 2 + 1: surf1DLayeredread(&v, s, x, z, mode); break;
    default: v = surf2DLayeredread<T>(s, x, y, z, mode);
    }
    put(out, v);
}

// One thread writes, and in a later launch reads. `c.use` is the boundary mode, and `c.type` the size.
__global__ void surfaces(cudaSurfaceObject_t s, Case c, int row, int reads, int count, uint4 *out) {
    for (int i = 0; i < count; i++) {
        unsigned r = mix(c.seed * 104729 + i + 64 * reads) * 2 + reads;
        if (c.type == 1) access<char>(s, c, row, r, out + i);
        if (c.type == 2) access<uchar2>(s, c, row, r, out + i);
        if (c.type == 4) access<float>(s, c, row, r, out + i);
        if (c.type == 8) access<long long>(s, c, row, r, out + i);
        if (c.type == 16) access<uint4>(s, c, row, r, out + i);
    }
}
