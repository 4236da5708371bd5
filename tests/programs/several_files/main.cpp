// CUDA, C++ and C files in one command. Two of them have static kernels and variables of the same names.
// nvcc: -O2 -DOFFSET=0.5f
#include "../check.h"
#include "steps.h"
#include <iostream>

int main() {
    float values[4] = {1, 2, 3, 4};
    float* device = upload(values, 4);
    multiply(device, 4);
    add_offset(device, 4);
    CHECK(cudaMemcpy(values, device, sizeof values, cudaMemcpyDeviceToHost));
    for (float value : values) std::cout << value << '\n';
}
