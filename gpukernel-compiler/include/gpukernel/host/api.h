// What the headers for host code share.
#pragma once

#include <host_defines.h>
#include <stddef.h>

// A function that takes any arguments, for an API of which only the names are kept.
#define __GK_HOST_FUNCTION(Result, name) \
    template <class... Explicit, class... Arguments> Result name(const Arguments&...) { __builtin_unreachable(); }

#define __GK_HANDLE(name, tag) typedef struct tag* name;

// The same declarations serve C and C++.
#ifdef __cplusplus
#define __GK_BEGIN_C extern "C" {
#define __GK_END_C }
#define __GK_TYPE(keyword, name) keyword name
#define __GK_OR(value) = value
#else
#define __GK_BEGIN_C
#define __GK_END_C
#define __GK_TYPE(keyword, name) typedef keyword name name; keyword name
#define __GK_OR(value)
#endif
#define __GK_ENUM(name) __GK_TYPE(enum, name)
#define __GK_STRUCT(name) __GK_TYPE(struct, name)
#define __GK_UNION(name) __GK_TYPE(union, name)
