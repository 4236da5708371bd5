// Groups made of any lanes of one warp, and partitions whose size is chosen at run time.
#pragma once

#include "block.h"

namespace cooperative_groups {

namespace __detail {

// The lane of the member of `mask` that has this rank.
__GK_DEVICE unsigned lane_of(unsigned mask, unsigned rank) {
    unsigned found = 0;
#pragma unroll
    for (unsigned step = 16; step > 0; step /= 2)
        if (unsigned(__builtin_popcount(mask & ((1u << (found + step)) - 1))) <= rank) found += step;
    return found;
}

// The members of `mask` from this rank on.
__GK_DEVICE unsigned from_rank(unsigned mask, unsigned rank) {
    return rank < unsigned(__builtin_popcount(mask)) ? mask & ~0u << lane_of(mask, rank) : 0;
}

// Turns a set of lanes into the set of their ranks in `mask`.
__GK_DEVICE unsigned ranks_of(unsigned mask, unsigned lanes) {
    if (mask == ~0u) return lanes;
    unsigned ranks = 0;
    for (unsigned bit = 1; mask; mask &= mask - 1, bit *= 2)
        if (lanes & mask & -mask) ranks |= bit;
    return ranks;
}

// Applies a shuffle of 32-bit words to an object of any size.
template <class T, class Shuffle> __GK_DEVICE T shuffle_words(T value, Shuffle shuffle) {
    unsigned words[(sizeof(T) + 3) / 4] = {};
    __builtin_memcpy(words, (const void*)&value, sizeof(T));
#pragma unroll
    for (unsigned i = 0; i < (sizeof(T) + 3) / 4; ++i) words[i] = shuffle(words[i]);
    __builtin_memcpy((void*)&value, words, sizeof(T));
    return value;
}

// A group that is one of several equal or labelled parts of its parent.
class part : public thread_group {
public:
    __GK_DEVICE part(membership members, unsigned index, unsigned count)
        : thread_group(members), index(index), count(count) {}

    __GK_DEVICE unsigned meta_group_rank() const { return index; }
    __GK_DEVICE unsigned meta_group_size() const { return count; }

private:
    unsigned index, count;
};

}  // namespace __detail

class coalesced_group : public __detail::part {
public:
    __GK_DEVICE coalesced_group(unsigned mask, unsigned index, unsigned count)
        : part({__detail::kind::lanes, mask, unsigned(__builtin_popcount(mask & __nvvm_read_ptx_sreg_lanemask_lt())),
                unsigned(__builtin_popcount(mask))},
               index, count) {}

    __GK_DEVICE void sync() const { __syncwarp(mask()); }
    __GK_DEVICE unsigned thread_rank() const { return __members.rank; }
    __GK_DEVICE unsigned num_threads() const { return __members.size; }
    __GK_DEVICE unsigned size() const { return __members.size; }

    template <class T> __GK_DEVICE T shfl(T value, unsigned rank) const {
        unsigned members = mask(), source = __detail::lane_of(members, rank % 32);
        return __detail::shuffle_words(value, [=](unsigned word) { return __shfl_sync(members, word, source); });
    }
    template <class T> __GK_DEVICE T shfl_up(T value, unsigned delta) const {
        return shfl(value, delta <= thread_rank() ? thread_rank() - delta : thread_rank());
    }
    template <class T> __GK_DEVICE T shfl_down(T value, unsigned delta) const {
        return shfl(value, delta < size() - thread_rank() ? thread_rank() + delta : thread_rank());
    }

    __GK_DEVICE int any(int predicate) const { return __any_sync(mask(), predicate); }
    __GK_DEVICE int all(int predicate) const { return __all_sync(mask(), predicate); }
    __GK_DEVICE unsigned ballot(int predicate) const { return __detail::ranks_of(mask(), __ballot_sync(mask(), predicate)); }
    template <class T> __GK_DEVICE unsigned match_any(T value) const {
        return __detail::ranks_of(mask(), __match_any_sync(mask(), value));
    }
    template <class T> __GK_DEVICE unsigned match_all(T value, int& predicate) const {
        return __detail::ranks_of(mask(), __match_all_sync(mask(), value, &predicate));
    }

private:
    __GK_DEVICE unsigned mask() const { return __members.mask; }
};

__GK_DEVICE coalesced_group coalesced_threads() { return {__activemask(), 0, 1}; }

namespace __detail {

// CUDA allows only powers of two up to 32 here.
__GK_DEVICE coalesced_group split(membership parent, unsigned size) {
    if (size == 0 || size > 32 || (size & (size - 1))) __builtin_trap();
    unsigned first = parent.rank & ~(size - 1), left = parent.size - first;
    unsigned rest = from_rank(parent.mask, first % 32);
    return {rest ^ from_rank(rest, size < left ? size : left), parent.rank / size, (parent.size + size - 1) / size};
}

}  // namespace __detail

__GK_DEVICE thread_group tiled_partition(const thread_group& parent, unsigned size) { return __detail::split(parent.__members, size); }
__GK_DEVICE coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) { return __detail::split(parent.__members, size); }

template <class Group> __GK_DEVICE coalesced_group binary_partition(const Group& parent, bool predicate) {
    unsigned all = parent.__members.mask, chosen = __ballot_sync(all, predicate);
    bool divided = chosen != 0 && chosen != all;
    return {predicate ? chosen : all ^ chosen, divided && predicate, divided ? 2u : 1u};
}

#if __GK_ARCH >= 700
template <class Group, class Label> __GK_DEVICE coalesced_group labeled_partition(const Group& parent, Label label) {
    unsigned all = parent.__members.mask, peers = __match_any_sync(all, (unsigned long long)label);
    unsigned leader = peers & -peers, leaders = __ballot_sync(all, leader == 1u << __detail::lane());
    return {peers, unsigned(__builtin_popcount(leaders & (leader - 1))), unsigned(__builtin_popcount(leaders))};
}
#endif

}  // namespace cooperative_groups
