//! What launches and buffers take from the heap. The tests take turns, in a process of their own.

#[allow(dead_code, reason = "shared with the other tests")]
#[path = "runtime/support.rs"]
mod support;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Mutex;
use std::thread;

use gpukernel_rt::{Buffer, NULL, Stream, SvmBuffer};
use support::*;

thread_local! {
    /// This thread's calls to allocate, and the bytes that it has not freed.
    static HEAP: Cell<(usize, isize)> = const { Cell::new((0, 0)) };
}

struct Counting;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (calls, live) = HEAP.get();
        HEAP.set((calls + 1, live + layout.size() as isize));
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        let (calls, live) = HEAP.get();
        HEAP.set((calls, live - layout.size() as isize));
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

static TURN: Mutex<()> = Mutex::new(());

#[test]
fn a_steady_launch_allocates_nothing() {
    let _turn = TURN.lock();
    let streams = [stream(), stream()];
    let [quiet, printing] = [false, true].map(|prints| load(&failing_artifact(prints)));
    let source = include_str!("runtime/programs/report.cl");
    let specialised = load(&like_add(source, &[])).specialize(&["n"]).unwrap();
    let from = Buffer::<u32>::zeroed(&streams[0], 3).unwrap();
    let mut to = Buffer::<u32>::zeroed(&streams[0], 3).unwrap();
    let mut round = |amount| {
        let before = HEAP.get().0;
        for stream in &streams {
            for kernel in [&quiet, &printing, &specialised] {
                launch(kernel, stream, one_thread(), (-1, amount), &from, &mut to).unwrap();
            }
        }
        let calls = HEAP.get().0 - before;
        streams.iter().for_each(|stream| stream.synchronize().unwrap());
        calls
    };
    round(0);
    round(1);
    while !specialised.is_settled(streams[0].device()).unwrap() {
        round(1);
        thread::sleep(std::time::Duration::from_millis(5));
    }
    assert_eq!((2..50).map(round).sum::<usize>(), 0);
}

#[test]
fn launches_on_many_buffers_and_views_allocate_nothing() {
    let _turn = TURN.lock();
    let (stream, kernel) = (stream(), load(&failing_artifact(false)));
    let mut buffers = [(); 40].map(|()| Buffer::<u32>::zeroed(&stream, 3).unwrap());
    launch(&kernel, &stream, one_thread(), (-1, 0), NULL, &mut buffers[0]).unwrap();
    launch(&kernel, &stream, one_thread(), (-1, 0), NULL, buffers[0].slice_mut(1..)).unwrap();
    let before = HEAP.get().0;
    for _ in 0..3 {
        for buffer in &mut buffers {
            launch(&kernel, &stream, one_thread(), (-1, 0), NULL, buffer.slice_mut(1..)).unwrap();
        }
    }
    assert_eq!(HEAP.get().0 - before, 0);
}

/// What `malloc` has handed out. That has a CPU device's buffers, also those not yet touched.
fn allocated_mib() -> i64 {
    unsafe extern "C" {
        safe fn mallinfo2() -> Counters;
    }
    #[repr(C)]
    struct Counters([usize; 10]);
    let Counters([_, _, _, _, mapped, _, _, in_heaps, ..]) = mallinfo2();
    (mapped + in_heaps) as i64 >> 20
}

#[test]
fn dropped_streams_and_ended_threads_keep_no_status_buffers() {
    let _turn = TURN.lock();
    let kernel = load(&failing_artifact(true));
    let run = |stream: &Stream, n| {
        let mut out = Buffer::<u32>::zeroed(stream, 1).unwrap();
        launch(&kernel, stream, one_thread(), (n, 0), NULL, &mut out).unwrap();
    };
    let on_streams = |count| Vec::from_iter((0..count).map(|_| stream()).inspect(|it| run(it, -1)));
    let shared = stream();
    let on_threads = |count| {
        for n in (-1..1).cycle().take(count) {
            thread::scope(|scope| scope.spawn(|| run(&shared, n)).join().unwrap());
        }
    };
    drop(on_streams(2));
    on_threads(20);
    let before = allocated_mib();
    drop(on_streams(100));
    assert!(allocated_mib() - before < 80, "{} MiB for streams", allocated_mib() - before);
    on_threads(500);
    assert!(allocated_mib() - before < 80, "{} MiB for threads", allocated_mib() - before);
    assert_fails(shared.synchronize(), "assertion");
}

/// The driver's memory counts too.
fn resident_kib() -> i64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|line| line.starts_with("VmRSS:")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

/// A round is 1000 launches and 10 allocations of 1 MiB, on a new stream.
#[test]
fn a_million_launches_and_ten_thousand_allocations_leak_nothing() {
    let _turn = TURN.lock();
    let (other, add) = (stream(), load(&add_artifact()));
    let round = || {
        let stream = stream();
        for _ in 0..10 {
            let mut buffer = Buffer::<u32>::zeroed(&other, 1 << 18).unwrap();
            for amount in 0..100 {
                launch(&add, &stream, one_thread(), (1, amount), NULL, &mut buffer).unwrap();
            }
            assert_eq!(buffer.slice(..1).to_vec(&other).unwrap(), [99]);
        }
        drop(SvmBuffer::<u32>::zeroed(&stream, 1 << 18).unwrap());
    };
    (0..3).for_each(|_| round());
    let resident = resident_kib();
    let live = HEAP.get().1;
    (0..1000).for_each(|_| round());
    assert_eq!(HEAP.get().1, live);
    let growth = resident_kib() - resident;
    assert!(growth < 16 << 10, "the process grew by {growth} KiB");
}
