// What the compiler writes into a source that it has repaired. That text is already preprocessed,
// so this header can use no macro.
#pragma once

namespace __gk {

// Stands for code that had the compiler's error number `Error`. A kernel that reaches it is refused.
template <int Error> __attribute__((host, device, noreturn)) void broken();

// The type of a variable that had that error. Any use is an error, which SFINAE does not hide.
template <int Error> struct missing { static_assert(Error < 0, ""); };

// The type of a host function's parameter that had an error.
template <unsigned long long Spelling> struct unknown {};

// Holds a __shared__ object, whose constructor and destructor nvcc does not run.
template <class T> union unconstructed {
    T value;
    __attribute__((device)) unconstructed() {}
    __attribute__((device)) ~unconstructed() {}
};

// Makes a type or a value depend on a template's parameter, so that only instances look into it.
template <class T, unsigned long Parameter> struct later { typedef T type; };
template <unsigned long Parameter, class T> __attribute__((host, device, always_inline)) constexpr T&& later_value(T&& x) {
    return static_cast<T&&>(x);
}

// The class behind a reference or a pointer.
template <class T> struct object { typedef T type; };
template <class T> struct object<T&> : object<T> {};
template <class T> struct object<T&&> : object<T> {};
template <class T> struct object<T*> : object<T> {};
template <class T> struct object<T* const> : object<T> {};

// Stands for a call of a host function, which refuses a kernel unless it is folded away.
template <class Result> __attribute__((host, device, always_inline)) inline Result host_call(const char* what) {
    __gk_unsupported(what, "mark it `__host__ __device__`, or put the call under `#ifndef __CUDA_ARCH__`; nvcc only warns of it");
    __builtin_trap();
}

// Stands for a device function that a template has led host code to. The program ends, as nvcc's does.
long write_bytes(int file, const char* bytes, unsigned long count) __asm__("write");
template <class Result = void> __attribute__((host, noreturn)) Result device_call() {
    static const char message[] = "gpukernel: host code called a __device__ function\n";
    write_bytes(2, message, sizeof message - 1);
    exit(1);
}

template <bool IsTrivial> decltype(nullptr) clear(void* array, unsigned long bytes) {
    static_assert(IsTrivial, "an array of variable length with a constructor cannot have an initialiser");
    return __builtin_memset(array, 0, bytes), nullptr;
}

// Casts a pointer to an integer that is too small for it, and anything else as a cast does.
template <class T> struct narrowed {
    T value;
    template <class U> __attribute__((host, device, always_inline)) narrowed(U* pointer) : value((T)(unsigned long)pointer) {}
    template <class U> __attribute__((host, device, always_inline)) constexpr narrowed(U other) : value((T)other) {}
    __attribute__((host, device, always_inline)) constexpr operator T() const { return value; }
};

// `x << wrapping() << n` shifts a negative `x` in a constant.
struct wrapping {};
template <class T> struct shifted {
    T value;
    constexpr T operator<<(int by) const { return T((unsigned long long)value << by); }
};
template <class T> constexpr auto operator<<(T x, wrapping) -> shifted<decltype(+x)> { return {x}; }

// `p + bytes() + n` and `p += bytes() += n` move a `void*` by `n` bytes.
struct bytes {
    long count;
    __attribute__((host, device, always_inline)) bytes operator+=(long more) const { return {more}; }
    __attribute__((host, device, always_inline)) bytes operator-=(long less) const { return {-less}; }
};
template <class Void> struct byte_pointer {
    Void* pointer;
    __attribute__((host, device, always_inline)) Void* operator+(long by) const { return (Void*)((char*)pointer + by); }
    __attribute__((host, device, always_inline)) Void* operator-(long by) const { return *this + -by; }
    __attribute__((host, device, always_inline)) long operator-(const volatile void* other) const { return (char*)pointer - (char*)other; }
};
template <class Void, class = typename only_if<__is_void(Void), int>::type>
__attribute__((host, device, always_inline)) inline byte_pointer<Void> operator+(Void* pointer, bytes) { return {pointer}; }
template <class Void> __attribute__((host, device, always_inline)) inline Void*& operator+=(Void*& pointer, bytes by) {
    return pointer = pointer + bytes() + by.count;
}

}  // namespace __gk
