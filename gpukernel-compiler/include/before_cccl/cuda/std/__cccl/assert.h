// With NDEBUG the C library does not declare its __assert_fail, so libcu++ declares one for both host and device.
// clang allows none such beside the device's, so that declaration gets another name, and the host's stands here.
#pragma once

#ifdef NDEBUG
#include <assert.h>
extern "C" __attribute__((noreturn)) void __assert_fail(const char*, const char*, unsigned, const char*) noexcept;
#define __assert_fail __gk_unused_assert_fail
#endif

#include_next <cuda/std/__cccl/assert.h>

#undef __assert_fail
