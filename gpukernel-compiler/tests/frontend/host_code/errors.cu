// Errors in each kind of declaration, beside kernels that need that declaration and ones that do not.
static Handle handle;  // bad_reads_host_variable
Comm world = make_world(), *next;
typedef Descriptor Filter;  // bad_typedef
using namespace library;
using library::Matrix;
enum Layout : Index { Rows, Columns };  // bad_enumerator

class Network : public Module {
    Handle handle;
public:
    Network(Handle h) : handle(h) {}
    void run(Filter f) override;
};
void Network::run(Filter f) { convolve(handle, f); }
Network network(handle);

template <class T> Tensor<T> wrap(T* data) { return Tensor<T>(data); }
template <class T> struct Buffer { void fill() { T::absent(); } };
template struct Buffer<float>;
auto deduced() { return absent(); }
int guarded() try { return absent(); } catch (Failure& failure) { return 1; }
BIND_MODULE(name, m) { m.def("run", &wrap<float>); }
void stops(int x) { if (x) __trap(); }
long ticks() { long low; asm("rdtsc" : "=a"(low)); return low; }
int main() { Timer timer; return deduced(); }

__global__ void good_same_names(int* handle, int world) { int network = world; *handle = network; }
__global__ void bad_reads_host_variable(int* x) { *x = handle; }
__global__ void bad_typedef(int* x) { Filter f; }
__global__ void bad_enumerator(int* x) { *x = Rows; }

// Host members have no part in a class's layout.
struct Point {
    float x, y;
    static Logger logger;
    typedef Image Canvas;
    Point() = default;
    Point(const Vector& v) : x(v.x), y(v.y) {}
    void draw(Canvas& canvas) const { canvas.dot(x, y); }
    friend Stream& operator<<(Stream& out, Point p) { return out << p.x; }
    __device__ float sum() const { return x + y; }
    __device__ float scaled() const { return x * factor; }  // bad_method
};
__global__ void good_class(Point* p) { static_assert(sizeof(Point) == 8); p->x = p->sum(); }
__global__ void bad_method(Point* p) { p->x = p->scaled(); }

struct Params { int n; Handle handle; float scale; };  // bad_member bad_nested bad_pointer
struct Outer { Params params; };
__global__ void bad_member(Params p, float* x) { *x = p.scale; }
__global__ void bad_nested(float* x) { *x = sizeof(Outer); }
__device__ Params* current;
__global__ void bad_pointer(float* x) { *x = current->scale; }

__device__ int broken(int x) { return x +; }  // bad_calls bad_table bad_virtual
__device__ int through(int x) { return broken(x); }
__device__ int (*table[])(int) = {through};
struct Shape { __device__ virtual int area() { return broken(1); } };
__global__ void bad_calls(int* x) { *x = through(*x); }
__global__ void bad_table(int* x) { *x = table[*x](1); }
__global__ void bad_virtual(Shape** x) { *x = new (*x) Shape; }

__global__ void good_child(int* x) { *x = 1; }
__global__ void bad_parent(int* x) { good_child<<<1, 1>>>(x); }  // bad_parent
__global__ void bad_throws(int* x) { throw 1; }  // bad_throws
namespace ops { extern "C" __global__ void bad_signature(Real* x) {} }  // bad_signature
__global__ void __launch_bounds__(THREADS) bad_bounds() {}  // bad_bounds
__global__ void bad_twice() {}
__global__ void bad_twice() {}  // bad_twice
