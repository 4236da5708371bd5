// Pointers that live in device memory: a list, a tree, rows, and some that a kernel hands to the host.
#include "check.h"
#include <vector>

struct Node {
    int key;
    Node *left, *right;
};
__device__ Node* root;

template <class T> T* upload(const std::vector<T>& values) {
    T* device;
    CHECK(cudaMalloc(&device, values.size() * sizeof(T)));
    CHECK(cudaMemcpy(device, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
    return device;
}

template <class T> T download(const T* device) {
    T value;
    CHECK(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

Node* tree(int low, int high) {
    int middle = (low + high) / 2;
    return low == high ? nullptr : upload<Node>({{middle, tree(low, middle), tree(middle + 1, high)}});
}

__global__ void walk(const Node* node, int* digits) {
    for (; node; node = node->right) *digits = *digits * 10 + node->key;
}

__global__ void find(Node** found, int key) {
    Node* node = root;
    while (node && node->key != key) node = key < node->key ? node->left : node->right;
    *found = node;
}

__global__ void scale_rows(float** rows) { rows[blockIdx.x][threadIdx.x] *= blockIdx.x + 2; }
__global__ void through_integer(size_t address) { *(int*)address += 1; }

int main() {
    Node* list = nullptr;
    for (int key = 1; key <= 6; key++) list = upload<Node>({{key, nullptr, list}});
    int* digits = upload<int>({0});
    walk<<<1, 1>>>(list, digits);
    PRINT(download(digits));

    Node *top = tree(0, 100), **found = upload<Node*>({nullptr});
    CHECK(cudaMemcpyToSymbol(root, &top, sizeof top));
    find<<<1, 1>>>(found, 37);
    PRINT(download(download(download(found)).left).key);
    find<<<1, 1>>>(found, 50);
    PRINT(download(found) == top);
    find<<<1, 1>>>(found, 100);
    PRINT(download(found) == nullptr);

    float* block = upload(std::vector<float>(16, 1));
    std::vector<float*> rows = {upload(std::vector<float>(4, 10)), block + 8, block};
    scale_rows<<<3, 4>>>(upload(rows));
    for (float* row : rows) PRINT(download(row + 3));
    through_integer<<<1, 1>>>((size_t)digits);
    PRINT(download(digits));
}
