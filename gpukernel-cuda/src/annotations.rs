//! NVTX and the profiler's switches. As in CUDA, they do nothing unless a profiler of NVIDIA's is there.

/// C's callers clean up after a call, so a function that ignores its arguments need not declare them.
macro_rules! ignored {
    ($($result:ty = $value:expr => $($name:ident)*;)*) => {$($(
        #[unsafe(no_mangle)]
        extern "C" fn $name() -> $result {
            $value
        }
    )*)*};
}

/// What NVTX returns in place of a range's depth when nothing counts them.
const NO_DEPTH: i32 = -2;

ignored! {
    i32 = NO_DEPTH =>
        nvtxRangePushA nvtxRangePushW nvtxRangePushEx nvtxRangePop nvtxDomainRangePushEx
        nvtxDomainRangePop;
    // Success, a null handle, or a result that nobody reads.
    usize = 0 =>
        cudaProfilerStart cudaProfilerStop nvtxInitialize nvtxMarkA nvtxMarkW nvtxMarkEx
        nvtxRangeStartA nvtxRangeStartW nvtxRangeStartEx nvtxRangeEnd nvtxNameCategoryA
        nvtxNameCategoryW nvtxNameOsThreadA nvtxNameOsThreadW nvtxDomainCreateA nvtxDomainCreateW
        nvtxDomainDestroy nvtxDomainMarkEx nvtxDomainRangeStartEx nvtxDomainRangeEnd
        nvtxDomainRegisterStringA nvtxDomainRegisterStringW nvtxDomainNameCategoryA
        nvtxDomainNameCategoryW nvtxNameCudaDeviceA nvtxNameCudaDeviceW nvtxNameCudaStreamA
        nvtxNameCudaStreamW nvtxNameCudaEventA nvtxNameCudaEventW;
}
