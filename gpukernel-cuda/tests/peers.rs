//! Two devices, which PoCL is asked to make of one processor.

use std::ptr;

use gpukernel_cuda::{CudaMemory, CudaStream};

unsafe extern "C" {
    safe fn cudaGetDeviceCount(count: &mut i32) -> i32;
    safe fn cudaSetDevice(device: i32) -> i32;
    safe fn cudaMalloc(to: &mut *mut u8, size: usize) -> i32;
    safe fn cudaFree(memory: *mut u8) -> i32;
    safe fn cudaMemset(to: *mut u8, value: i32, size: usize) -> i32;
    safe fn cudaMemcpyPeer(to: *mut u8, there: i32, from: *mut u8, here: i32, size: usize) -> i32;
    fn cudaMemcpy(to: *mut u8, from: *const u8, size: usize, kind: i32) -> i32;
    safe fn cudaMemcpy2D(
        to: *mut u8,
        a: usize,
        from: *mut u8,
        b: usize,
        w: usize,
        h: usize,
        kind: i32,
    ) -> i32;
}

/// `cudaMemcpyDefault`.
const INFERRED: i32 = 4;

#[test]
fn copies_reach_another_device_whichever_is_current() {
    // SAFETY: this is the process's only test, and no other thread reads the environment.
    unsafe { std::env::set_var("POCL_DEVICES", "pthread pthread") };
    let (mut count, mut first, mut second) = (0, ptr::null_mut(), ptr::null_mut());
    assert_eq!((cudaGetDeviceCount(&mut count), count), (0, 2));
    let sent: Vec<u8> = (1..=16).collect();
    let codes = [
        cudaMalloc(&mut first, 16),
        cudaSetDevice(1),
        cudaMalloc(&mut second, 16),
        // SAFETY: both sides have 16 bytes.
        unsafe { cudaMemcpy(first, sent.as_ptr(), 16, INFERRED) },
        cudaMemset(first.wrapping_add(1), 0, 1),
        cudaMemcpyPeer(second, 1, first, 0, 16),
        cudaMemcpy2D(second.wrapping_add(8), 4, first, 2, 2, 2, INFERRED),
    ];
    assert_eq!(codes, [0; 7]);

    let stream = CudaStream::from_raw(ptr::null_mut()).unwrap();
    // SAFETY: the bytes are freed after their view.
    let received =
        unsafe { CudaMemory::from_raw(second, 16) }.unwrap().view_mut().to_vec(stream.stream());
    assert_eq!(received.unwrap(), [1, 0, 3, 4, 5, 6, 7, 8, 1, 0, 11, 12, 3, 4, 15, 16]);
    // SAFETY: it is refused.
    assert!(unsafe { CudaMemory::from_raw(second, 17) }.is_err());
    assert_eq!([cudaFree(first), cudaFree(second)], [0; 2]);
}
