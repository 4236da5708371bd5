// Holds a stream back until the host lets it go, so that the order of work can be seen without timing it.
#pragma once

#include "check.h"
#include <atomic>
#include <thread>

class Gate {
  public:
    explicit Gate(cudaStream_t stream) { CHECK(cudaLaunchHostFunc(stream, wait, this)); }
    void open() { is_open = true; }

  private:
    static void wait(void* gate) {
        while (!static_cast<Gate*>(gate)->is_open) std::this_thread::yield();
    }
    std::atomic<bool> is_open{false};
};
