// Groups that span blocks.
#pragma once

#include "block.h"

namespace cooperative_groups {

class grid_group {
public:
    struct arrival_token {};

    // A launch is cooperative if its kernel synchronises the grid.
    static __GK_DEVICE bool is_valid() { return __gk_phase() != 0; }
    static __GK_DEVICE void sync() { __gk_grid_sync(); }
    // Arriving late, at the wait, keeps every ordering that the split barrier promises.
    static __GK_DEVICE arrival_token barrier_arrive() { return {}; }
    static __GK_DEVICE void barrier_wait(arrival_token&&) { sync(); }

    static __GK_DEVICE unsigned long long block_rank() { return (blockIdx.z * 1ull * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
    static __GK_DEVICE unsigned long long num_blocks() { return gridDim.x * 1ull * gridDim.y * gridDim.z; }
    static __GK_DEVICE unsigned long long thread_rank() { return block_rank() * __detail::block_size() + __detail::rank_in_block(); }
    static __GK_DEVICE unsigned long long num_threads() { return num_blocks() * __detail::block_size(); }
    static __GK_DEVICE unsigned long long size() { return num_threads(); }
    static __GK_DEVICE dim3 block_index() { return blockIdx; }
    static __GK_DEVICE dim3 dim_blocks() { return gridDim; }
    static __GK_DEVICE dim3 group_dim() { return gridDim; }
    static __GK_DEVICE dim3 dim_threads() { return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z}; }
    static __GK_DEVICE dim3 thread_index() {
        return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y, blockIdx.z * blockDim.z + threadIdx.z};
    }

    __GK_DEVICE operator thread_group() const {
        return thread_group({__detail::kind::grid, ~0u, unsigned(thread_rank()), unsigned(size())});
    }
};

__GK_DEVICE grid_group this_grid() { return {}; }

namespace __detail {
template <class T> __GK_DEVICE T refuse() {
    __gk_unsupported("a thread block cluster", "");
    return T();
}
}  // namespace __detail

// The members exist so that a file's other kernels still compile; every one of them is refused.
class cluster_group {
public:
    struct arrival_token {};

    static __GK_DEVICE void sync() { __detail::refuse<void>(); }
    static __GK_DEVICE arrival_token barrier_arrive() { return __detail::refuse<arrival_token>(); }
    static __GK_DEVICE void barrier_wait(arrival_token&& = {}) { __detail::refuse<void>(); }
    static __GK_DEVICE unsigned thread_rank() { return __detail::refuse<unsigned>(); }
    static __GK_DEVICE unsigned block_rank() { return __detail::refuse<unsigned>(); }
    static __GK_DEVICE unsigned num_threads() { return __detail::refuse<unsigned>(); }
    static __GK_DEVICE unsigned num_blocks() { return __detail::refuse<unsigned>(); }
    static __GK_DEVICE unsigned size() { return __detail::refuse<unsigned>(); }
    static __GK_DEVICE unsigned query_shared_rank(const void*) { return __detail::refuse<unsigned>(); }
    static __GK_DEVICE dim3 dim_threads() { return __detail::refuse<dim3>(); }
    static __GK_DEVICE dim3 dim_blocks() { return __detail::refuse<dim3>(); }
    static __GK_DEVICE dim3 block_index() { return __detail::refuse<dim3>(); }
    static __GK_DEVICE dim3 thread_index() { return __detail::refuse<dim3>(); }
    template <class T> static __GK_DEVICE T* map_shared_rank(T*, int) { return __detail::refuse<T*>(); }
};

__GK_DEVICE cluster_group this_cluster() { return {}; }

}  // namespace cooperative_groups
