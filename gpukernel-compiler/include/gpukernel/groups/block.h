// thread_group, which any group converts to, and thread_block.
#pragma once

#include <cuda_runtime.h>

namespace cooperative_groups {

namespace __detail {

__GK_DEVICE unsigned lane() { return __nvvm_read_ptx_sreg_laneid(); }
__GK_DEVICE unsigned rank_in_block() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
__GK_DEVICE unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }

// Inlining makes a group's kind a constant, so only one way to synchronise remains.
enum class kind { grid, block, warps, lanes };

struct membership {
    kind is;
    // The lanes of this warp that belong to the group.
    unsigned mask;
    unsigned rank, size;
};

// A barrier for a tile of several warps counts arrivals and is never reset while in use: each
// crossing takes the count to the next multiple of the tile's size. Tiles of each size have
// counters of their own, laid out as a binary heap over the block.
__GK_DEVICE unsigned* arrivals(unsigned size) {
    __shared__ unsigned counters[32];
    return &counters[(1024 + rank_in_block()) / size];
}

__GK_DEVICE void sync_warps(unsigned size) {
    unsigned* count = arrivals(size);
    __threadfence_block();
    unsigned crossed = (atomicAdd(count, 1) | (size - 1)) + 1;
    // OpenCL counts a plain read of an atomic as a race; on NVIDIA it is the cheaper way to poll.
    while (int((__gk_ptx() ? *(volatile unsigned*)count : atomicAdd(count, 0)) - crossed) < 0) {}
    __threadfence_block();
}

}  // namespace __detail

class thread_group {
public:
    __GK_DEVICE explicit thread_group(__detail::membership members) : __members(members) {}

    __GK_DEVICE void sync() const {
        if (__members.is == __detail::kind::grid) __gk_grid_sync();
        else if (__members.is == __detail::kind::block) __syncthreads();
        else if (__members.is == __detail::kind::warps) __detail::sync_warps(__members.size);
        else __syncwarp(__members.mask);
    }
    __GK_DEVICE unsigned long long thread_rank() const { return __members.rank; }
    __GK_DEVICE unsigned long long num_threads() const { return __members.size; }
    __GK_DEVICE unsigned long long size() const { return __members.size; }

    __detail::membership __members;
};

class thread_block : public thread_group {
public:
    struct arrival_token {};

    __GK_DEVICE thread_block() : thread_group({__detail::kind::block, ~0u, thread_rank(), size()}) {}

    static __GK_DEVICE void sync() { __syncthreads(); }
    // Arriving late, at the wait, keeps every ordering that the split barrier promises.
    static __GK_DEVICE arrival_token barrier_arrive() { return {}; }
    static __GK_DEVICE void barrier_wait(arrival_token&&) { __syncthreads(); }

    static __GK_DEVICE unsigned thread_rank() { return __detail::rank_in_block(); }
    static __GK_DEVICE unsigned num_threads() { return __detail::block_size(); }
    static __GK_DEVICE unsigned size() { return __detail::block_size(); }
    static __GK_DEVICE dim3 group_index() { return blockIdx; }
    static __GK_DEVICE dim3 thread_index() { return threadIdx; }
    static __GK_DEVICE dim3 dim_threads() { return blockDim; }
    static __GK_DEVICE dim3 group_dim() { return blockDim; }
};

// Large tiles bring their own shared memory, so this holds nothing.
template <unsigned MaxBlockSize = 1024> struct block_tile_memory {};

__GK_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned MaxBlockSize> __GK_DEVICE thread_block this_thread_block(block_tile_memory<MaxBlockSize>&) { return {}; }

}  // namespace cooperative_groups
