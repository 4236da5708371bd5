// Each kernel shows the bytes that it was given, by value or behind a pointer.

enum class Mode : unsigned { Off, On };
struct Tag {};
struct Tags { Tag first, second; };
struct Pair { float x, y; };
struct Dims { long sizes[1]; };
struct Shape : Dims {};
struct Nested { Shape shapes[1][1]; };
struct Switch { bool on; };
struct Switches { bool on[1]; };
struct Bits { unsigned low : 8, high : 24; };
union Word { unsigned bits; float number; };
union Byte { bool on; char letter; };
union Wide { float3 vector; double number; };
struct Boxed { Word words[1]; };
struct Tensor { const int* data; long sizes[1]; const void* device; };
struct Derived : Tag, Pair { Tags tags; short extra; int last; };
struct Tail { int len; int items[0]; };
struct Grid { int rows[2][1]; };

__device__ int table[2][1][2] = {{{1, 2}}, {{3, 4}}};
__device__ long single[1] = {5};
__device__ Bits packed[2] = {{1, 2}, {3, 4}};
__device__ Mode modes[2] = {Mode::On, Mode::Off};
__device__ bool switches[2] = {false, true};

#define SHOW(name, T) \
    __global__ void name(T value, unsigned char* out) { memcpy(out, &value, sizeof value); }
#define SHOW_POINTEE(name, T) \
    __global__ void name(const T* value, unsigned char* out) { memcpy(out, value, sizeof *value); }

SHOW(of_long, long)
SHOW(of_char, char)
SHOW(of_bool, bool)
SHOW(of_mode, Mode)
SHOW(of_pair, Pair)
SHOW(of_dims, Dims)
SHOW(of_nested, Nested)
SHOW(of_switch, Switch)
SHOW(of_switches, Switches)
SHOW(of_bits, Bits)
SHOW(of_word, Word)
SHOW(of_byte, Byte)
SHOW(of_boxed, Boxed)
SHOW(of_tail, Tail)
SHOW(of_grid, Grid)
SHOW_POINTEE(to_long, long)
SHOW_POINTEE(to_char, char)
SHOW_POINTEE(to_bool, bool)
SHOW_POINTEE(to_mode, Mode)
SHOW_POINTEE(to_pair, Pair)
SHOW_POINTEE(to_nested, Nested)
SHOW_POINTEE(to_bits, Bits)
SHOW_POINTEE(to_wide, Wide)
SHOW_POINTEE(to_grid, Grid)
SHOW_POINTEE(to_float4, float4)

__global__ void tensor(Tensor t, unsigned char* out) { *out = *t.data + t.sizes[0] + !t.device; }
__global__ void derived(Derived d, unsigned char* out) { *out = d.x * d.y + d.extra * d.last; }
