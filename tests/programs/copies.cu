// Copies and memsets in every direction, at odd offsets and of odd lengths.
#include "check.h"
#include <cstring>
#include <vector>

unsigned digest(const std::vector<unsigned char>& bytes) {
    unsigned hash = 17;
    for (unsigned char byte : bytes) hash = hash * 31 + byte;
    return hash;
}

int main() {
    const size_t size = 3 << 20;
    std::vector<unsigned char> host(size), back(size);
    for (size_t i = 0; i < size; i++) host[i] = i * i >> 7;
    unsigned char *a, *b;
    CHECK(cudaMalloc(&a, size));
    CHECK(cudaMalloc(&b, size));
    PRINT((size_t)a % 256 + (size_t)b % 256);
    auto fetch = [&](const unsigned char* from) {
        CHECK(cudaMemcpy(back.data(), from, size, cudaMemcpyDefault));
        return digest(back);
    };
    CHECK(cudaMemcpy(a, host.data(), size, cudaMemcpyDefault));
    PRINT(fetch(a) == digest(host));
    CHECK(cudaMemset(b, 0x1234, size));
    PRINT(fetch(b));
    for (size_t length : {1, 3, 4, 17, 255, 4096, 100001}) {
        CHECK(cudaMemcpy(b + 7 * length, a + length, length, cudaMemcpyDeviceToDevice));
        CHECK(cudaMemset(b + 9 * length + 1, -(int)length, length));
        CHECK(cudaMemcpy(b + 11 * length, &host[3], length, cudaMemcpyHostToDevice));
        CHECK(cudaMemcpyAsync(b + 13 * length, b + 7 * length, 3 * length, cudaMemcpyDefault));
        PRINT(fetch(b));
    }
    CHECK(cudaMemcpyPeer(a + 5, 0, b + 9, 0, 1000));
    CHECK(cudaMemcpyPeerAsync(a + 2000, 0, b, 0, 333));
    PRINT(fetch(a));
    CHECK(cudaMemcpy(&back[1], &host[1000], 5000, cudaMemcpyHostToHost));
    CHECK(cudaMemcpyAsync(&back[9000], &host[77], 5000, cudaMemcpyDefault));
    CHECK(cudaDeviceSynchronize());
    PRINT(digest(back));

    // Pageable memory is read, or written, by the time that the call returns.
    cudaStream_t stream;
    CHECK(cudaStreamCreate(&stream));
    char word[8];
    for (int i = 0; i < 200; i++) {
        memset(word, i, sizeof word);
        CHECK(cudaMemcpyAsync(a + 8 * i, word, sizeof word, cudaMemcpyHostToDevice, stream));
    }
    CHECK(cudaMemcpyAsync(word, a + 8 * 41 + 4, sizeof word, cudaMemcpyDeviceToHost, stream));
    PRINT(word[0] * 100 + word[7]);
    PRINT(fetch(a));
}
