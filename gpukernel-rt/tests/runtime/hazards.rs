//! What waits for what. A stream is held up by a user event, so no test depends on timing.

use std::thread;
use std::time::{Duration, Instant};

use gpukernel_rt::opencl3::event::{CL_COMPLETE, Event, create_user_event, set_user_event_status};
use gpukernel_rt::{Buffer, NULL, Stream, SvmBuffer, ViewMut};

use crate::environment::passes;
use crate::support::*;

/// Runs `work` while nothing that it enqueues on `stream` can start. Work that waits for the
/// stream fails the test.
pub fn while_held(stream: &Stream, work: impl FnOnce() + Send) {
    let gate = create_user_event(stream.device().cl_context().unwrap().get()).unwrap();
    let gate = Event::new(gate);
    // SAFETY: the event is of the queue's context.
    unsafe { stream.cl_queue().unwrap().enqueue_barrier_with_wait_list(&[gate.get()]) }.unwrap();
    thread::scope(|scope| {
        let (worker, began) = (scope.spawn(work), Instant::now());
        while !worker.is_finished() && began.elapsed() < Duration::from_secs(20) {
            thread::sleep(Duration::from_millis(1));
        }
        let has_ended = worker.is_finished();
        set_user_event_status(gate.get(), CL_COMPLETE).unwrap();
        assert!(has_ended, "it waited for the stream that was held");
    });
}

/// `whole` has 64 elements, which `first` may still be setting to 1.
fn work_on_halves(first: &Stream, second: &Stream, mut whole: ViewMut<'_, u32>) {
    let add = load(&add_artifact());
    let increase = |stream, mut view: ViewMut<'_, u32>, amount| {
        let io = view.aliased();
        launch(&add, stream, one_thread(), (io.len() as i32, amount), io, io).unwrap();
    };
    // A driver may wait for its queues when it first builds or loads a kernel.
    let mut spare = Buffer::<u32>::zeroed(second, 2).unwrap();
    (0..2).for_each(|start| increase(second, spare.slice_mut(start..), 0));
    second.synchronize().unwrap();
    // The stream's first use of a part comes before the hold, as a long kernel would.
    increase(first, whole.slice_mut(..32), 0);
    while_held(first, || {
        // More ranges than are told apart.
        (0..32).for_each(|at| increase(first, whole.slice_mut(at..=at), 10));
        increase(second, whole.slice_mut(32..), 20);
        assert_eq!(whole.slice(32..).to_vec(second).unwrap(), [21; 32]);
        increase(second, whole.slice_mut(31..33), 100);
        assert!(!second.record().unwrap().is_complete().unwrap());
    });
    let expected = [&[11; 31][..], &[111, 121], &[21; 31]].concat();
    assert_eq!(whole.to_vec(second).unwrap(), expected);
}

#[test]
#[ignore = "run in a child process, since other tests wait for every stream"]
fn halves() {
    let (first, second) = (stream(), stream());
    let mut uploaded = Buffer::from_slice(&first, &[1u32; 64]).unwrap();
    work_on_halves(&first, &second, uploaded.slice_mut(..));

    let mut computed = Buffer::<u32>::zeroed(&first, 64).unwrap();
    launch(&load(&add_artifact()), &first, one_thread(), (64, 1), NULL, &mut computed).unwrap();
    work_on_halves(&first, &second, computed.slice_mut(..));

    let mut shared = SvmBuffer::from_slice(&first, &[1u32; 64]).unwrap();
    work_on_halves(&first, &second, shared.slice_mut(..));
}

#[test]
fn two_streams_work_on_the_halves_of_one_buffer() {
    passes("hazards::halves", &[]);
}

#[test]
#[ignore = "run in a child process, since other tests wait for every stream"]
fn uploads() {
    let (stream, add) = (stream(), load(&add_artifact()));
    let mut parameters = Buffer::<u32>::zeroed(&stream, 4).unwrap();
    let mut rows = Buffer::<u32>::zeroed(&stream, 4 * 50).unwrap();
    for start in [0, 4] {
        launch(&add, &stream, one_thread(), (4, 0), &parameters, rows.slice_mut(start..)).unwrap();
    }
    stream.synchronize().unwrap();
    while_held(&stream, || {
        for row in 0..50 {
            let (values, to) = ([row; 4], rows.slice_mut(4 * row as usize..));
            parameters.copy_from_slice(&stream, &values).unwrap();
            launch(&add, &stream, one_thread(), (4, 1), &parameters, to).unwrap();
        }
        Buffer::from_slice(&stream, &[1u8; 16]).unwrap();
    });
    assert_eq!(rows.to_vec(&stream).unwrap(), Vec::from_iter((4..204).map(|at| at / 4)));
}

#[test]
fn a_small_upload_does_not_wait_for_a_kernel() {
    passes("hazards::uploads", &[]);
}

#[test]
fn random_ranges_on_three_streams_give_the_sequential_result() {
    const LEN: usize = 500;
    let (streams, add) = ([stream(), stream(), stream()], load(&add_artifact()));
    let mut buffers = [(); 2].map(|()| Buffer::<u32>::zeroed(&streams[0], LEN).unwrap());
    let mut models = [[0u32; LEN]; 2];
    let mut random = fastrand::Rng::with_seed(7);
    for step in 0..3000 {
        if random.bool() {
            buffers.swap(0, 1);
            models.swap(0, 1);
        }
        let (on, len) = (&streams[random.usize(..3)], random.usize(1..40));
        let [source, target] = [(); 2].map(|()| random.usize(..LEN - len)).map(|at| at..at + len);
        let ([from, to], [model_from, model_to]) = (&mut buffers, &mut models);
        let (from, mut to) = (from.slice(source.clone()), to.slice_mut(target.clone()));
        let (model_from, model_to) = (&model_from[source], &mut model_to[target]);
        model_to.copy_from_slice(model_from);
        match random.u8(..4) {
            0 => to.copy_from(on, from).unwrap(),
            1 => {
                model_to.fill(step);
                to.copy_from_slice(on, model_to).unwrap();
            }
            _ => {
                model_to.iter_mut().for_each(|value| *value += step);
                launch(&add, on, one_thread(), (len as i32, step), from, to).unwrap();
            }
        }
    }
    assert_eq!(buffers.map(|buffer| buffer.to_vec(&streams[0]).unwrap()), models);
}
