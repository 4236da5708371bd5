// The kernels of launch.cu, as one would write them for OpenCL.

kernel void scale(int n, float a, global const float* x, global float* y) {
    *y = n * a * *x;
}

typedef global const float* input;

kernel void gather(input a, input b, input c, input d, input e, input f, input g, global float* output) {
    *output += *a + *b + *c + *d + *e + *f + *g;
}

kernel void gather_in_loop(input a, input b, input c, input d, input e, input f, input g, global float* output) {
    input inputs[] = {a, b, c, d, e, f, g};
    for (int i = 0; i < 7; i++) *output += *inputs[i];
}
