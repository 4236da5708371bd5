// Finds out whether work in one stream waits for earlier work in another.
#pragma once

#include "gate.h"
#include <chrono>

inline bool waits_for(cudaStream_t later, cudaStream_t earlier) {
    cudaEvent_t reached;
    CHECK(cudaEventCreate(&reached));
    Gate gate(earlier);
    CHECK(cudaEventRecord(reached, later));
    for (int tries = 0; tries < 100 && cudaEventQuery(reached) == cudaErrorNotReady; tries++)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    bool waited = cudaEventQuery(reached) == cudaErrorNotReady;
    gate.open();
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaEventDestroy(reached));
    return waited;
}
