// Reduction over a tile or a coalesced group.
#pragma once

#include <cooperative_groups/scan.h>

namespace cooperative_groups {

namespace __detail {

template <unsigned Size, class T, class Op> __GK_DEVICE T reduce_lanes(const tile<Size, false>& group, T value, Op op) {
#pragma unroll
    for (unsigned distance = Size / 2; distance > 0; distance /= 2) value = op(value, group.shfl_xor(value, distance));
    return value;
}

template <class T, class Op> __GK_DEVICE T reduce_lanes(const coalesced_group& group, T value, Op op) {
    return group.shfl(scan_lanes(group, value, op), group.size() - 1);
}

template <class Group, class T, class Op> __GK_DEVICE T reduce_warp(const Group& group, T value, Op op) {
    return reduce_lanes(group, value, op);
}

#if __GK_ARCH >= 800
#define __GK_REDUCE(T, Op, function, Operand)                                          \
    template <class Group> __GK_DEVICE T reduce_warp(const Group& group, T value, Op<T>) { \
        return function(group.__members.mask, Operand(value));                         \
    }
#define __GK_REDUCE_ALL(T)                            \
    __GK_REDUCE(T, plus, __reduce_add_sync, T)        \
    __GK_REDUCE(T, less, __reduce_min_sync, T)        \
    __GK_REDUCE(T, greater, __reduce_max_sync, T)     \
    __GK_REDUCE(T, bit_and, __reduce_and_sync, unsigned) \
    __GK_REDUCE(T, bit_or, __reduce_or_sync, unsigned)   \
    __GK_REDUCE(T, bit_xor, __reduce_xor_sync, unsigned)
__GK_REDUCE_ALL(int)
__GK_REDUCE_ALL(unsigned)
#undef __GK_REDUCE
#undef __GK_REDUCE_ALL
#endif

template <class Group, class T, class Op> __GK_DEVICE T reduce(const Group& group, T value, Op op, const void*) {
    return reduce_warp(group, value, op);
}

template <class Group, class T, class Op, unsigned Size>
__GK_DEVICE T reduce(const Group& group, T value, Op op, const tile<Size, true>*) {
    return group.__gather(reduce_warp(tile<32>(0, 1), value, op), 0, 0, Size / 32 - 1, op);
}

}  // namespace __detail

template <class Group, class T, class Op, class Result = __detail::result_of<Op, T, T>>
__GK_DEVICE Result reduce(const Group& group, T value, Op op) {
    return __detail::reduce(group, Result(value), op, &group);
}

template <class Group, class Result, class T, class Op>
__GK_DEVICE void reduce_store_async(const Group& group, Result* destination, T value, Op op) {
    Result result = cooperative_groups::reduce(group, value, op);
    if (group.thread_rank() == 0) *destination = result;
}

template <class Group, class Atomic, class T, class Op, class = typename std::decay<Atomic>::type::value_type>
__GK_DEVICE void reduce_store_async(const Group& group, Atomic&& atomic, T value, Op op) {
    auto result = cooperative_groups::reduce(group, value, op);
    if (group.thread_rank() == 0) atomic.store(result, cuda::memory_order_relaxed);
}

template <class Group, class Atomic, class T, class Op>
__GK_DEVICE void reduce_update_async(const Group& group, Atomic&& atomic, T value, Op op) {
    auto result = cooperative_groups::reduce(group, value, op);
    if (group.thread_rank() == 0) __gk_update(atomic, result, op);
}

}  // namespace cooperative_groups
