// malloc and new: lists, arrays, virtual destructors, a block that a whole block shares, and a full heap.
// launch: grid=2,1,1 block=64,1,1 shared=0
// compare: exact
#include <cstdlib>

struct Node {
    unsigned value;
    Node* next;
};

struct Shape {
    unsigned* log;
    __device__ Shape(unsigned* log) : log(log) {}
    __device__ virtual ~Shape() { *log += 1; }
    __device__ virtual unsigned area() const { return 1; }
};

struct Square : Shape {
    unsigned side;
    __device__ Square(unsigned* log, unsigned side) : Shape(log), side(side) {}
    __device__ ~Square() override { *log += 10; }
    __device__ unsigned area() const override { return side * side; }
};

struct alignas(64) Line {
    unsigned word = 5;
};

struct Huge {
    char bytes[1 << 30];
};

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = blockIdx.x * 64 + threadIdx.x, sum = 0;
    __shared__ unsigned* common;
    if (threadIdx.x == 0) common = (unsigned*)std::malloc(64 * sizeof(unsigned));
    __syncthreads();
    common[threadIdx.x] = in[t];

    Node* list = nullptr;
    for (unsigned i = 0; i <= in[t] % 5; i++) list = new Node{in[t + 128 * i], list};
    unsigned length = 1 + in[t + 1] % 200, *array = new unsigned[length];
    for (unsigned i = 0; i < length; i++) array[i] = i * t;
    Shape* shape = t % 3 ? new Square(out + 128 + t, t) : new Shape(out + 128 + t);
    void* aligned = __nv_aligned_device_malloc(24, 256);
    Line *line = new Line, *lines = new Line[3];
    void* empty = malloc(0);
    __syncthreads();

    out[512 + t] = ((size_t)line | (size_t)lines) % 64 + line->word + lines[t % 3].word + (empty != nullptr);
    for (Node* node = list; node; node = node->next) sum = sum * 3 + node->value;
    out[t] = sum + array[length - 1] + array[length / 2] + shape->area() + common[63 - threadIdx.x];
    out[256 + t] = (size_t)array % 16 + (size_t)list % 16 + (size_t)aligned % 256 + (aligned != nullptr);
    void* tooLarge = malloc((1 << 30) + t);
    Huge* huge = new Huge;
    out[384 + t] = (tooLarge == nullptr) + 2 * (huge == nullptr);
    __syncthreads();

    while (Node* node = list) list = node->next, delete node;
    delete[] array;
    delete shape;
    delete huge;
    delete line;
    delete[] lines;
    free(empty);
    free(tooLarge);
    free(aligned);
    if (threadIdx.x == 0) free(common);
}
