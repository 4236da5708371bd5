//! Repeated calls keep nothing. `benches/programs/leaks.cu` also watches the driver's memory.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicIsize, Ordering};

use gpukernel_cuda as _;

struct Counting;

static HELD: AtomicIsize = AtomicIsize::new(0);

// SAFETY: it passes every call on.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD.fetch_add(layout.size() as isize, Ordering::Relaxed);
        // SAFETY: passed on to the caller.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size() as isize, Ordering::Relaxed);
        // SAFETY: passed on to the caller.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

unsafe extern "C" {
    safe fn cudaMalloc(to: &mut u64, size: usize) -> i32;
    safe fn cudaMallocAsync(to: &mut u64, size: usize, stream: usize) -> i32;
    safe fn cudaMallocManaged(to: &mut u64, size: usize, flags: u32) -> i32;
    safe fn cudaFree(memory: u64) -> i32;
    safe fn cudaFreeAsync(memory: u64, stream: usize) -> i32;
    safe fn cudaMemset2DAsync(
        to: u64,
        pitch: usize,
        value: i32,
        w: usize,
        h: usize,
        on: usize,
    ) -> i32;
    safe fn cudaMemGetInfo(free: &mut usize, total: &mut usize) -> i32;
    safe fn cudaStreamCreate(to: &mut usize) -> i32;
    safe fn cudaStreamDestroy(stream: usize) -> i32;
    safe fn cudaEventCreate(to: &mut usize) -> i32;
    safe fn cudaEventRecord(event: usize, stream: usize) -> i32;
    safe fn cudaEventDestroy(event: usize) -> i32;
}

/// A memset of rows is a launch.
fn round(size: usize) {
    let (mut stream, mut event, mut plain, mut pooled, mut managed) = (0, 0, 0, 0, 0);
    let codes = [
        cudaStreamCreate(&mut stream),
        cudaEventCreate(&mut event),
        cudaMalloc(&mut plain, size),
        cudaMallocManaged(&mut managed, size, 1),
        cudaMallocAsync(&mut pooled, size, stream),
        cudaMemset2DAsync(pooled, 32, 1, 16, 2, stream),
        cudaMemset2DAsync(plain, 32, 1, 16, 2, 0),
        cudaFreeAsync(pooled, stream),
        cudaEventRecord(event, stream),
        cudaFree(plain),
        cudaFree(managed),
        cudaEventDestroy(event),
        cudaStreamDestroy(stream),
    ];
    assert_eq!(codes, [0; 13]);
}

#[test]
fn launches_and_allocations_keep_nothing() {
    let held = || {
        (0..500).for_each(|index| round(64 + index * 37));
        let (mut free, mut total) = (0, 0);
        assert_eq!((cudaMemGetInfo(&mut free, &mut total), free), (0, total));
        HELD.load(Ordering::Relaxed)
    };
    let (first, second) = (held(), held());
    assert!(second - first < 500, "{first} bytes became {second}");
}
