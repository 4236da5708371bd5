// The device's heap. clang's <new> builds `new` and `delete` on these.
#pragma once

#include <gpukernel/primitives.h>
#include <stddef.h>

__GK_DEVICE void* malloc(size_t size) { return __gk_malloc(size, 16); }
__GK_DEVICE void* __nv_aligned_device_malloc(size_t size, size_t align) { return __gk_malloc(size, align); }
__GK_DEVICE void free(void* block) { __gk_free(block); }

// It lacks the forms for types that are aligned to more than `malloc` promises.
#ifdef __cpp_aligned_new
namespace std {
enum class align_val_t : size_t;
struct nothrow_t;
}

#define __GK_ALIGNED(allocate, release)                                                                           \
    __GK_DEVICE void* operator allocate(size_t size, std::align_val_t align) { return __gk_malloc(size, size_t(align)); } \
    __GK_DEVICE void* operator allocate(size_t size, std::align_val_t align, const std::nothrow_t&) noexcept {    \
        return __gk_malloc(size, size_t(align));                                                                  \
    }                                                                                                             \
    __GK_DEVICE void operator release(void* block, std::align_val_t) noexcept { __gk_free(block); }               \
    __GK_DEVICE void operator release(void* block, size_t, std::align_val_t) noexcept { __gk_free(block); }
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Winline-new-delete"
__GK_ALIGNED(new, delete)
__GK_ALIGNED(new[], delete[])
#pragma clang diagnostic pop
#undef __GK_ALIGNED
#endif
