// cuRAND's host API: each generator's numbers, over calls of mixed kinds and lengths.
// nvcc: -lcurand
#include <curand.h>
#include <math.h>
#include <vector>
#include "check.h"

// More than any generator has states for, so that each is used again.
const size_t many = 300002;
static void* buffer;
static curandGenerator_t generator;

template <class T> static std::vector<T> fetch(size_t n) {
    std::vector<T> values(n);
    CHECK(cudaMemcpy(values.data(), buffer, n * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
}

static void digest(const char* what, curandStatus_t status, size_t words) {
    unsigned hash = 0;
    for (unsigned word : fetch<unsigned>(words)) hash = hash * 1000003 + word;
    printf("%s, %zu words: status %d, %08x\n", what, words, status, hash);
}

static void bits(size_t n) { digest("bits", curandGenerate(generator, (unsigned*)buffer, n), n); }
static void floats(size_t n) { digest("floats", curandGenerateUniform(generator, (float*)buffer, n), n); }
static void doubles(size_t n) { digest("doubles", curandGenerateUniformDouble(generator, (double*)buffer, n), 2 * n); }

// The last bits of these depend on the device's sine and logarithm.
template <class T> static void sample(const char* what, curandStatus_t status, size_t n) {
    std::vector<T> values = fetch<T>(n);
    printf("%s: status %d, %.2f %.2f %.2f\n", what, status, values[0], values[n / 2], values[n - 1]);
}

static void normals(size_t n) {
    sample<float>("normal", curandGenerateNormal(generator, (float*)buffer, n, 1, 2), n);
    sample<double>("normal double", curandGenerateNormalDouble(generator, (double*)buffer, n, -1, 3), n);
    sample<float>("log-normal", curandGenerateLogNormal(generator, (float*)buffer, n, 1, 0.5), n);
    sample<double>("log-normal double", curandGenerateLogNormalDouble(generator, (double*)buffer, n, 0, 1), n);
}

static void poisson(double lambda) {
    curandStatus_t status = curandGeneratePoisson(generator, (unsigned*)buffer, many, lambda);
    double mean = 0, variance = 0;
    for (unsigned k : fetch<unsigned>(many)) mean += double(k) / many, variance += (k - lambda) * (k - lambda) / many;
    printf("Poisson %g: status %d, mean fits %d, variance fits %d\n", lambda, status,
           fabs(mean - lambda) < 5 * sqrt(lambda / many), fabs(variance / lambda - 1) < 0.03);
}

int main() {
    cudaStream_t stream;
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaMalloc(&buffer, many * 8));
    for (curandRngType_t type : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
        PRINT(curandCreateGenerator(&generator, type));
        bits(5), floats(4099), bits(many), doubles(7), doubles(many), floats(1), normals(6), bits(many);
        normals(many), floats(many);
        PRINT(curandSetStream(generator, stream));
        PRINT(curandSetGeneratorOffset(generator, 0x300000007));
        bits(2), doubles(many), bits(9), normals(2);
        PRINT(curandSetPseudoRandomGeneratorSeed(generator, 0x123456789abc));
        bits(11);
        PRINT(curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_LEGACY));
        PRINT(curandSetGeneratorOffset(generator, 0));
        PRINT(curandGenerateSeeds(generator));
        bits(many), poisson(0.3), poisson(40), poisson(900), bits(many), poisson(90000);
        PRINT(curandGenerateNormal(generator, (float*)buffer, 3, 0, 1));
        PRINT(curandGenerate(generator, (unsigned*)buffer, 0));
        PRINT(curandGeneratePoisson(generator, (unsigned*)buffer, 4, 0));
        PRINT(curandGenerateLongLong(generator, (unsigned long long*)buffer, 4));
        PRINT(curandSetGeneratorOrdering(generator, CURAND_ORDERING_QUASI_DEFAULT));
        PRINT(curandSetQuasiRandomGeneratorDimensions(generator, 2));
        PRINT(curandDestroyGenerator(generator));

        unsigned host[3];
        PRINT(curandCreateGeneratorHost(&generator, type));
        PRINT(curandSetPseudoRandomGeneratorSeed(generator, 5));
        PRINT(curandGenerate(generator, host, 3));
        printf("%u %u %u\n", host[0], host[1], host[2]);
        PRINT(curandDestroyGenerator(generator));
    }
    PRINT(curandCreateGenerator(&generator, (curandRngType_t)55));
    PRINT(curandGenerate(nullptr, (unsigned*)buffer, 1));
}
