enum class Mode { fast, exact };
struct alignas(16) Padded { bool flag; int bits : 3; Mode mode; };
struct Job { const float *input; float *outputs[2]; int _count; };
union Word { int i; float f; };
__constant__ Padded table[2];

namespace ops {
template <class T> __global__ void fill(T *out, T value) { *out = value; }
__global__ void run(Job job, Padded *padded, Word word, bool a, bool b, bool c, bool d, int *self) {
    *padded = table[job._count];
}
}
