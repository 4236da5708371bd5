// The object of a device link: each image, and a function for each file that the image serves.

void** __cudaRegisterFatBinary(const void* wrapper);
void __cudaRegisterFatBinaryEnd(void** handle);
void __cudaUnregisterFatBinary(void** handle);
int atexit(void (*function)(void));

struct wrapper {
    int magic, version;
    const void *image, *unused;
};

// A file's own function registers its kernels and variables. It is null if the linker left the file out.
#define DECLARE(n, id) __attribute__((weak, visibility("hidden"))) void __gpukernel_register_##id(void** handle);
#define REGISTER(n, id) if (__gpukernel_register_##id) __gpukernel_register_##id(handle_##n);
// The constructor of each file calls this, and the first registers them all.
#define SERVE(n, id) __attribute__((visibility("hidden"))) void __cudaRegisterLinkedBinary_##id(void) { start_##n(); }

// `FILES_n` applies a macro to each file. The compiler puts the image in the place of `empty_n`.
#define IMAGE(n)                                                                    \
    static char empty_##n;                                                          \
    static const struct wrapper wrapper_##n = {0x466243b1, 1, &empty_##n, 0};       \
    static void** handle_##n;                                                       \
    FILES_##n(DECLARE)                                                              \
    static void end_##n(void) { __cudaUnregisterFatBinary(handle_##n); }            \
    static void start_##n(void) {                                                   \
        if (handle_##n) return;                                                     \
        handle_##n = __cudaRegisterFatBinary(&wrapper_##n);                         \
        FILES_##n(REGISTER)                                                         \
        __cudaRegisterFatBinaryEnd(handle_##n);                                     \
        atexit(end_##n);                                                            \
    }                                                                               \
    FILES_##n(SERVE)
