// What the two oracles share: the input, and the report of each launch that a source lists.
//
// The report's first line is the input. Each other line has an entry point, its two integer
// arguments, the grid and the block, then a colon and the output.
#pragma once

#include <stdio.h>
#include <stdlib.h>

typedef void (*Entry)(const unsigned* in, unsigned* out, int n, int which);

struct Launch {
    const char* name;
    Entry entry;
    int which, n;
    uint3 grid, block;
};

static Launch launches[4096];
static int launch_count;

#define UNWRAP(...) __VA_ARGS__
#define LAUNCH(entry, which, n, grid, block) \
    static Launch& entry##_##which = launches[launch_count++] = Launch{#entry, entry, which, n, UNWRAP grid, UNWRAP block};

#include "support.h"

static unsigned volume(uint3 size) { return size.x * size.y * size.z; }

static void print_words(const unsigned* words, unsigned count) {
    for (unsigned i = 0; i < count; ++i) printf(" %u", words[i]);
    printf("\n");
    fflush(stdout);
}

static void report(void (*run)(const Launch&, const unsigned* in, unsigned* out, unsigned words)) {
    alignas(16) unsigned in[INPUT_WORDS];
    unsigned state = 1;
    for (unsigned& word : in) {
        state = state * 1664525 + 1013904223;
        word = state ^ state >> 15;
    }
    print_words(in, INPUT_WORDS);
    for (int i = 0; i < launch_count; ++i) {
        const Launch& it = launches[i];
        unsigned words = TOTALS_WORDS + 5 * volume(it.grid) * volume(it.block);
        unsigned* out = (unsigned*)calloc(words, sizeof *out);
        run(it, in, out, words);
        printf("%s %d %d %u %u %u %u %u %u:", it.name, it.which, it.n, it.grid.x, it.grid.y, it.grid.z, it.block.x, it.block.y, it.block.z);
        print_words(out, words);
        free(out);
    }
}
