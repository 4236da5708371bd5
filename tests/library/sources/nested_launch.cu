__global__ void child() {}

__global__ void parent() { child<<<1, 1>>>(); }  // refused: dynamic parallelism

template <int depth> __global__ void descend() { descend<depth><<<1, 1>>>(); }  // refused: dynamic parallelism
template __global__ void descend<1>();
