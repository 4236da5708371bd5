// Ordinary kernels for blocks of 64 threads, each of which can lack one of its barriers. A line that
// races without the barrier NAME ends in that name.
enum Barrier { none, transpose, reduction, gemm_first, gemm_second, scan, stencil, histogram_first, histogram_second };

#define SYNC(name) if constexpr (removed != name) __syncthreads()

template <Barrier removed> __device__ void transposed(const int *in, int *out) {
    __shared__ int tile[8][9];
    int x = threadIdx.x % 8, y = threadIdx.x / 8;
    tile[y][x] = in[y * 8 + x]; // transpose
    SYNC(transpose);
    out[y * 8 + x] = tile[x][y]; // transpose
}

template <Barrier removed> __device__ void reduced(const int *in, int *out) {
    extern __shared__ int sums[];
    sums[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        if (threadIdx.x < half) {
            int other = sums[threadIdx.x + half]; // reduction
            sums[threadIdx.x] += other; // reduction
        }
        SYNC(reduction);
    }
    if (threadIdx.x == 0) *out = sums[0];
}

// Both tiles of each matrix are equal, so the second round changes no cell.
template <Barrier removed> __device__ void multiplied(const int *in, int *out) {
    __shared__ float a[8][8], b[8][8];
    int x = threadIdx.x % 8, y = threadIdx.x / 8;
    float sum = 0;
    for (int round = 0; round < 2; ++round) {
        a[y][x] = in[y * 8 + x], b[y][x] = x == y; // gemm_first gemm_second
        SYNC(gemm_first);
        for (int k = 0; k < 8; ++k) sum += a[y][k] * b[k][x]; // gemm_first gemm_second
        SYNC(gemm_second);
    }
    out[y * 8 + x] = sum;
}

template <Barrier removed> __device__ void scanned(const int *in, int *out) {
    __shared__ volatile short sums[64];
    unsigned t = threadIdx.x;
    sums[t] = in[t];
    for (unsigned step = 1; step < 64; step *= 2) {
        __syncthreads();
        short before = t >= step ? sums[t - step] : 0; // scan
        SYNC(scan);
        sums[t] = sums[t] + before; // scan
    }
    out[t] = sums[t];
}

template <Barrier removed> __device__ void smoothed(const int *in, int *out) {
    __shared__ unsigned char row[66];
    unsigned t = threadIdx.x;
    if (t % 63 == 0) row[t + t / 63 * 2] = 0;
    row[t + 1] = in[t]; // stencil
    // A fence is no barrier.
    __threadfence_block();
    SYNC(stencil);
    out[t] = row[t] + row[t + 1] + row[t + 2]; // stencil
}

template <Barrier removed> __device__ void counted(const int *in, int *out) {
    __shared__ int bins[64];
    bins[threadIdx.x] = 0; // histogram_first
    SYNC(histogram_first);
    atomicAdd(&bins[in[threadIdx.x] % 4], 1); // histogram_first histogram_second
    SYNC(histogram_second);
    out[threadIdx.x] = bins[threadIdx.x]; // histogram_second
}

#define WITHOUT(name, function) \
    extern "C" __global__ void without_##name(const int *in, int *out) { function<name>(in, out); }

WITHOUT(transpose, transposed)
WITHOUT(reduction, reduced)
WITHOUT(gemm_first, multiplied)
WITHOUT(gemm_second, multiplied)
WITHOUT(scan, scanned)
WITHOUT(stencil, smoothed)
WITHOUT(histogram_first, counted)
WITHOUT(histogram_second, counted)

extern "C" __global__ void with_all(const int *in, int *out) {
    transposed<none>(in, out);
    reduced<none>(in, out + 64);
    multiplied<none>(in, out + 128);
    scanned<none>(in, out + 192);
    smoothed<none>(in, out + 256);
    counted<none>(in, out + 320);
}
