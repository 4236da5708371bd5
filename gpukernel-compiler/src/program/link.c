// The object of a device link: each image, and a function for each file that the image serves.

void** __cudaRegisterFatBinary(const void* wrapper);
void __cudaRegisterFatBinaryEnd(void** handle);
void __cudaUnregisterFatBinary(void** handle);
int atexit(void (*function)(void));

struct wrapper {
    int magic, version;
    const void *image, *unused;
};

// The compiler puts the image in the place of `empty_N`.
#define IMAGE(n)                                                                    \
    static char empty_##n;                                                          \
    static const struct wrapper wrapper_##n = {0x466243b1, 1, &empty_##n, 0};       \
    static void** handle_##n;                                                       \
    static void unregister_##n(void) { __cudaUnregisterFatBinary(handle_##n); }

// A host half's constructor calls `name`, and passes the function that registers its kernels.
#define SERVE(n, name)                                                              \
    __attribute__((visibility("hidden"))) void name(void (*register_all)(void**)) { \
        if (!handle_##n) {                                                          \
            handle_##n = __cudaRegisterFatBinary(&wrapper_##n);                     \
            atexit(unregister_##n);                                                 \
        }                                                                           \
        register_all(handle_##n);                                                   \
        __cudaRegisterFatBinaryEnd(handle_##n);                                     \
    }
