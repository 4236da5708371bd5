//! Events as futures, on an executor that polls only when it is woken.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::task::{Context, Poll, Wake, Waker};
use std::thread;
use std::time::Duration;

use gpukernel_rt::{Buffer, Event, NULL, Result, Stream};

use crate::hazards::while_held;
use crate::support::*;

struct Bell(Sender<()>);

impl Wake for Bell {
    fn wake(self: Arc<Self>) {
        let _ = self.0.send(());
    }
}

fn bell() -> (Waker, Receiver<()>) {
    let (sender, rings) = mpsc::channel();
    (Arc::new(Bell(sender)).into(), rings)
}

fn hear(rings: &Receiver<()>) {
    rings.recv_timeout(Duration::from_secs(60)).expect("the task was not woken");
}

fn poll(event: &mut Event, waker: &Waker) -> Poll<Result<()>> {
    Pin::new(event).poll(&mut Context::from_waker(waker))
}

pub fn block_on<T>(future: impl Future<Output = T> + Send) -> T {
    let ((waker, rings), mut future) = (bell(), Box::pin(future));
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(output) => return output,
            Poll::Pending => hear(&rings),
        }
    }
}

/// Launches a kernel that fails unless `n` is negative.
fn check(stream: &Stream, n: i32) {
    let mut out = Buffer::<u32>::zeroed(stream, 1).unwrap();
    launch(&load(&failing_artifact(false)), stream, one_thread(), (n, 0), NULL, &mut out).unwrap();
}

#[test]
fn each_clone_wakes_its_latest_waker_once_the_stream_gets_there() {
    let stream = stream();
    let [(stale, stale_rings), (first, first_rings), (second, second_rings)] =
        [(); 3].map(|()| bell());
    let mut events = Vec::new();
    while_held(&stream, || {
        let mut event = stream.record().unwrap();
        assert!(poll(&mut event, &stale).is_pending() && poll(&mut event, &first).is_pending());
        let [mut clone, mut dropped] = [event.clone(), event.clone()];
        assert!(poll(&mut clone, &second).is_pending() && poll(&mut dropped, &stale).is_pending());
        events.extend([event, clone]);
    });
    for (event, rings) in events.iter_mut().zip([first_rings, second_rings]) {
        hear(&rings);
        assert!(matches!(poll(event, &stale), Poll::Ready(Ok(()))));
    }
    assert!(stale_rings.try_recv().is_err());
}

#[test]
fn a_poll_does_not_wait_for_later_work() {
    let (stream, (waker, rings)) = (stream(), bell());
    check(&stream, -1);
    let mut event = stream.record().unwrap();
    while !event.is_complete().unwrap() {
        thread::yield_now();
    }
    while_held(&stream, || assert!(poll(&mut event, &waker).is_pending()));
    hear(&rings);
    block_on(event).unwrap();
}

#[test]
fn a_fault_reaches_the_task_on_any_thread_and_then_is_over() {
    let stream = stream();
    check(&stream, -1);
    let before = stream.record().unwrap();
    check(&stream, 0);
    let after = stream.record().unwrap();
    let task = async move { (before.await, after.clone().await, after.await) };
    let (before, clone, after) = thread::spawn(|| block_on(task)).join().unwrap();
    before.unwrap();
    assert_fails(clone, "assertion");
    assert_fails(after, "assertion");
    block_on(stream.record().unwrap()).unwrap();
    stream.synchronize().unwrap();

    thread::scope(|scope| drop(scope.spawn(|| check(&stream, 0))));
    assert_fails(block_on(stream.record().unwrap()), "assertion");
}

#[test]
fn a_wait_that_is_given_up_loses_no_fault() {
    let (stream, (waker, rings)) = (stream(), bell());
    check(&stream, 0);
    let mut event = stream.record().unwrap();
    assert!(poll(&mut event, &waker).is_pending());
    hear(&rings);
    drop(event);
    assert_fails(stream.synchronize(), "assertion");
}

#[test]
fn a_thousand_waits_at_once_all_end() {
    let (stream, (waker, rings)) = (stream(), bell());
    let mut events = Vec::new();
    while_held(&stream, || {
        events.extend((0..1000).map(|_| stream.record().unwrap()));
        assert!(events.iter_mut().all(|event| poll(event, &waker).is_pending()));
    });
    events.iter().for_each(|_| hear(&rings));
    assert!(events.iter_mut().all(|event| matches!(poll(event, &waker), Poll::Ready(Ok(())))));
}
