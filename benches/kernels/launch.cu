// The least work that uses every argument.

__global__ void scale(int n, float a, const float* x, float* y) {
    *y = n * a * *x;
}

struct Eight {
    const float* inputs[7];
    float* output;
};

__global__ void gather(Eight job) {
    const float* const* in = job.inputs;
    *job.output += *in[0] + *in[1] + *in[2] + *in[3] + *in[4] + *in[5] + *in[6];
}

// Its pointers are indexed at run time, so it counts as following stored ones.
__global__ void gather_in_loop(Eight job) {
    for (const float* input : job.inputs) *job.output += *input;
}
