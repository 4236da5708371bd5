// What the toolkit's static libraries hold: each function of libgpukernel_cuda.so, as a jump into
// it. So a program has one copy of the library's state, and needs no flag to find the library.
//
// `entries.h` has an ENTRY(name) for each function. FALLBACK is the library's path in the toolkit.

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#if defined(__x86_64__)
#define JUMP(slot) "jmp *" slot "(%rip)"
#elif defined(__aarch64__)
#define JUMP(slot) "adrp x16, " slot "\nldr x16, [x16, :lo12:" slot "]\nbr x16"
#else
#error "the toolkit needs x86-64 or AArch64"
#endif

// Weak, since a link may take several of the archives whole.
#define ENTRY(name)                                                                  \
    __attribute__((used)) static void *slot_##name;                                  \
    __asm__(".pushsection .text\n.p2align 2\n.weak " #name "\n.hidden " #name "\n"   \
            ".type " #name ", %function\n" #name ":\n" JUMP("slot_" #name) "\n.popsection");
#include "entries.h"
#undef ENTRY

static const struct {
    const char *name;
    void **slot;
} entries[] = {
#define ENTRY(name) {#name, &slot_##name},
#include "entries.h"
};

static void missing(void) {
    fputs("gpukernel: this program needs a later libgpukernel_cuda.so\n", stderr);
    abort();
}

// Before the program's own constructors, which register its kernels.
__attribute__((constructor(100))) static void load(void) {
    const char *places[] = {"libgpukernel_cuda.so", "$ORIGIN/libgpukernel_cuda.so", FALLBACK};
    void *library = NULL;
    for (size_t i = 0; !library && i < sizeof places / sizeof *places; i++)
        library = dlopen(places[i], RTLD_LAZY);
    if (!library) {
        fprintf(stderr, "gpukernel: put libgpukernel_cuda.so beside this program: %s\n", dlerror());
        _Exit(127);
    }
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        void *function = dlsym(library, entries[i].name);
        *entries[i].slot = function ? function : (void *)missing;
    }
}
