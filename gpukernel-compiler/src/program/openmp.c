// The calls that clang makes of LLVM's OpenMP library, carried out by libgomp, which g++ links.
// Each starts with a source location and a thread's number, and neither is needed here.
#include <stdarg.h>

#define AT void *location, int thread
typedef unsigned long long count;

void GOMP_parallel(void (*body)(void*), void* data, unsigned threads, unsigned flags);
void GOMP_parallel_start(void (*body)(void*), void* data, unsigned threads);
void GOMP_parallel_end(void);
void GOMP_barrier(void);
void GOMP_critical_name_start(void** lock);
void GOMP_critical_name_end(void** lock);
_Bool GOMP_single_start(void);
_Bool GOMP_loop_ull_dynamic_start(_Bool up, count from, count to, count step, count chunk, count* first, count* end);
_Bool GOMP_loop_ull_dynamic_next(count* first, count* end);
void GOMP_loop_end_nowait(void);
int omp_get_thread_num(void);
int omp_get_num_threads(void);

// A region's body takes one word for each variable that it captures. It is always given 64, which the
// calling convention allows.
#define EIGHT(each, n) each(n), each(n + 1), each(n + 2), each(n + 3), each(n + 4), each(n + 5), each(n + 6), each(n + 7)
#define ALL(each) \
    EIGHT(each, 0), EIGHT(each, 8), EIGHT(each, 16), EIGHT(each, 24), EIGHT(each, 32), EIGHT(each, 40), EIGHT(each, 48), EIGHT(each, 56)
#define TYPE(n) void*
#define WORD(n) region->words[n]

struct region {
    void (*body)(int* thread, int* thread_in_team, ALL(TYPE));
    void* words[64];
};

// What a `num_threads` clause asks of the next region, or 0.
static _Thread_local int wanted_threads;

static void enter(void* data) {
    struct region* region = data;
    int thread = omp_get_thread_num();
    region->body(&thread, &thread, ALL(WORD));
}

void __kmpc_fork_call(void* location, int captures, void* body, ...) {
    struct region region = {body};
    va_list words;
    va_start(words, body);
    for (int i = 0; i < captures; i++) region.words[i] = va_arg(words, void*);
    va_end(words);
    int threads = wanted_threads;
    wanted_threads = 0;
    GOMP_parallel(enter, &region, threads, 0);
}

int __kmpc_global_thread_num(void* location) { return 0; }
void __kmpc_push_num_threads(AT, int threads) { wanted_threads = threads; }
void __kmpc_serialized_parallel(AT) { wanted_threads = 0, GOMP_parallel_start(0, 0, 1); }
void __kmpc_end_serialized_parallel(AT) { GOMP_parallel_end(); }

void __kmpc_barrier(AT) { GOMP_barrier(); }
void __kmpc_flush(void* location) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __kmpc_critical(AT, void** lock) { GOMP_critical_name_start(lock); }
void __kmpc_end_critical(AT, void** lock) { GOMP_critical_name_end(lock); }
int __kmpc_master(AT) { return omp_get_thread_num() == 0; }
void __kmpc_end_master(AT) {}
int __kmpc_single(AT) { return GOMP_single_start(); }
void __kmpc_end_single(AT) {}

// The answer 1 has each thread add its own part, here under the lock.
#define REDUCTION AT, int variables, unsigned long size, void *parts, void *combine, void **lock
int __kmpc_reduce_nowait(REDUCTION) { return GOMP_critical_name_start(lock), 1; }
int __kmpc_reduce(REDUCTION) { return GOMP_critical_name_start(lock), 1; }
void __kmpc_end_reduce_nowait(AT, void** lock) { GOMP_critical_name_end(lock); }
void __kmpc_end_reduce(AT, void** lock) { GOMP_critical_name_end(lock), GOMP_barrier(); }

// clang numbers the rounds of every loop from 0 to an inclusive bound. A thread's rounds go from
// `first` to before `end`, and again after each `stride`.
struct share {
    count first, end, stride;
    _Bool has_last;
};

static struct share static_share(int schedule, count rounds, count chunk) {
    enum { MODIFIERS = 3 << 29, UNCHUNKED = 34 };
    count threads = omp_get_num_threads(), own = omp_get_thread_num();
    if ((schedule & ~MODIFIERS) == UNCHUNKED) {
        count each = rounds / threads, extra = rounds % threads;
        count first = own * each + (own < extra ? own : extra), end = first + each + (own < extra);
        return (struct share){first, end, rounds, end == rounds && first < end};
    }
    chunk = chunk < 1 ? 1 : chunk > rounds ? rounds : chunk;
    count chunks = (rounds + chunk - 1) / chunk, busy = chunks < threads ? chunks : threads;
    count first = own < busy ? own * chunk : rounds;
    return (struct share){first, own < busy ? first + chunk : rounds, busy * chunk, (chunks - 1) % threads == own};
}

// libgomp gives the first chunk at the start of a loop, and clang asks for it afterwards.
static _Thread_local struct { count first, end; _Bool is_kept, exists; } opening;
// By level of nesting, since a region within a loop may run a loop of its own on this thread.
static _Thread_local count rounds_at[64];
int omp_get_level(void);

static _Bool next_chunk(count* first, count* end) {
    _Bool exists = opening.is_kept ? opening.exists : GOMP_loop_ull_dynamic_next(&opening.first, &opening.end);
    opening.is_kept = 0, *first = opening.first, *end = opening.end;
    if (!exists) GOMP_loop_end_nowait();
    return exists;
}

// Every schedule but `static` becomes `dynamic`.
#define LOOPS(suffix, T, Signed)                                                                                        \
    void __kmpc_for_static_init_##suffix(AT, int schedule, int* last, T* low, T* high, Signed* stride, Signed step, Signed chunk) { \
        struct share share = static_share(schedule, (count)*high + 1, chunk);                                           \
        *low = share.first, *high = share.end - 1, *stride = share.stride, *last = share.has_last;                      \
    }                                                                                                                   \
    void __kmpc_dispatch_init_##suffix(AT, int schedule, T low, T high, Signed step, Signed chunk) {                    \
        count rounds = rounds_at[omp_get_level() % 64] = (count)high + 1;                                               \
        opening.exists = GOMP_loop_ull_dynamic_start(1, 0, rounds, 1, chunk < 1 ? 1 : chunk, &opening.first, &opening.end); \
        opening.is_kept = 1;                                                                                            \
    }                                                                                                                   \
    int __kmpc_dispatch_next_##suffix(AT, int* last, T* low, T* high, Signed* stride) {                                 \
        count first, end;                                                                                               \
        if (!next_chunk(&first, &end)) return 0;                                                                        \
        *low = first, *high = end - 1, *stride = 1, *last = end == rounds_at[omp_get_level() % 64];                     \
        return 1;                                                                                                       \
    }

LOOPS(4, int, int)
LOOPS(4u, unsigned, int)
LOOPS(8, long, long)
LOOPS(8u, unsigned long, long)
void __kmpc_for_static_fini(AT) {}
void __kmpc_dispatch_deinit(AT) {}
