// How the benchmark calls plain loops: with its kernel's arguments, in the form that cuLaunchKernel takes.
#pragma once

#include <omp.h>

#include <cstddef>
#include <utility>

// The launch's grid, for the kernels that have no other way to tell the size of their job.
struct Grid {
    int x, y;
};

inline Grid grid;

template <class... Params, size_t... Index>
void call(void (*loops)(Params...), void** arguments, std::index_sequence<Index...>) {
    loops(*static_cast<Params*>(arguments[Index])...);
}

template <class... Params> void call(void (*loops)(Params...), void** arguments) {
    call(loops, arguments, std::index_sequence_for<Params...>());
}

#define PEER(kernel, loops) \
    extern "C" void peer_##kernel(int x, int y, void** arguments) { grid = {x, y}, call(loops, arguments); }

extern "C" void start_threads(int count) { omp_set_num_threads(count); }

// Idle threads would spin through the start of the other side's turn.
extern "C" void end_threads() { omp_pause_resource_all(omp_pause_soft); }
