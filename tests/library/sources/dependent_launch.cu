// From sm_90 on, a kernel may say when the next one could start.
__global__ void step(int* x) {
    cudaGridDependencySynchronize();
    ++*x;
    cudaTriggerProgrammaticLaunchCompletion();
}
