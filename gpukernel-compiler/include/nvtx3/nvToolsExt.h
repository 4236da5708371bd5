// Profiler annotations, for host code.
#pragma once

#include <gpukernel/host/api.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
__GK_HANDLE(nvtxDomainHandle_t, nvtxDomainRegistration_st)
__GK_HANDLE(nvtxStringHandle_t, nvtxStringRegistration_st)
__GK_ENUM(nvtxColorType_t) {
    NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB,
};
__GK_ENUM(nvtxMessageType_t) {
    NVTX_MESSAGE_UNKNOWN, NVTX_MESSAGE_TYPE_ASCII, NVTX_MESSAGE_TYPE_UNICODE, NVTX_MESSAGE_TYPE_REGISTERED,
};
__GK_ENUM(nvtxPayloadType_t) {
    NVTX_PAYLOAD_UNKNOWN, NVTX_PAYLOAD_TYPE_UNSIGNED_INT64, NVTX_PAYLOAD_TYPE_INT64, NVTX_PAYLOAD_TYPE_DOUBLE,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32, NVTX_PAYLOAD_TYPE_INT32, NVTX_PAYLOAD_TYPE_FLOAT,
};

__GK_UNION(nvtxMessageValue_t) { const char* ascii; const wchar_t* unicode; nvtxStringHandle_t registered; };

__GK_STRUCT(nvtxEventAttributes_t) {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union { uint64_t ullValue; int64_t llValue; double dValue; uint32_t uiValue; int32_t iValue; float fValue; } payload;
    int32_t messageType;
    nvtxMessageValue_t message;
};

// A function of a narrow or a wide text. Its plain name stands for the first.
#define __GK_OF_TEXT(Result, name, ...) \
    Result name(__VA_ARGS__ const char*) __asm__(#name "A"), name##A(__VA_ARGS__ const char*), name##W(__VA_ARGS__ const wchar_t*);

__GK_BEGIN_C
__GK_OF_TEXT(void, nvtxMark, )
__GK_OF_TEXT(int, nvtxRangePush, )
__GK_OF_TEXT(nvtxRangeId_t, nvtxRangeStart, )
__GK_OF_TEXT(void, nvtxNameCategory, uint32_t, )
__GK_OF_TEXT(void, nvtxNameOsThread, uint32_t, )
__GK_OF_TEXT(nvtxDomainHandle_t, nvtxDomainCreate, )
__GK_OF_TEXT(nvtxStringHandle_t, nvtxDomainRegisterString, nvtxDomainHandle_t, )
__GK_OF_TEXT(void, nvtxDomainNameCategory, nvtxDomainHandle_t, uint32_t, )
void nvtxInitialize(const void*);
void nvtxMarkEx(const nvtxEventAttributes_t*);
int nvtxRangePushEx(const nvtxEventAttributes_t*);
int nvtxRangePop(void);
nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t*);
void nvtxRangeEnd(nvtxRangeId_t);
void nvtxDomainMarkEx(nvtxDomainHandle_t, const nvtxEventAttributes_t*);
int nvtxDomainRangePushEx(nvtxDomainHandle_t, const nvtxEventAttributes_t*);
int nvtxDomainRangePop(nvtxDomainHandle_t);
nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t, const nvtxEventAttributes_t*);
void nvtxDomainRangeEnd(nvtxDomainHandle_t, nvtxRangeId_t);
void nvtxDomainDestroy(nvtxDomainHandle_t);
__GK_END_C
