// nvcc converts an `asm` input of class type with the class's one conversion function, where clang
// would pass the object's bytes. In a source that has such an input, the compiler puts
// `__gk::asm_input` around every input.
#pragma once

#include <gpukernel/primitives.h>

namespace __gk {

template <class T> struct is_class { static const bool value = __is_class(T) || __is_union(T); };
template <class T> struct is_class<T&> : is_class<T> {};

template <bool Holds, class T> struct only_if {};
template <class T> struct only_if<true, T> { typedef T type; };

// With one conversion function, the overload for its own type is the best. With more, none is.
#define __GK_SCALAR(T) __GK_HOST_DEVICE constexpr T scalar(T x) { return x; }
__GK_SCALAR(bool) __GK_SCALAR(char) __GK_SCALAR(signed char) __GK_SCALAR(unsigned char)
__GK_SCALAR(short) __GK_SCALAR(unsigned short) __GK_SCALAR(int) __GK_SCALAR(unsigned)
__GK_SCALAR(long) __GK_SCALAR(unsigned long) __GK_SCALAR(long long) __GK_SCALAR(unsigned long long)
__GK_SCALAR(float) __GK_SCALAR(double) __GK_SCALAR(const volatile void*)
#undef __GK_SCALAR

template <class T> __GK_HOST_DEVICE constexpr auto converted(T&& x, int) -> decltype(__gk::scalar(static_cast<T&&>(x))) {
    return __gk::scalar(static_cast<T&&>(x));
}
template <class T> __GK_HOST_DEVICE int converted(T&&, long) {
    __gk_unsupported("an `asm` operand of class type without exactly one implicit conversion to a scalar",
                     "cast it, or pass a member");
    return 0;
}

template <class T> __GK_HOST_DEVICE constexpr typename only_if<!is_class<T>::value, T>::type asm_input(T x) { return x; }

template <class T, typename only_if<is_class<T>::value, int>::type = 0>
__GK_HOST_DEVICE constexpr auto asm_input(T&& x) -> decltype(__gk::converted(static_cast<T&&>(x), 0)) {
    return __gk::converted(static_cast<T&&>(x), 0);
}

}  // namespace __gk
