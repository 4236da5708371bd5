// Makes a million launches and a million allocations, and prints the process's memory after each tenth of them.
// usage: leaks [ROUNDS]
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <unistd.h>

#define CHECK(call) \
    if (cudaError_t error = (call)) fprintf(stderr, "%s: %s\n", #call, cudaGetErrorName(error)), exit(1)

__global__ void count(unsigned* temporary, unsigned* total) {
    assert(temporary);
    *temporary = 1;
    *total += *temporary;
}

long resident_kib() {
    long pages = 0;
    FILE* file = fopen("/proc/self/statm", "r");
    if (!file || fscanf(file, "%*s %ld", &pages) != 1) exit(1);
    fclose(file);
    return pages * sysconf(_SC_PAGESIZE) / 1024;
}

int main(int argc, char** argv) {
    unsigned rounds = argc > 1 ? atoi(argv[1]) : 1000000, *total, *temporary, counted;
    CHECK(cudaMalloc(&total, 4));
    CHECK(cudaMemset(total, 0, 4));
    for (unsigned round = 1; round <= rounds; round++) {
        // One in ten is not from the pool, and its `cudaFree` waits.
        size_t size = 4 + round * 7919ull % 100000;
        bool is_pooled = round % 10 != 0;
        CHECK(is_pooled ? cudaMallocAsync(&temporary, size, 0) : cudaMalloc(&temporary, size));
        count<<<1, 1>>>(temporary, total);
        CHECK(is_pooled ? cudaFreeAsync(temporary, 0) : cudaFree(temporary));
        if (round % (rounds / 10) == 0) {
            size_t free, all;
            CHECK(cudaMemGetInfo(&free, &all));
            printf("%u\t%ld KiB resident\t%zu KiB of the device\n", round, resident_kib(), (all - free) / 1024);
        }
    }
    CHECK(cudaMemcpy(&counted, total, 4, cudaMemcpyDeviceToHost));
    return counted != rounds;
}
