// What the headers for host code share.
#pragma once

#include <host_defines.h>
#include <stddef.h>

// A function that takes any arguments, for an API of which only the names are kept.
#define __GK_HOST_FUNCTION(Result, name) \
    template <class... Explicit, class... Arguments> Result name(const Arguments&...) { __builtin_unreachable(); }

#define __GK_HANDLE(name, tag) typedef struct tag* name;
