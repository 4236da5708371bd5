// launch: grid=1,1,1 block=32,1,1 shared=0
// compare: exact
// Thrust's algorithms, iterators and generators, each run by one thread.
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/functional.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/pair.h>
#include <thrust/random.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/tuple.h>
#include <thrust/unique.h>

struct Square {
    __host__ __device__ unsigned operator()(unsigned x) const { return x * x; }
};

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    int t = threadIdx.x;
    unsigned* mine = out + 32 * t;
    unsigned local[8];
    thrust::copy(thrust::seq, in + 8 * t, in + 8 * t + 8, local);
    thrust::transform(thrust::device, local, local + 8, mine, [](unsigned x) { return x % 13; });
    thrust::stable_sort_by_key(thrust::seq, mine, mine + 8, local, [](unsigned a, unsigned b) { return a > b; });
    thrust::inclusive_scan(thrust::device, local, local + 8, mine + 8);
    mine[16] = thrust::lower_bound(thrust::seq, mine, mine + 8, 6u, thrust::greater<unsigned>()) - mine;
    mine[17] = thrust::unique(thrust::seq, mine, mine + 8) - mine;

    auto squares = thrust::make_transform_iterator(thrust::counting_iterator<unsigned>(t), Square());
    mine[18] = thrust::reduce(thrust::device, squares, squares + 10);
    auto zipped = thrust::make_zip_iterator(thrust::make_tuple(local, squares));
    mine[19] = thrust::get<1>(*thrust::max_element(thrust::seq, zipped, zipped + 8));
    thrust::pair<unsigned*, unsigned*> ends = thrust::minmax_element(thrust::seq, local, local + 8);
    mine[20] = *ends.second - *ends.first;

    thrust::default_random_engine engine(in[t]);
    engine.discard(1000 * t);
    mine[21] = engine();
    mine[22] = thrust::uniform_int_distribution<int>(-5, 500)(engine);
    mine[23] = __float_as_uint(thrust::uniform_real_distribution<float>()(engine));
    mine[24] = thrust::taus88(t + 1)();
}
