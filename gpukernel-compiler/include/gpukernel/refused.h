// Device functions that parse, so that the rest of a file compiles, and refuse the kernel that
// reaches them.
#pragma once

#include <gpukernel/primitives.h>
#include <stddef.h>

#define __GK_REFUSE(Result, what, instead) \
    { __gk_unsupported(what, instead); return (Result)Result(); }

namespace __gk {

typedef void* address;

}  // namespace __gk

__GK_DEVICE unsigned __isConstant(const void*)
    __GK_REFUSE(unsigned, "`__isConstant`", "`__constant__` variables live in global memory, so pass a flag")
