// Templates that lead host code to device functions of each kind.
struct Lane {
    __device__ int read() {
        int lane;
        asm("mov.u32 %0, %%laneid;" : "=r"(lane));
        return lane;
    }
    __device__ auto deduced() { return __syncthreads(), read(); }
    __device__ int outside();
};
__device__ int Lane::outside() { return 2; }

struct Guard {
    __device__ Guard() { __syncwarp(); }
    __device__ ~Guard() { __syncwarp(); }
};

template <class T> struct Holder {
    __host__ __device__ Holder() {}
    __host__ __device__ ~Holder() {}
    T held;
};
template <class T> __host__ __device__ int members(T t) { return t.read() + t.deduced() + t.outside(); }
template <class T> __host__ __device__ T built_in(T* p) { return atomicAdd(p, 1); }
template <class F> __host__ __device__ int call(F f) { return f(1); }

int main(int count, char**) {
    printf("%d", call([](int x) { return 7 * x; }));
    if (count == 1) return members(Lane());
    Holder<Guard> holder;
    return built_in(&count) + call([] __device__(int x) { return __popc(x); });
}
