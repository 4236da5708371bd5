//! The names and descriptions of `CUresult`s.

use std::ffi::{CStr, c_char};
use std::ptr;

use super::entry::api;
use crate::ffi::Out;
use crate::model::{Code, Result};

#[rustfmt::skip]
const ERRORS: &[(i32, &CStr, &CStr)] = &[
    (0, c"CUDA_SUCCESS", c"no error"),
    (1, c"CUDA_ERROR_INVALID_VALUE", c"invalid argument"),
    (2, c"CUDA_ERROR_OUT_OF_MEMORY", c"out of memory"),
    (3, c"CUDA_ERROR_NOT_INITIALIZED", c"initialization error"),
    (4, c"CUDA_ERROR_DEINITIALIZED", c"the driver is shutting down"),
    (5, c"CUDA_ERROR_PROFILER_DISABLED", c"the profiler is disabled"),
    (6, c"CUDA_ERROR_PROFILER_NOT_INITIALIZED", c"the profiler is not initialized"),
    (7, c"CUDA_ERROR_PROFILER_ALREADY_STARTED", c"the profiler is running"),
    (8, c"CUDA_ERROR_PROFILER_ALREADY_STOPPED", c"the profiler is not running"),
    (34, c"CUDA_ERROR_STUB_LIBRARY", c"the driver is a stub"),
    (46, c"CUDA_ERROR_DEVICE_UNAVAILABLE", c"the device is busy or unavailable"),
    (100, c"CUDA_ERROR_NO_DEVICE", c"no device was found"),
    (101, c"CUDA_ERROR_INVALID_DEVICE", c"invalid device ordinal"),
    (102, c"CUDA_ERROR_DEVICE_NOT_LICENSED", c"the device is not licensed"),
    (200, c"CUDA_ERROR_INVALID_IMAGE", c"invalid kernel image"),
    (201, c"CUDA_ERROR_INVALID_CONTEXT", c"invalid device context"),
    (202, c"CUDA_ERROR_CONTEXT_ALREADY_CURRENT", c"the context is current already"),
    (205, c"CUDA_ERROR_MAP_FAILED", c"a mapping failed"),
    (206, c"CUDA_ERROR_UNMAP_FAILED", c"an unmapping failed"),
    (207, c"CUDA_ERROR_ARRAY_IS_MAPPED", c"the array is mapped"),
    (208, c"CUDA_ERROR_ALREADY_MAPPED", c"the resource is mapped already"),
    (209, c"CUDA_ERROR_NO_BINARY_FOR_GPU", c"the kernel has no code for this device"),
    (210, c"CUDA_ERROR_ALREADY_ACQUIRED", c"the resource is acquired already"),
    (211, c"CUDA_ERROR_NOT_MAPPED", c"the resource is not mapped"),
    (212, c"CUDA_ERROR_NOT_MAPPED_AS_ARRAY", c"the resource is not mapped as an array"),
    (213, c"CUDA_ERROR_NOT_MAPPED_AS_POINTER", c"the resource is not mapped as a pointer"),
    (214, c"CUDA_ERROR_ECC_UNCORRECTABLE", c"an uncorrectable memory error"),
    (215, c"CUDA_ERROR_UNSUPPORTED_LIMIT", c"the device lacks that limit"),
    (216, c"CUDA_ERROR_CONTEXT_ALREADY_IN_USE", c"another thread is using the context"),
    (217, c"CUDA_ERROR_PEER_ACCESS_UNSUPPORTED", c"these devices have no peer access"),
    (218, c"CUDA_ERROR_INVALID_PTX", c"the PTX cannot be loaded"),
    (219, c"CUDA_ERROR_INVALID_GRAPHICS_CONTEXT", c"invalid graphics context"),
    (220, c"CUDA_ERROR_NVLINK_UNCORRECTABLE", c"an uncorrectable link error"),
    (221, c"CUDA_ERROR_JIT_COMPILER_NOT_FOUND", c"no compiler of PTX was found"),
    (222, c"CUDA_ERROR_UNSUPPORTED_PTX_VERSION", c"the PTX has an unsupported version"),
    (223, c"CUDA_ERROR_JIT_COMPILATION_DISABLED", c"the compilation of PTX is disabled"),
    (300, c"CUDA_ERROR_INVALID_SOURCE", c"invalid kernel source"),
    (301, c"CUDA_ERROR_FILE_NOT_FOUND", c"file not found"),
    (302, c"CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND", c"a shared object lacks a symbol"),
    (303, c"CUDA_ERROR_SHARED_OBJECT_INIT_FAILED", c"a shared object failed to start"),
    (304, c"CUDA_ERROR_OPERATING_SYSTEM", c"a call of the operating system failed"),
    (400, c"CUDA_ERROR_INVALID_HANDLE", c"invalid resource handle"),
    (401, c"CUDA_ERROR_ILLEGAL_STATE", c"the operation is not valid in this state"),
    (500, c"CUDA_ERROR_NOT_FOUND", c"named symbol not found"),
    (600, c"CUDA_ERROR_NOT_READY", c"device not ready"),
    (700, c"CUDA_ERROR_ILLEGAL_ADDRESS", c"a kernel made an illegal memory access"),
    (701, c"CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES", c"the launch needs too many resources"),
    (702, c"CUDA_ERROR_LAUNCH_TIMEOUT", c"the launch timed out"),
    (703, c"CUDA_ERROR_LAUNCH_INCOMPATIBLE_TEXTURING", c"the launch has an incompatible texturing mode"),
    (704, c"CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED", c"peer access is enabled already"),
    (705, c"CUDA_ERROR_PEER_ACCESS_NOT_ENABLED", c"peer access is not enabled"),
    (708, c"CUDA_ERROR_PRIMARY_CONTEXT_ACTIVE", c"the primary context is active"),
    (709, c"CUDA_ERROR_CONTEXT_IS_DESTROYED", c"the context has been destroyed"),
    (710, c"CUDA_ERROR_ASSERT", c"device-side assert triggered"),
    (711, c"CUDA_ERROR_TOO_MANY_PEERS", c"too many peers"),
    (712, c"CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED", c"the memory is registered already"),
    (713, c"CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED", c"the memory is not registered"),
    (714, c"CUDA_ERROR_HARDWARE_STACK_ERROR", c"a kernel's stack failed"),
    (715, c"CUDA_ERROR_ILLEGAL_INSTRUCTION", c"a kernel met an illegal instruction"),
    (716, c"CUDA_ERROR_MISALIGNED_ADDRESS", c"misaligned address"),
    (717, c"CUDA_ERROR_INVALID_ADDRESS_SPACE", c"a kernel used the wrong address space"),
    (718, c"CUDA_ERROR_INVALID_PC", c"invalid program counter"),
    (719, c"CUDA_ERROR_LAUNCH_FAILED", c"unspecified launch failure"),
    (720, c"CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE", c"the cooperative launch has too many blocks"),
    (800, c"CUDA_ERROR_NOT_PERMITTED", c"operation not permitted"),
    (801, c"CUDA_ERROR_NOT_SUPPORTED", c"operation not supported"),
    (802, c"CUDA_ERROR_SYSTEM_NOT_READY", c"the system is not ready"),
    (803, c"CUDA_ERROR_SYSTEM_DRIVER_MISMATCH", c"the drivers do not match"),
    (804, c"CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE", c"the device has no forward compatibility"),
    (900, c"CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED", c"the operation is not allowed during a capture"),
    (901, c"CUDA_ERROR_STREAM_CAPTURE_INVALIDATED", c"an earlier error spoilt the capture"),
    (902, c"CUDA_ERROR_STREAM_CAPTURE_MERGE", c"the operation would merge two captures"),
    (903, c"CUDA_ERROR_STREAM_CAPTURE_UNMATCHED", c"the capture did not begin in this stream"),
    (904, c"CUDA_ERROR_STREAM_CAPTURE_UNJOINED", c"the capture has a fork that was not joined"),
    (905, c"CUDA_ERROR_STREAM_CAPTURE_ISOLATION", c"the operation would wait for work outside the capture"),
    (906, c"CUDA_ERROR_STREAM_CAPTURE_IMPLICIT", c"the legacy stream would wait for a capture"),
    (907, c"CUDA_ERROR_CAPTURED_EVENT", c"the event was last recorded in a capture"),
    (908, c"CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD", c"another thread began the capture"),
    (909, c"CUDA_ERROR_TIMEOUT", c"the wait timed out"),
    (910, c"CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE", c"the executable graph cannot be updated"),
    (999, c"CUDA_ERROR_UNKNOWN", c"unknown error"),
];

fn answer(out: Out<*const c_char>, text: Option<&'static CStr>) -> Result<()> {
    out.set(text.map_or(ptr::null(), CStr::as_ptr))?;
    Code::INVALID_VALUE.unless(text.is_some())
}

api!(
    fn cuGetErrorName(code: i32, out: Out<*const c_char>) {
        answer(out, ERRORS.iter().find(|row| row.0 == code).map(|row| row.1))
    }

    fn cuGetErrorString(code: i32, out: Out<*const c_char>) {
        answer(out, ERRORS.iter().find(|row| row.0 == code).map(|row| row.2))
    }
);
