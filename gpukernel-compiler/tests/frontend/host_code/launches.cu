// Templates that only host code instantiates.
#include <torch/extension.h>

template <class T> __global__ void good_deduced(T* x, int n) {}
template <class T, int N> __global__ void good_given(T* x, int n) {}
template <class T> __global__ void partly(T* x) { *x %= 2; }
template <class T> __global__ void bad_accessor(torch::PackedTensorAccessor32<T, 2> x) {}  // bad_accessor

template <int N> void launch(torch::Tensor x, cudaStream_t stream) {
    TORCH_CHECK(x.is_cuda(), "x");
    good_given<float, N><<<x.size(0), 32, 0, stream>>>(x.data_ptr<float>(), x.numel());
}

torch::Tensor forward(const torch::Tensor& x, double* y) {
    const int n = x.size(0);
    auto out = torch::empty_like(x);
    float* data = out.data_ptr<float>();
    good_deduced<<<n, 1>>>(data, n);
    if (x.dim() == 2) good_deduced<<<1, 1>>>(y, out.numel()); else report(out);
    switch (x.scalar_type()) {
    case at::kDouble: good_given<double, 2><<<1, 1>>>(y, n); break;
    default: launch<1>(x, at::cuda::getCurrentCUDAStream());
    }
    for (auto part : x.split(2)) CHECKED(launch<3>(part, 0));
    AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "forward", [&] {
        good_given<scalar_t, 9><<<1, 1>>>(x.data_ptr<scalar_t>(), n);
        good_given<int, 4><<<1, 1>>>(nullptr, n);
    });
    return out;
}

class Layer : public torch::nn::Module {
    void run(int* x) { good_given<int, 5><<<1, 1>>>(x, 1); }
    void step(short* x);
};
void Layer::step(short* x) { good_given<short, 6><<<1, 1>>>(x, 1); }

void mixed(int* i, float* f) {
    partly<<<1, 1>>>(f);
    partly<<<1, 1>>>(i);
    if (!i) __trap();
    auto later = [&](char* c) { absent(); good_given<char, 7><<<1, 1>>>(c, 1); };
    launch_somehow(good_given<long, 8>, i);
}

static Context context;
template <class T> void through(T* x, Context* with) { good_deduced<<<1, 1, 0, with->stream>>>(x, 1); }
template void through<short>(short*, Context*);
void indirect(long* x) { through(x, &context); }
template __global__ void partly<double>(double*);

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("forward", &forward); }
