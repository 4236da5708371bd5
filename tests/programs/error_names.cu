// The name and text of every error code.
#include "check.h"
#include <cstring>

int main() {
    const char* unknown = cudaGetErrorName((cudaError_t)12345);
    printf("%s: %s\n", unknown, cudaGetErrorString((cudaError_t)12345));
    for (int code = 0; code <= 10000; code++) {
        const char* name = cudaGetErrorName((cudaError_t)code);
        if (strcmp(name, unknown) != 0) printf("%d %s: %s\n", code, name, cudaGetErrorString((cudaError_t)code));
    }
    SHOW(cudaGetLastError());
}
