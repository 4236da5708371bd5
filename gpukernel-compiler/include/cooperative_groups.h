// Groups of threads: the block, its tiles, the lanes that run together, and the grid.
#pragma once

#define _COOPERATIVE_GROUPS_H_

// Programs count on this header to include these.
#include <cfloat>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <cuda_fp16.h>

#include <gpukernel/groups/block.h>
#include <gpukernel/groups/coalesced.h>
#include <gpukernel/groups/grid.h>
#include <gpukernel/groups/tile.h>

namespace cooperative_groups {

namespace __detail {

template <class Function, class... Arguments>
using result_of = typename std::decay<decltype(std::declval<Function&>()(std::declval<Arguments&>()...))>::type;

}  // namespace __detail

template <class Group> __GK_DEVICE void sync(const Group& group) { group.sync(); }
template <class Group> __GK_DEVICE void synchronize(const Group& group) { group.sync(); }
template <class Group> __GK_DEVICE auto thread_rank(const Group& group) -> decltype(group.thread_rank()) { return group.thread_rank(); }
template <class Group> __GK_DEVICE auto group_size(const Group& group) -> decltype(group.size()) { return group.size(); }

template <class Group, class Function, class... Arguments>
__GK_DEVICE void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
    if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

template <class Group, class Function, class... Arguments, class Result = __detail::result_of<Function, Arguments...>>
__GK_DEVICE Result invoke_one_broadcast(const Group& group, Function&& function, Arguments&&... arguments) {
    Result result{};
    if (group.thread_rank() == 0) result = function(static_cast<Arguments&&>(arguments)...);
    return group.shfl(result, 0);
}

}  // namespace cooperative_groups
