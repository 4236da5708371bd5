// Wrong devices, streams, events and flags.
#include "check.h"

void callback(cudaStream_t, cudaError_t, void*) {}

int main() {
    int value, count;
    size_t size;
    cudaDeviceProp properties;
    CHECK(cudaGetDeviceCount(&count));
    SHOW(cudaGetDeviceCount(nullptr));
    SHOW(cudaGetDevice(nullptr));
    SHOW(cudaSetDevice(-1));
    SHOW(cudaSetDevice(count));
    SHOW(cudaGetDeviceProperties(&properties, count));
    SHOW(cudaGetDeviceProperties(nullptr, 0));
    SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, count));
    SHOW(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)0, 0));
    SHOW(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)999, 0));
    SHOW(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
    SHOW(cudaDeviceGetLimit(&size, (cudaLimit)99));
    SHOW(cudaDeviceSetLimit((cudaLimit)99, 1));
    SHOW(cudaSetDeviceFlags(0x1000));
    SHOW(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
    SHOW(cudaDeviceCanAccessPeer(&value, 0, 0));
    PRINT(value);
    SHOW(cudaDeviceCanAccessPeer(&value, 0, count));
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
    SHOW(cudaDeviceEnablePeerAccess(count, 0));
    SHOW(cudaDeviceDisablePeerAccess(0));
    SHOW(cudaRuntimeGetVersion(nullptr));
    SHOW(cudaDriverGetVersion(nullptr));
    SHOW(cudaPointerGetAttributes(nullptr, &value));

    cudaStream_t stream;
    SHOW(cudaStreamCreate(nullptr));
    SHOW(cudaStreamCreateWithFlags(&stream, 0x10));
    SHOW(cudaStreamDestroy(0));
    SHOW(cudaStreamDestroy(cudaStreamLegacy));
    SHOW(cudaStreamDestroy(cudaStreamPerThread));
    SHOW(cudaStreamGetFlags(0, nullptr));
    SHOW(cudaStreamWaitEvent(0, nullptr));
    SHOW(cudaStreamAddCallback(0, nullptr, nullptr, 0));
    SHOW(cudaStreamAddCallback(0, callback, nullptr, 1));

    cudaEvent_t timed, untimed, unrecorded;
    float time;
    SHOW(cudaEventCreate(nullptr));
    SHOW(cudaEventCreateWithFlags(&timed, 0x100));
    SHOW(cudaEventCreateWithFlags(&timed, cudaEventInterprocess));
    SHOW(cudaEventRecord(nullptr));
    SHOW(cudaEventQuery(nullptr));
    SHOW(cudaEventSynchronize(nullptr));
    SHOW(cudaEventDestroy(nullptr));
    CHECK(cudaEventCreate(&timed));
    CHECK(cudaEventCreate(&unrecorded));
    CHECK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    CHECK(cudaEventRecord(timed));
    CHECK(cudaEventRecord(untimed));
    CHECK(cudaDeviceSynchronize());
    SHOW(cudaEventQuery(unrecorded));
    SHOW(cudaEventSynchronize(unrecorded));
    SHOW(cudaStreamWaitEvent(0, unrecorded));
    SHOW(cudaStreamWaitEvent(0, timed, 0x10));
    SHOW(cudaEventElapsedTime(&time, timed, unrecorded));
    SHOW(cudaEventElapsedTime(&time, timed, untimed));
    SHOW(cudaEventElapsedTime(&time, timed, nullptr));
    SHOW(cudaEventElapsedTime(nullptr, timed, timed));
    SHOW(cudaEventElapsedTime(&time, timed, timed));
    PRINT(time == 0);
}
