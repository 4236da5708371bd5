// Each kind of OpenMP construct that a CUDA file may use.
#include <omp.h>
#include <stdio.h>
#include <vector>
int main() {
    long sum = 0; int last = 0, seen = 0, singles = 0, masters = 0;
    std::vector<int> hits(1001), owner(1001);
    omp_set_num_threads(3);
#pragma omp parallel for reduction(+ : sum) lastprivate(last)
    for (int i = 0; i < 1001; i++) sum += i, last = i, hits[i]++, owner[i] = omp_get_thread_num();
    printf("%ld %d %d %d\n", sum, last, owner[333], owner[334]);
#pragma omp parallel num_threads(5)
    {
#pragma omp for schedule(static, 7) lastprivate(last)
        for (size_t i = 1000; i > 0; i -= 2) hits[i]++, last = i, owner[i] = omp_get_thread_num();
#pragma omp single
        singles += last;
#pragma omp for schedule(dynamic, 4) reduction(max : sum) lastprivate(last)
        for (long i = 5; i < 900; i += 3) hits[i] += 10, sum = sum > i * i ? sum : i * i, last = i;
#pragma omp for schedule(static, 2) nowait
        for (unsigned i = 0; i < 3; i++) hits[i] += 100;
#pragma omp barrier
#pragma omp for
        for (unsigned i = 0; i < 2; i++) hits[i] += 1000;
#pragma omp critical
        seen |= 1 << omp_get_thread_num();
#pragma omp master
        masters += omp_get_num_threads();
#pragma omp sections
        {
#pragma omp section
            hits[10] += 7;
#pragma omp section
            hits[11] += 9;
        }
#pragma omp parallel if (sum < 0) num_threads(2)
        {
#pragma omp atomic
            singles += omp_get_num_threads();
        }
    }
    unsigned hash = 0;
    for (int i = 0; i < 1001; i++) hash = hash * 31 + hits[i] * 8 + owner[i];
    printf("%ld %d %d %d %d %u\n", sum, last, seen, singles, masters, hash);
}
