// Copies and fills that OpenCL has no command for, or only a slow one.

using Size = unsigned long long;

// Rows of `width` units, each of 1, 4 or 16 bytes. Pitches are in bytes.
struct Shape {
    Size unit, width, height, count;
};

struct Pitches {
    Size row, layer;
};

struct Place {
    Size x, y, z;

    __device__ Size in(Pitches pitches) const { return x + y * pitches.row + z * pitches.layer; }
};

__device__ inline bool find_place(Shape shape, Place* place) {
    Size index = Size(blockIdx.x) * blockDim.x + threadIdx.x;
    Size row = index < shape.width ? 0 : index / shape.width;
    Size layer = row < shape.height ? 0 : row / shape.height;
    *place = {(index - row * shape.width) * shape.unit, row - layer * shape.height, layer};
    return index < shape.count;
}

extern "C" __global__ void gpukernel_copy(Shape shape, char* to, Pitches to_pitches, const char* from, Pitches from_pitches) {
    Place place;
    if (!find_place(shape, &place)) return;
    to += place.in(to_pitches);
    from += place.in(from_pitches);
    if (shape.unit == 16) *(uint4*)to = *(const uint4*)from;
    else if (shape.unit == 4) *(unsigned*)to = *(const unsigned*)from;
    else *to = *from;
}

// `word` is the pattern, repeated to four bytes. Each row starts at a multiple of the pattern's size.
extern "C" __global__ void gpukernel_fill(Shape shape, char* to, Pitches pitches, unsigned word) {
    Place place;
    if (!find_place(shape, &place)) return;
    to += place.in(pitches);
    if (shape.unit == 16) *(uint4*)to = make_uint4(word, word, word, word);
    else if (shape.unit == 4) *(unsigned*)to = word;
    else *to = word >> place.x % 4 * 8;
}

struct Payload {
    unsigned words[64];
};

// A small upload, whose bytes travel as the argument. A thread stores four of them.
extern "C" __global__ void gpukernel_upload(char* to, unsigned size, Payload payload) {
    unsigned word = 0;
#pragma unroll
    for (unsigned index = 0; index < 64; index++) {
        if (index == threadIdx.x) word = payload.words[index];
    }
    for (unsigned byte = 0; byte < 4 && threadIdx.x * 4 + byte < size; byte++) {
        to[threadIdx.x * 4 + byte] = word >> byte * 8;
    }
}
