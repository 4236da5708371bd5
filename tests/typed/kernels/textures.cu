struct Layer { cudaTextureObject_t image; float gain; };
struct Scene { Layer layers[2]; cudaSurfaceObject_t target; };

__global__ void draw(Scene scene) {
    float sum = 0;
    for (Layer layer : scene.layers)
        if (layer.image) sum += layer.gain * tex1D<float>(layer.image, threadIdx.x);
    surf1Dwrite(sum, scene.target, 4 * threadIdx.x);
}

__global__ void blit(cudaTextureObject_t a, const cudaSurfaceObject_t to) {
    surf1Dwrite(a ? tex1D<float>(a, threadIdx.x) : -1, to, 4 * threadIdx.x);
}

// Its parameter has lost the typedef.
template <class Source> __global__ void generic(Source source, float *out) { out[threadIdx.x] = tex1D<float>(source, threadIdx.x); }

// To a kernel that never looks behind them, handles are integers.
__global__ void numbers(cudaTextureObject_t handle, Layer layer, unsigned long long *out) { *out = handle + layer.image; }
