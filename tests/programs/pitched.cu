// Pitched allocations, with copies and memsets of rectangles and boxes.
#include "check.h"
#include <vector>

__global__ void add_position(cudaPitchedPtr volume, cudaExtent extent) {
    size_t x = threadIdx.x, y = threadIdx.y, z = blockIdx.x;
    short* row = (short*)((char*)volume.ptr + (z * extent.height + y) * volume.pitch);
    row[x] += 100 * z + 10 * y + x;
}

void print(const char* title, const std::vector<short>& values, size_t width) {
    puts(title);
    for (size_t i = 0; i < values.size(); i++) printf("%5d%s", values[i], (i + 1) % width ? "" : "\n");
}

int main() {
    short *plane, *copy;
    size_t pitch, other_pitch;
    CHECK(cudaMallocPitch(&plane, &pitch, 14, 5));
    CHECK(cudaMallocPitch(&copy, &other_pitch, 1400, 5));
    PRINT(pitch >= 14 && pitch % 32 == 0);
    std::vector<short> host(7 * 5, 1000), small(5 * 3, -9);
    CHECK(cudaMemcpy2D(plane, pitch, host.data(), 14, 14, 5, cudaMemcpyHostToDevice));
    CHECK(cudaMemset2D((char*)plane + pitch + 4, pitch, 0, 6, 2));
    add_position<<<1, dim3(7, 5)>>>(make_cudaPitchedPtr(plane, pitch, 7, 5), make_cudaExtent(14, 5, 1));
    CHECK(cudaMemcpy2DAsync(copy + 1, other_pitch, plane, pitch, 14, 5, cudaMemcpyDeviceToDevice));
    CHECK(cudaMemcpy2D(host.data(), 14, copy + 1, other_pitch, 14, 5, cudaMemcpyDefault));
    print("plane", host, 7);
    CHECK(cudaMemcpy2D(&small[1], 10, &host[8], 14, 6, 3, cudaMemcpyHostToHost));
    print("part of it", small, 5);

    cudaExtent extent = make_cudaExtent(6 * sizeof(short), 4, 3);
    cudaPitchedPtr volume, second;
    CHECK(cudaMalloc3D(&volume, extent));
    CHECK(cudaMalloc3D(&second, extent));
    PRINT(volume.xsize);
    PRINT(volume.ysize);
    CHECK(cudaMemset3D(volume, 0, extent));
    CHECK(cudaMemset3DAsync(second, 0xff, extent));
    CHECK(cudaMemset3D(second, 1, make_cudaExtent(2, 2, 2)));
    add_position<<<3, dim3(6, 4)>>>(volume, extent);
    cudaMemcpy3DParms box = {};
    box.srcPtr = volume;
    box.srcPos = make_cudaPos(4, 1, 0);
    box.dstPtr = second;
    box.dstPos = make_cudaPos(2, 2, 1);
    box.extent = make_cudaExtent(8, 2, 2);
    box.kind = cudaMemcpyDeviceToDevice;
    CHECK(cudaMemcpy3DAsync(&box));
    std::vector<short> all(6 * 4 * 3);
    box = {};
    box.srcPtr = second;
    box.dstPtr = make_cudaPitchedPtr(all.data(), 12, 6, 4);
    box.extent = extent;
    box.kind = cudaMemcpyDeviceToHost;
    CHECK(cudaMemcpy3D(&box));
    print("volume", all, 24);
    CHECK(cudaFree(volume.ptr));
}
