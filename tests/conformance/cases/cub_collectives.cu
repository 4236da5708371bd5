// launch: grid=1,1,1 block=64,1,1 shared=0
// compare: exact
// CUB through its one header, in a file whose host code calls the device-wide algorithms.
#include <cub/cub.cuh>
#include <thrust/device_vector.h>
#include <thrust/sort.h>

struct Smaller {
    __device__ bool operator()(unsigned a, unsigned b) const { return a % 1000 < b % 1000; }
};

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    using Load = cub::BlockLoad<unsigned, 64, 2, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
    using Store = cub::BlockStore<unsigned, 64, 2, cub::BLOCK_STORE_TRANSPOSE>;
    using Scan = cub::BlockScan<unsigned, 64, cub::BLOCK_SCAN_WARP_SCANS>;
    using Reduce = cub::BlockReduce<cub::KeyValuePair<int, unsigned>, 64>;
    using Sort = cub::BlockMergeSort<unsigned, 64, 2>;
    using Histogram = cub::BlockHistogram<unsigned, 64, 2, 16, cub::BLOCK_HISTO_ATOMIC>;
    using WarpScan = cub::WarpScan<int, 16>;
    __shared__ union {
        Load::TempStorage load;
        Store::TempStorage store;
        Scan::TempStorage scan;
        Reduce::TempStorage reduce;
        Sort::TempStorage sort;
        Histogram::TempStorage histogram;
        WarpScan::TempStorage warps[4];
    } storage;
    __shared__ unsigned bins[16];
    int t = threadIdx.x;

    unsigned items[2], sums[2], total;
    Load(storage.load).Load(in, items, 101, 7);
    __syncthreads();
    Scan(storage.scan).ExclusiveSum(items, sums, total);
    out[t] = sums[0] ^ sums[1] * 3 ^ total;
    __syncthreads();
    auto most = Reduce(storage.reduce).Reduce({t, items[1]}, cub::ArgMax());
    if (t == 0) out[64] = most.key, out[65] = most.value;
    __syncthreads();
    unsigned samples[2] = {items[0] % 16, items[1] % 16};
    Histogram(storage.histogram).Histogram(samples, bins);
    __syncthreads();
    if (t < 16) out[80 + t] = bins[t];
    Sort(storage.sort).StableSort(items, Smaller());
    __syncthreads();
    Store(storage.store).Store(out + 128, items);
    __syncthreads();
    int running;
    WarpScan(storage.warps[t / 16]).InclusiveSum(in[t] % 100, running);
    out[256 + t] = running;
    cub::ThreadStore<cub::STORE_CG>(out + 320 + t, cub::ThreadLoad<cub::LOAD_LDG>(in + 200 + t));
}

int largest(thrust::device_vector<int>& values, int* result) {
    size_t bytes = 0;
    cub::DeviceReduce::Sum(nullptr, bytes, values.data().get(), result, values.size());
    thrust::sort(values.begin(), values.end());
    return values.back();
}
