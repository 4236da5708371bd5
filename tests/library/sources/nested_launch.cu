__global__ void child() {}

__global__ void parent() { child<<<1, 1>>>(); }  // refused: dynamic parallelism
