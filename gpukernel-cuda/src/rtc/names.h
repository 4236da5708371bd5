template <class T> T* __gk_address(T*);
template <class T, T> struct __gk_name {};
#define __GK_MARKER(name, ...) __global__ void name(__gk_name<decltype(__gk_address(__VA_ARGS__)), __VA_ARGS__>) {}
