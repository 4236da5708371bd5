// The runtime API, for host code.
#pragma once
#define __CUDA_RUNTIME_API_H__

#include <gpukernel/host/per_thread.h>

#include <channel_descriptor.h>
#include <driver_types.h>
#include <library_types.h>
#include <texture_types.h>

#include <gpukernel/host/arrays.h>
#include <gpukernel/host/devices.h>
#include <gpukernel/host/graphs.h>
#include <gpukernel/host/launch.h>
#include <gpukernel/host/memory.h>
#include <gpukernel/host/streams.h>
