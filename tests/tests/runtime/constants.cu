struct Shape { short radius; char step; double scale; };

__constant__ float weights[9];
__constant__ Shape shape;
__constant__ float4 quad;
__constant__ float large[8192];
__device__ float mutable_weights[9];

// Its loop's bounds come from constant memory too.
extern "C" __global__ void filter(const float* in, float* out) {
    const float* weight = weights;
    float sum = 0;
    for (int k = 0; k <= 2 * shape.radius; k += shape.step) sum += *weight++ * in[threadIdx.x + k];
    float4 q = quad;
    out[threadIdx.x] = sum * shape.scale + q.x + q.y * q.z + q.w;
}

// One load is of a known place, and the others take the variable's address elsewhere.
extern "C" __global__ void mixed(const float* in, float* out) {
    const float* either = threadIdx.x % 2 ? weights : in;
    out[threadIdx.x] = weights[1] + either[2] + weights[threadIdx.x];
}

extern "C" __global__ void by_thread(float* out) { out[threadIdx.x] = weights[threadIdx.x]; }
extern "C" __global__ void by_block(float* out) { out[threadIdx.x] = weights[blockIdx.x]; }
extern "C" __global__ void of_function(float* out) { out[threadIdx.x] = __expf(2 * weights[0]); }
extern "C" __global__ void too_large(float* out) { out[threadIdx.x] = large[3]; }
extern "C" __global__ void not_constant(float* out) { out[threadIdx.x] = mutable_weights[3]; }
