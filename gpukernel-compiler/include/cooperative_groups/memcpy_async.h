// Copies shared out among a group's threads. Each thread's part is done when the call returns, so
// waiting only has to synchronise the group.
#pragma once

#include <cooperative_groups.h>

#if __has_include(<cuda/__barrier/aligned_size.h>)
#include <cuda/__barrier/aligned_size.h>
#elif __has_include(<cuda/barrier>) && __GK_ARCH >= 700
#include <cuda/barrier>
#else
namespace cuda {

template <size_t Alignment> struct aligned_size_t {
    static constexpr size_t align = Alignment;
    size_t value;
    __GK_HOST_DEVICE explicit constexpr aligned_size_t(size_t value) : value(value) {}
    __GK_HOST_DEVICE constexpr operator size_t() const { return value; }
};

}  // namespace cuda
#endif

namespace cooperative_groups {

template <class Group, class T, class Size>
__GK_DEVICE void memcpy_async(const Group& group, T* destination, const T* source, const Size& size) {
    size_t bytes = size, whole = bytes / sizeof(T);
    for (size_t i = group.thread_rank(); i < whole; i += group.size()) __builtin_memcpy(destination + i, source + i, sizeof(T));
    for (size_t i = whole * sizeof(T) + group.thread_rank(); i < bytes; i += group.size())
        ((char*)destination)[i] = ((const char*)source)[i];
}

template <class Group, class Size>
__GK_DEVICE void memcpy_async(const Group& group, void* destination, const void* source, const Size& size) {
    cooperative_groups::memcpy_async<Group, char>(group, (char*)destination, (const char*)source, size);
}

// Counts elements, not bytes, and copies the lesser count.
template <class Group, class T, class DestinationCount, class SourceCount>
__GK_DEVICE void memcpy_async(const Group& group, T* destination, const DestinationCount& room, const T* source,
                              const SourceCount& count) {
    size_t lesser = size_t(room) < size_t(count) ? size_t(room) : size_t(count);
    cooperative_groups::memcpy_async(group, destination, source, lesser * sizeof(T));
}

template <class Group> __GK_DEVICE void wait(const Group& group) { group.sync(); }
template <unsigned Stages, class Group> __GK_DEVICE void wait_prior(const Group& group) { group.sync(); }

}  // namespace cooperative_groups
