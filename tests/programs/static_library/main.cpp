#include "../check.h"
#include <cuda_runtime.h>
#include <vector>

extern "C" unsigned* zeroed_bins(cudaStream_t);
void histogram(unsigned* bins, const uchar4* words, int count, dim3 block, cudaStream_t);
__global__ void count_bytes(unsigned* bins, const uchar4* words, int count);

int main() {
    int count = 1000;
    std::vector<uchar4> words;
    for (int i = 0; i < count; i++) words.push_back(make_uchar4(i * i % 251, 0, 0, i / 7));
    uchar4* device;
    cudaStream_t stream;
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaMalloc(&device, 4 * count));
    CHECK(cudaMemcpyAsync(device, words.data(), 4 * count, cudaMemcpyHostToDevice, stream));
    unsigned *bins = zeroed_bins(stream), host[4];
    histogram(bins, device, count, 128, stream);
    void* arguments[] = {&bins, &device, &count};
    CHECK(cudaLaunchKernel(count_bytes, dim3(1), dim3(64), arguments, 0, stream));
    CHECK(cudaMemcpy(host, bins, sizeof host, cudaMemcpyDeviceToHost));
    for (unsigned bin : host) PRINT(bin);
}
