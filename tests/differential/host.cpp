// The oracle on the host: a real thread for each CUDA thread, one block after another. It shares
// nothing with gpukernel. usage: g++ -pthread -I. -DSOURCE='"FILE.cu"' host.cpp

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>

#include "host_library.h"

#define __constant__
#define __device__
#define __global__
#define __noinline__ __attribute__((noinline))
#define __shared__ static
#define SPIN sched_yield()
#define DYNAMIC_SHARED(name) unsigned* const name = dynamic_shared

static unsigned dynamic_shared[2 * 1024];
static uint3 gridDim, blockDim, blockIdx;
static thread_local uint3 threadIdx;

#include "oracle.h"

enum Place { RUNNING, EXITED, BARRIER, SYNCWARP, SHUFFLE, VOTE, MATCH, REDUCE };

static struct Thread {
    pthread_t handle;
    sem_t wake;
    Place place;
    unsigned mask;
    u64 value;
    // What the last meeting gave: a barrier's votes, or the lanes that came and their values.
    unsigned votes, met;
    u64 seen[32];
} threads[1024];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t block_done;
static unsigned thread_count, alive, at_barrier;
static thread_local unsigned self;

static void release(Thread& thread) {
    thread.place = RUNNING;
    sem_post(&thread.wake);
}

// A thread that has exited counts as arrived.
static void open_barrier() {
    if (at_barrier != alive) return;
    unsigned votes = at_barrier = 0;
    for (unsigned i = 0; i < thread_count; ++i) votes += threads[i].place == BARRIER && threads[i].value;
    for (unsigned i = 0; i < thread_count; ++i) {
        if (threads[i].place != BARRIER) continue;
        threads[i].votes = votes;
        release(threads[i]);
    }
}

// Lanes meet by mask and operation, wherever they stand.
static void open_meeting(unsigned index) {
    const Thread& one = threads[index];
    if (one.place <= BARRIER) return;
    unsigned first = index / 32 * 32, met = 0;
    u64 seen[32];
    for (unsigned lane = 0; lane < 32; ++lane) {
        const Thread& other = threads[first + lane];
        seen[lane] = 0xbad0bad0bad0bad0;
        if (!(one.mask >> lane & 1) || first + lane >= thread_count || other.place == EXITED) continue;
        if (other.place != one.place || other.mask != one.mask) return;
        met |= 1u << lane;
        seen[lane] = other.value;
    }
    for (unsigned lane = 0; lane < 32; ++lane) {
        if (!(met >> lane & 1)) continue;
        threads[first + lane].met = met;
        memcpy(threads[first + lane].seen, seen, sizeof seen);
        release(threads[first + lane]);
    }
}

static const Thread& arrive(Place place, unsigned mask, u64 value) {
    Thread& me = threads[self];
    pthread_mutex_lock(&lock);
    me.place = place;
    me.mask = mask;
    me.value = value;
    at_barrier += place == BARRIER;
    alive -= place == EXITED;
    open_barrier();
    open_meeting(self);
    for (unsigned i = self / 32 * 32; place == EXITED && i / 32 == self / 32; ++i) open_meeting(i);
    if (alive == 0) sem_post(&block_done);
    pthread_mutex_unlock(&lock);
    sem_wait(&me.wake);
    return me;
}

static int __syncthreads_count(int vote) { return arrive(BARRIER, 0, vote != 0).votes; }
static int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }
static int __syncthreads_and(int vote) { return __syncthreads_count(!vote) == 0; }
static void __syncthreads() { __syncthreads_count(0); }
static void __syncwarp(unsigned mask = ~0u) { arrive(SYNCWARP, mask, 0); }

#define SHUFFLE_FUNCTION(name, source)                                              \
    template <class T> static T name(unsigned mask, T x, int by, int width = 32) {  \
        u64 word = 0;                                                               \
        memcpy(&word, &x, sizeof x);                                                \
        const u64* seen = arrive(SHUFFLE, mask, word).seen;                         \
        memcpy(&x, &seen[source(self % 32, by, width)], sizeof x);                  \
        return x;                                                                   \
    }

SHUFFLE_FUNCTION(__shfl_sync, source_index)
SHUFFLE_FUNCTION(__shfl_up_sync, source_up)
SHUFFLE_FUNCTION(__shfl_down_sync, source_down)
SHUFFLE_FUNCTION(__shfl_xor_sync, source_xor)

static unsigned lanes_with(const Thread& me, u64 value) {
    unsigned lanes = 0;
    for (unsigned lane = 0; lane < 32; ++lane) lanes |= unsigned(me.seen[lane] == value) << lane;
    return lanes & me.met;
}

static unsigned __ballot_sync(unsigned mask, int vote) { return lanes_with(arrive(VOTE, mask, vote != 0), 1); }
static int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
static int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }
static unsigned __match_any_sync(unsigned mask, u64 x) { return lanes_with(arrive(MATCH, mask, x), x); }

#define REDUCTION(name, next)                                                 \
    template <class T> static T name(unsigned mask, T sum) {                  \
        const Thread& me = arrive(REDUCE, mask, sum);                         \
        for (unsigned lane = 0; lane < 32; ++lane) {                          \
            T x = me.seen[lane];                                              \
            if (me.met >> lane & 1 && lane != self % 32) sum = next;          \
        }                                                                     \
        return sum;                                                           \
    }

REDUCTION(__reduce_add_sync, sum + x)
REDUCTION(__reduce_and_sync, sum & x)
REDUCTION(__reduce_or_sync, sum | x)
REDUCTION(__reduce_xor_sync, sum ^ x)
REDUCTION(__reduce_min_sync, x < sum ? x : sum)
REDUCTION(__reduce_max_sync, x > sum ? x : sum)

#include SOURCE

static const Launch* current;
static const unsigned* input;
static unsigned* output;

static uint3 position(unsigned index, uint3 size) { return {index % size.x, index / size.x % size.y, index / size.x / size.y}; }

// Serves one thread index for every block. An exit waits for the next block.
static void* work(void* thread) {
    self = (Thread*)thread - threads;
    sem_wait(&threads[self].wake);
    for (;;) {
        threadIdx = position(self, blockDim);
        current->entry(input, output, current->n, current->which);
        arrive(EXITED, 0, 0);
    }
}

static void run(const Launch& launch, const unsigned* in, unsigned* out, unsigned) {
    static unsigned started;
    current = &launch, input = in, output = out;
    gridDim = launch.grid, blockDim = launch.block, thread_count = volume(blockDim);
    for (; started < thread_count; ++started) {
        sem_init(&threads[started].wake, 0, 0);
        if (pthread_create(&threads[started].handle, nullptr, work, &threads[started])) abort();
    }
    for (unsigned block = 0; block < volume(gridDim); ++block) {
        pthread_mutex_lock(&lock);
        blockIdx = position(block, gridDim);
        alive = thread_count;
        for (unsigned i = 0; i < thread_count; ++i) release(threads[i]);
        pthread_mutex_unlock(&lock);
        sem_wait(&block_done);
    }
}

int main() {
    sem_init(&block_done, 0, 0);
    report(run);
}
