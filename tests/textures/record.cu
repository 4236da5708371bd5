// Draws the cases, runs them on an NVIDIA GPU and prints expected.txt, whose first lines name the columns.
//
//     nvcc -arch=native record.cu -o record && ./record >expected.txt
//
// With a file's name, it also writes every result there, for finding what differs.
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "kernels.cu"

const int FEW = 16, ALL = 4096, ACCESSES = 16;

struct Setting {
    Case c;
    int kind, bits, channels, pitch, address[3], filter, reads;
    unsigned border[4];

    int row() const { return c.width * bits / 8 * channels; }
    int words() const { return ((pitch ? pitch : row()) * c.height * c.depth + 3) / 4; }
};

unsigned *memory;
uint4 *out;
FILE *dump;

void require(cudaError_t error) {
    if (error) fprintf(stderr, "%s\n", cudaGetErrorString(error)), exit(1);
}

unsigned draw(unsigned count) {
    static unsigned state;
    return mix(++state) % count;
}

void print_hash(const void *device, int bytes) {
    std::vector<unsigned> host(bytes / 4);
    require(cudaMemcpy(host.data(), device, bytes, cudaMemcpyDeviceToHost));
    unsigned hash = 0;
    for (unsigned word : host) hash = mix(hash + word + 1);
    printf(" %u", hash);
    if (dump) fwrite(host.data(), 1, bytes, dump);
}

cudaMemcpy3DParms copy_of(const Setting &s) {
    cudaMemcpy3DParms copy = {};
    copy.extent = make_cudaExtent(s.c.width, s.c.height, s.c.depth);
    copy.kind = cudaMemcpyDeviceToDevice;
    return copy;
}

cudaResourceDesc resource(const Setting &s, unsigned flags) {
    const Case &c = s.c;
    int texels = s.kind != cudaChannelFormatKindFloat ? BITS : s.bits == 32 ? FLOATS : HALVES;
    fill<<<(s.words() + 63) / 64, 64>>>(c.seed, texels, memory, s.words());
    int second = s.channels > 1 ? s.bits : 0, rest = s.channels > 2 ? s.bits : 0;
    cudaChannelFormatDesc format = cudaCreateChannelDesc(s.bits, second, rest, rest, (cudaChannelFormatKind)s.kind);
    cudaResourceDesc r = {};
    if (c.shape == LINEAR) {
        r.resType = cudaResourceTypeLinear;
        r.res.linear = {memory, format, (size_t)s.row()};
    } else if (c.shape == PITCHED) {
        r.resType = cudaResourceTypePitch2D;
        r.res.pitch2D = {memory, format, (size_t)c.width, (size_t)c.height, (size_t)s.pitch};
    } else {
        cudaExtent extent = make_cudaExtent(c.width, c.shape == ROW || c.shape == ROWS ? 0 : c.height, c.shape >= VOLUME ? c.depth : 0);
        require(cudaMalloc3DArray(&r.res.array.array, &format, extent, flags | (c.shape >= ROWS ? cudaArrayLayered : 0)));
        cudaMemcpy3DParms copy = copy_of(s);
        copy.srcPtr = make_cudaPitchedPtr(memory, s.row(), c.width, c.height);
        copy.dstArray = r.res.array.array;
        require(cudaMemcpy3D(&copy));
    }
    require(cudaMemset(out, 0, ALL * sizeof *out));
    return r;
}

void print(const char *what, const Setting &s) {
    const Case &c = s.c;
    printf("%s %u %d %d %d %d %d %d %d %d %d %d %d", what, c.seed, c.shape, c.use, c.type, c.width, c.height, c.depth,
           c.normalised, s.kind, s.bits, s.channels, s.pitch);
    printf(" %d %d %d %d %d", s.address[0], s.address[1], s.address[2], s.filter, s.reads);
    for (unsigned channel : s.border) printf(" %u", channel);
}

void record_texture(const Setting &s) {
    cudaResourceDesc r = resource(s, 0);
    cudaTextureDesc d = {};
    for (int axis = 0; axis < 3; axis++) d.addressMode[axis] = (cudaTextureAddressMode)s.address[axis];
    d.filterMode = (cudaTextureFilterMode)s.filter;
    d.readMode = (cudaTextureReadMode)s.reads;
    d.normalizedCoords = s.c.normalised;
    memcpy(d.borderColor, s.border, sizeof s.border);
    cudaTextureObject_t t;
    bool is_rejected = cudaCreateTextureObject(&t, &r, &d, nullptr) != cudaSuccess;
    print(is_rejected ? "rejected" : "texture", s);
    if (is_rejected) {
        cudaGetLastError();
    } else {
        (s.c.type <= FLOAT4 ? floats : integers)<<<ALL / FEW, FEW>>>(t, s.c, out);
        print_hash(out, FEW * sizeof *out);
        print_hash(out, ALL * sizeof *out);
        require(cudaDestroyTextureObject(t));
    }
    puts("");
}

void record_surface(const Setting &s) {
    cudaResourceDesc r = resource(s, cudaArraySurfaceLoadStore);
    cudaSurfaceObject_t surface;
    require(cudaCreateSurfaceObject(&surface, &r));
    for (int reads = 0; reads < 2; reads++) surfaces<<<1, 1>>>(surface, s.c, s.row(), reads, ACCESSES, out);
    cudaMemcpy3DParms copy = copy_of(s);
    copy.srcArray = r.res.array.array;
    copy.dstPtr = make_cudaPitchedPtr(memory, s.row(), s.c.width, s.c.height);
    require(cudaMemcpy3D(&copy));
    print("surface", s);
    print_hash(out, ACCESSES * sizeof *out);
    print_hash(memory, s.words() * 4);
    puts("");
}

Setting draw_memory(int shape) {
    static unsigned seed;
    const int sizes[] = {1, 2, 3, 4, 5, 7, 8, 13};
    Setting s = {};
    s.c.seed = ++seed;
    s.c.shape = shape;
    s.c.width = sizes[draw(8)];
    s.c.height = shape == LINEAR || shape == ROW || shape == ROWS ? 1 : sizes[draw(7)];
    s.c.depth = shape >= VOLUME ? sizes[draw(5)] : 1;
    s.kind = draw(2) ? cudaChannelFormatKindFloat : draw(2);
    s.bits = s.kind == cudaChannelFormatKindFloat ? 16 << draw(2) : 8 << draw(3);
    s.channels = 1 << draw(3);
    return s;
}

Setting draw_texture() {
    const int shapes[] = {LINEAR, ROW, PLANE, PLANE, PITCHED, VOLUME, VOLUME, ROWS, PLANES};
    const float colours[] = {0, 1, -1, 0.3f, -0.7f, 1.7f, 0.5f, 1e-6f, 300.6f, 1e9f, 0.0098f, -0.123456f};
    Setting s = draw_memory(shapes[draw(9)]);
    Case &c = s.c;
    bool is_float = s.kind == cudaChannelFormatKindFloat, is_plane = c.shape == PLANE || c.shape == PITCHED;
    // A few of these settings are ones that CUDA rejects.
    s.reads = !is_float && s.bits < 32 ? draw(4) != 0 : draw(24) == 0;
    s.filter = is_float || s.reads ? draw(4) != 0 : draw(12) == 0;
    if (c.shape == PITCHED) s.pitch = (s.row() + 31) / 32 * 32 + (draw(12) ? 32 * draw(3) : 16);
    c.normalised = draw(3) != 0;
    for (int &mode : s.address) mode = draw(4);
    for (unsigned &channel : s.border) memcpy(&channel, &colours[draw(12)], 4);
    if (is_float || s.reads) {
        c.type = is_plane && draw(3) == 0 ? FLOAT2 : draw(3) ? FLOAT4 : FLOAT1;
    } else if (is_plane && draw(2)) {
        c.type = s.bits == 8 ? UCHAR4 : s.bits == 16 ? SHORT2 : UINT2;
    } else {
        c.type = draw(2) ? INT1 : INT4;
        c.use = c.type == INT1 ? LEVEL + draw(3) : SAMPLE;
    }
    if (c.shape == PLANE && (c.type == FLOAT4 || c.type == INT4) && draw(2)) c.use = GATHER;
    return s;
}

int main(int count, char **arguments) {
    if (count > 1) dump = fopen(arguments[1], "wb");
    require(cudaMalloc(&memory, 16 << 20));
    require(cudaMalloc(&out, ALL * sizeof *out));
    cudaDeviceProp device;
    require(cudaGetDeviceProperties(&device, 0));
    printf("# Written by record.cu on an %s, with nvcc %d.%d.\n", device.name, __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__);
    puts("# what, Case (8), kind, bits, channels, pitch, address (3), filter, reads, border (4), and two hashes:");
    puts("# of a texture's first results and of all, or of a surface's reads and of its memory.");
    for (int i = 0; i < 700; i++) record_texture(draw_texture());
    // Normalised coordinates gain bits with the size.
    const int large[][4] = {
        {ROW, 1000, 1, 1}, {ROW, 8192, 1, 1}, {ROW, 8193, 1, 1}, {ROW, 65536, 1, 1}, {ROW, 65537, 1, 1},
        {PLANE, 641, 479, 1}, {PLANE, 3, 8193, 1}, {PLANE, 8192, 3, 1}, {PLANE, 65537, 3, 1}, {VOLUME, 3, 3, 2296},
        {VOLUME, 3, 3, 2303}, {VOLUME, 8193, 3, 3}, {ROWS, 8193, 1, 5}, {ROWS, 16384, 1, 1}, {ROWS, 16385, 1, 1},
        {ROWS, 3, 1, 2048}, {PLANES, 8191, 3, 2}, {PLANES, 3, 8193, 2}, {PLANES, 16385, 3, 2}, {PLANES, 3, 3, 2047},
        {VOLUME, 2303, 3, 3}, {VOLUME, 5, 7, 2297}, {VOLUME, 5, 7, 2298}, {VOLUME, 5, 7, 2299}, {VOLUME, 5, 7, 2300},
        {VOLUME, 5, 7, 2301}, {VOLUME, 5, 7, 2302}, {VOLUME, 3, 16384, 3}, {PLANE, 16385, 3, 1},
    };
    for (auto &size : large) {
        Setting s = draw_memory(size[0]);
        s.c = {s.c.seed, size[0], SAMPLE, FLOAT1, size[1], size[2], size[3], true};
        s.kind = cudaChannelFormatKindUnsigned, s.bits = 8, s.channels = s.filter = s.reads = 1;
        record_texture(s);
    }
    for (int i = 0; i < 120; i++) {
        const int shapes[] = {ROW, PLANE, VOLUME, ROWS, PLANES};
        Setting s = draw_memory(shapes[i % 5]);
        s.c.type = draw(2) ? s.bits / 8 * s.channels : 1 << draw(5);
        s.c.use = draw(s.c.type <= s.row() ? 3 : 2);
        record_surface(s);
    }
    if (dump) fclose(dump);
}
