//! Several streams and threads at once.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::thread;
use std::time::{Duration, Instant};

use gpukernel_rt::{Buffer, LaunchConfig, NULL};

use crate::support::*;

#[test]
fn streams_wait_for_each_others_writes_and_reads() {
    let (streams, add) = ([stream(), stream(), stream()], load(&add_artifact()));
    let len = 1 << 18;
    let mut buffers = [(); 2].map(|()| Buffer::<u32>::zeroed(&streams[0], len).unwrap());
    let mut snapshots = Vec::new();
    for step in 0..30 {
        let [from, to] = &mut buffers;
        let on = &streams[step % 3];
        launch(&add, on, one_thread(), (len as i32, 1), &*from, &mut *to).unwrap();
        let mut snapshot = Buffer::zeroed(on, len).unwrap();
        snapshot.copy_from(&streams[(step + 1) % 3], &*to).unwrap();
        snapshots.push(snapshot);
        buffers.swap(0, 1);
    }
    for (expected, snapshot) in (1..).zip(snapshots) {
        assert!(snapshot.to_vec(&streams[0]).unwrap() == vec![expected; len]);
    }
}

#[test]
fn eight_threads_launch_one_kernel_on_shared_and_separate_streams() {
    let (shared, add) = (stream(), load(&add_artifact()));
    let input = Buffer::from_slice(&shared, &[1000u32; 64]).unwrap();
    let work = |id: u32| {
        let stream = if id < 4 { shared.clone() } else { stream() };
        let config = LaunchConfig::new(4, 8);
        for _ in 0..10 {
            let mut sum = Buffer::<u32>::zeroed(&stream, 64).unwrap();
            launch(&add, &stream, config, (64, 0), &input, &mut sum).unwrap();
            let io = sum.aliased();
            for _ in 0..20 {
                launch(&add, &stream, config, (64, id), io, io).unwrap();
            }
            assert_eq!(sum.to_vec(&stream).unwrap(), [1000 + 20 * id; 64]);
        }
    };
    thread::scope(|scope| (0..8).for_each(|id| drop(scope.spawn(move || work(id)))));
}

#[test]
fn everything_may_be_dropped_while_work_is_queued() {
    let reader = stream();
    let len = 1 << 18;
    let mut out = Buffer::<u32>::zeroed(&reader, len).unwrap();
    {
        let (stream, add) = (stream(), load(&add_artifact()));
        let mut last = Buffer::<u32>::zeroed(&stream, len).unwrap();
        for _ in 0..20 {
            let mut next = Buffer::<u32>::zeroed(&stream, len).unwrap();
            launch(&add, &stream, one_thread(), (len as i32, 1), &last, &mut next).unwrap();
            last = next;
        }
        launch(&add, &stream, one_thread(), (len as i32, 1), &last, &mut out).unwrap();
    }
    assert!(out.to_vec(&reader).unwrap() == vec![21; len]);
}

#[test]
fn events_order_streams_and_measure_time() {
    let (stream, other, add) = (stream(), stream(), load(&add_artifact()));
    let mut out = Buffer::<u32>::zeroed(&stream, 1 << 20).unwrap();
    let began = Instant::now();
    let start = stream.record().unwrap();
    launch(&add, &stream, one_thread(), (1 << 20, 1), NULL, &mut out).unwrap();
    let end = stream.record().unwrap();
    other.wait(&end).unwrap();
    other.synchronize().unwrap();
    assert!(end.is_complete().unwrap());
    let elapsed = end.elapsed_since(&start).unwrap();
    assert!(Duration::ZERO < elapsed && elapsed <= began.elapsed());
    assert_eq!(start.elapsed_since(&end).unwrap(), Duration::ZERO);
}

#[test]
fn handles_cross_threads() {
    use gpukernel_rt::*;
    fn shared<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    shared::<(Stream, Event, Module, Kernel, Variable<u8>, Error, BufferPool)>();
    shared::<(Buffer<u8>, SvmBuffer<u8>, PinnedBuffer<u8>, View<u8>, ViewMut<u8>)>();
    let opened = thread::spawn(Device::open_default).join().unwrap();
    assert_eq!(opened.unwrap(), *stream().device());
}
