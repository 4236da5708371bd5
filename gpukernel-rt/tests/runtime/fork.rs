//! The child of a `fork`.

use std::panic::{AssertUnwindSafe, catch_unwind};

use gpukernel_rt::{Buffer, BufferPool, Device, NULL, PinnedBuffer, SvmBuffer};

use crate::environment::passes;
use crate::support::*;

unsafe extern "C" {
    fn fork() -> i32;
    fn waitpid(child: i32, status: &mut i32, options: i32) -> i32;
    safe fn alarm(seconds: u32) -> u32;
}

/// Gives `owned` to `work` in a child, which must then exit, and returns it in the parent.
pub fn in_child<T>(owned: T, work: impl FnOnce(T)) -> T {
    // SAFETY: the process runs only this test, so no other thread holds a lock of std's.
    let child = unsafe { fork() };
    if child == 0 {
        alarm(30);
        let outcome = catch_unwind(AssertUnwindSafe(|| work(owned)));
        std::process::exit(outcome.is_err().into());
    }
    let mut status = -1;
    // SAFETY: it only sets `status`.
    unsafe { waitpid(child, &mut status, 0) };
    assert_eq!(status, 0, "the child failed, or hung until its alarm");
    owned
}

#[test]
#[ignore = "run in a child process"]
fn forks() {
    in_child((), |()| {
        let stream = stream();
        assert_eq!(Buffer::from_slice(&stream, &[3u8]).unwrap().to_vec(&stream).unwrap(), [3]);
    });

    let (stream, add) = (stream(), load(&add_artifact()));
    let pool = BufferPool::new(stream.device());
    let mut out = pool.zeroed::<u32>(&stream, 1 << 20).unwrap();
    let shared = SvmBuffer::<u32>::zeroed(&stream, 1).unwrap();
    let mut pinned = PinnedBuffer::<u32>::zeroed(&stream, 1).unwrap();
    for amount in 0..20 {
        launch(&add, &stream, one_thread(), (1 << 20, amount), NULL, &mut out).unwrap();
    }
    out.slice(..1).copy_to_pinned(&stream, &mut pinned).unwrap();
    let event = stream.record().unwrap();
    let owned = (stream, add, out, shared, pinned, event);
    let (stream, _, out, ..) =
        in_child(owned, |(stream, add, mut out, shared, mut pinned, event)| {
            let outcomes = [
                launch(&add, &stream, one_thread(), (1, 1), NULL, &mut out),
                add.build(stream.device()),
                stream.synchronize(),
                stream.device().synchronize(),
                stream.device().new_stream().map(drop),
                stream.record().map(drop),
                stream.wait(&event),
                event.clone().synchronize(),
                event.is_complete().map(drop),
                Device::open_default().map(drop),
                Buffer::<u8>::zeroed(&stream, 1).map(drop),
                SvmBuffer::<u8>::zeroed(&stream, 1).map(drop),
                PinnedBuffer::<u8>::zeroed(&stream, 1).map(drop),
                out.to_vec(&stream).map(drop),
                out.fill_zero(&stream),
                out.split_off(1).map(drop),
                pool.zeroed::<u8>(&stream, 1).map(drop),
                stream.tune((), &[0, 1], |_| Ok(())).map(drop),
                crate::awaiting::block_on(event.clone()),
                out.slice_mut(..1).copy_from_slice(&stream, &[1]),
                out.slice_mut(..1).copy_from(&stream, &shared),
                out.slice_mut(..1).copy_from_pinned(&stream, &pinned),
                shared.copy_to_pinned(&stream, &mut pinned),
            ];
            outcomes.into_iter().for_each(|outcome| assert_fails(outcome, "forked"));
        });
    assert_eq!(out.slice(..1).to_vec(&stream).unwrap(), [19]);
}

#[test]
fn a_forked_child_gets_errors_and_can_exit() {
    passes("fork::forks", &[("GPUKERNEL_PROFILE", &tempfile::tempdir().unwrap())]);
}
