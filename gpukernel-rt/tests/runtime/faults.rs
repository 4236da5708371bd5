//! Who is told of a fault.

use std::sync::Barrier;
use std::thread;

use gpukernel_rt::{
    Arg, Buffer, Device, Error, Kernel, NULL, PinnedBuffer, Result, Stream, SvmBuffer,
};

use crate::environment::{child, passes};
use crate::support::*;

/// As `n`, makes the failing kernel end well.
const GOOD: i32 = -1;

fn failing() -> Kernel {
    load(&failing_artifact(false))
}

/// A kernel that may print shares status buffers by other rules. Those of format 1 count as such.
fn for_both_kinds(test: impl Fn(&Kernel)) {
    [false, true].into_iter().for_each(|prints| test(&load(&failing_artifact(prints))));
}

/// Writes 7 to the first element of `to`, and fails at the site `n`.
fn run<'a>(kernel: &Kernel, stream: &Stream, n: i32, to: impl Into<Arg<'a>>) {
    launch(kernel, stream, one_thread(), (n, 7), NULL, to).unwrap();
}

fn word(stream: &Stream) -> Buffer<u32> {
    Buffer::zeroed(stream, 1).unwrap()
}

fn default_stream() -> Stream {
    Device::open_default().unwrap().default_stream()
}

/// The site of the fault, or `GOOD`.
#[track_caller]
fn site<T>(result: Result<T>) -> i32 {
    match result {
        Ok(_) => GOOD,
        Err(Error::Fault(fault)) => fault.line().unwrap() as i32 - 10,
        Err(error) => panic!("{error}"),
    }
}

/// Runs `work` on a thread of its own, while this one lives on.
fn elsewhere<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    thread::scope(|scope| scope.spawn(work).join().unwrap())
}

#[test]
fn a_fault_is_reported_once_and_the_stream_goes_on() {
    let (stream, kernel) = (stream(), failing());
    let mut out = Buffer::<u32>::zeroed(&stream, 1).unwrap();
    let cases = [
        "a.cu:10: kernel `add` failed in block (4, 5, 6), thread (7, 8, 9): assertion `i < n` failed",
        "write of 4 bytes out of bounds, at byte offset -4 of argument `to`, which has 40 bytes",
        "they wait at __syncthreads (a.cu:12) and __syncwarp (a.cu:13)",
    ];
    for (site, expected) in (0..).zip(cases).chain([(99, "overwritten")]) {
        launch(&kernel, &stream, one_thread(), (site, 1), NULL, &mut out).unwrap();
        assert_fails(out.to_vec(&stream), expected);
        launch(&kernel, &stream, one_thread(), (-1, 2), NULL, &mut out).unwrap();
        assert_eq!(out.to_vec(&stream).unwrap(), [2]);
    }
}

#[test]
fn a_fault_reaches_the_streams_that_use_its_results_and_outlives_its_module() {
    let (writer, copier, reader, unrelated) = (stream(), stream(), stream(), stream());
    let input = Buffer::<u32>::zeroed(&writer, 1).unwrap();
    let mut out = Buffer::<u32>::zeroed(&writer, 1).unwrap();
    let mut copy = Buffer::<u32>::zeroed(&copier, 1).unwrap();
    launch(&failing(), &writer, one_thread(), (0, 1), &input, &mut out).unwrap();
    copy.copy_from(&copier, &out).unwrap();

    assert_eq!(input.to_vec(&unrelated).unwrap(), [0]);
    let Err(Error::Fault(fault)) = copy.to_vec(&reader) else {
        panic!("the copy of a failed kernel's result was read");
    };
    assert_eq!((fault.kernel(), fault.file(), fault.line()), ("add", Some("a.cu"), Some(10)));
    assert_fails(writer.synchronize(), "assertion");
    writer.synchronize().unwrap();
}

/// All launch before any looks, and each looks in turn first.
#[test]
fn threads_on_one_stream_each_get_their_own_fault() {
    for_both_kinds(|kernel| {
        let shared = stream();
        let openers: [&(dyn Fn() -> Stream + Sync); 2] = [&default_stream, &|| shared.clone()];
        for open in openers {
            let step = Barrier::new(3);
            let work = |(turn, n): (usize, i32)| {
                let (stream, mut seen) = (open(), Vec::new());
                let mut out = word(&stream);
                for round in 0..6 {
                    run(kernel, &stream, n, &mut out);
                    for now in 0..3 {
                        step.wait();
                        if now == (turn + round) % 3 {
                            let read = || out.to_vec(&stream).map(drop);
                            seen.push(site(if round < 3 { read() } else { stream.synchronize() }));
                        }
                    }
                    step.wait();
                }
                seen
            };
            let seen = thread::scope(|scope| {
                let threads = [(0, 0), (1, GOOD), (2, 1)].map(|it| scope.spawn(move || work(it)));
                threads.map(|thread| thread.join().unwrap())
            });
            assert_eq!(seen, [[0; 6], [GOOD; 6], [1; 6]]);
        }
    });
}

#[test]
fn many_threads_race_and_none_gets_anothers_fault() {
    for_both_kinds(|kernel| {
        let input = word(&default_stream());
        let work = |id: i32| {
            let stream = default_stream();
            let mut out = word(&stream);
            for round in 0..50 {
                let n = (id + round) % 3 - 1;
                launch(kernel, &stream, one_thread(), (n, 7), &input, &mut out).unwrap();
                assert_eq!(site(out.to_vec(&stream)), n);
            }
        };
        thread::scope(|scope| (0..12).for_each(|id| drop(scope.spawn(move || work(id)))));
    });
}

#[test]
fn a_reader_gets_the_fault_of_each_buffer_and_the_launcher_the_first() {
    for_both_kinds(|kernel| {
        let stream = stream();
        let sites = [GOOD, 1, GOOD, 0];
        let mut buffers = sites.map(|_| word(&stream));
        for (n, buffer) in sites.into_iter().zip(&mut buffers) {
            run(kernel, &stream, n, buffer);
        }
        let read = || buffers.each_ref().map(|buffer| site(buffer.to_vec(&stream)));
        assert_eq!(elsewhere(|| [read(), read()]), [sites, [GOOD; 4]]);
        assert_eq!([site(stream.synchronize()), site(stream.synchronize())], [1, GOOD]);
        assert_eq!(read(), [GOOD; 4]);
        assert_eq!(elsewhere(read), sites);
    });
}

#[test]
fn no_number_of_launches_hides_a_fault() {
    for_both_kinds(|kernel| {
        let stream = stream();
        let mut rows = Buffer::<u32>::zeroed(&stream, 300).unwrap();
        for row in 0..300 {
            run(kernel, &stream, if row == 200 { 1 } else { GOOD }, rows.slice_mut(row..=row));
        }
        assert_eq!(elsewhere(|| site(rows.slice(..3).to_vec(&stream))), GOOD);
        assert_eq!(elsewhere(|| site(rows.slice(200..=200).to_vec(&stream))), 1);
        assert_eq!(site(stream.synchronize()), 1);
    });
}

#[test]
fn a_fault_follows_the_data() {
    let (stream, other, kernel, add) = (stream(), stream(), failing(), load(&add_artifact()));
    let [mut out, mut before, mut copy, mut sum, mut repinned] = [(); 5].map(|()| word(&stream));
    let mut shared = SvmBuffer::<u32>::zeroed(&stream, 1).unwrap();
    let mut pinned = PinnedBuffer::<u32>::zeroed(&stream, 1).unwrap();
    run(&kernel, &stream, GOOD, &mut out);
    before.copy_from(&stream, &out).unwrap();
    run(&kernel, &stream, 1, &mut out);

    let mut uses: [&mut (dyn FnMut() -> Result<()> + Send); 4] = [
        &mut || copy.copy_from(&other, &out),
        &mut || launch(&add, &other, one_thread(), (1, 1), &out, &mut sum),
        &mut || shared.copy_from(&other, &out),
        &mut || {
            out.copy_to_pinned(&other, &mut pinned)?;
            repinned.copy_from_pinned(&other, &pinned)
        },
    ];
    for work in &mut uses {
        assert_eq!(elsewhere(|| site(work().and_then(|()| other.synchronize()))), 1);
    }
    for view in [copy.slice(..), sum.slice(..), shared.slice(..), repinned.slice(..)] {
        assert_eq!(elsewhere(|| site(view.to_vec(&other))), 1);
    }
    assert_eq!(elsewhere(|| (pinned[0], site(other.synchronize()))), (7, 1));
    assert_eq!(elsewhere(|| site(before.to_vec(&other))), GOOD);
    assert_eq!(site(stream.synchronize()), 1);
}

#[test]
#[ignore = "run in a child process"]
fn crosses_devices() {
    let devices = Device::all().unwrap();
    let [here, there] = [0, 1].map(|index| devices[index].default_stream());
    let (mut near, mut far) = (word(&here), word(&there));
    run(&failing(), &here, 1, &mut near);
    assert_eq!(elsewhere(|| site(far.copy_from(&there, &near))), 1);
    assert_eq!(elsewhere(|| site(far.to_vec(&there))), 1);
    assert_eq!([site(there.synchronize()), site(here.synchronize())], [GOOD, 1]);
}

#[test]
fn a_fault_follows_a_copy_to_another_device() {
    passes("faults::crosses_devices", &[("POCL_DEVICES", &"pthread pthread")]);
}

#[test]
fn bytes_that_were_not_its_to_write_or_are_written_again_are_clean() {
    let (stream, kernel) = (stream(), failing());
    let (mut out, good) = (Buffer::<u32>::zeroed(&stream, 6).unwrap(), word(&stream));
    let mut shared = [(); 2].map(|()| SvmBuffer::<u32>::zeroed(&stream, 1).unwrap());
    run(&kernel, &stream, 1, out.slice_mut(1..));
    run(&kernel, &stream, 0, &mut shared[0]);
    out.slice_mut(1..2).copy_from_slice(&stream, &[1]).unwrap();
    out.slice_mut(2..3).copy_from(&stream, &good).unwrap();
    out.slice_mut(3..5).fill_zero(&stream).unwrap();
    run(&kernel, &stream, GOOD, out.slice_mut(4..5));
    assert_eq!(elsewhere(|| out.slice(..5).to_vec(&stream)).unwrap(), [0, 1, 0, 0, 7]);
    assert_eq!(elsewhere(|| site(out.to_vec(&stream))), 1);
    assert_eq!(elsewhere(|| [1, 0].map(|at| site(shared[at].to_vec(&stream)))), [GOOD, 0]);

    assert_eq!(site(stream.synchronize()), 1);
    run(&kernel, &stream, GOOD, &mut out);
    assert_eq!(elsewhere(|| site(out.to_vec(&stream))), GOOD);
}

#[test]
fn an_event_carries_the_faults_before_it_and_a_device_only_the_callers() {
    let (stream, other, kernel) = (stream(), stream(), failing());
    let before = stream.record().unwrap();
    run(&kernel, &stream, 1, &mut word(&stream));
    let after = stream.record().unwrap();
    assert_eq!(elsewhere(|| [&before, &after].map(|event| site(event.synchronize()))), [GOOD, 1]);
    assert_eq!(elsewhere(|| site(other.wait(&after).and_then(|()| other.synchronize()))), 1);
    assert_eq!(elsewhere(|| site(stream.record().unwrap().synchronize())), GOOD);
    // Having launched, that thread is not waiting for the threads of other tests.
    let synchronize = || {
        run(&kernel, &other, GOOD, &mut word(&other));
        site(stream.device().synchronize())
    };
    assert_eq!(elsewhere(synchronize), GOOD);
    assert_eq!([synchronize(), synchronize()], [1, GOOD]);
}

#[test]
fn the_fault_of_a_worker_goes_to_the_thread_that_joined_it() {
    for_both_kinds(|kernel| {
        for stream in [stream(), default_stream()] {
            let mut own = word(&stream);
            for _ in 0..50 {
                run(kernel, &stream, GOOD, &mut own);
                // Unlike `join`, the end of a scope does not wait for the thread's destructors.
                thread::scope(|scope| {
                    drop(scope.spawn(|| run(kernel, &stream, 1, &mut word(&stream))))
                });
                assert_eq!(site(own.to_vec(&stream)), GOOD);
                assert_eq!([site(stream.synchronize()), site(stream.synchronize())], [1, GOOD]);
            }
        }
    });
}

#[test]
#[ignore = "run in a child process, where no other test holds the default stream"]
fn drops_streams() {
    let kernel = failing();
    let fail = |stream: Stream| run(&kernel, &stream, 1, &mut word(&stream));
    let stranger = |stream: Stream| {
        run(&kernel, &stream, GOOD, &mut word(&stream));
        [site(stream.synchronize()), site(stream.device().synchronize())]
    };
    for open in [stream, default_stream] {
        elsewhere(|| fail(open()));
        assert_eq!(elsewhere(|| site(open().synchronize())), GOOD);
        fail(open());
        assert_eq!(elsewhere(|| stranger(open())), [GOOD; 2]);
        assert_eq!([site(open().synchronize()), site(open().synchronize())], [1, GOOD]);
    }
    // The default stream outlives a thread that opened the device for itself.
    let kept = default_stream();
    elsewhere(|| fail(default_stream()));
    assert_eq!(elsewhere(|| stranger(kept.clone())), [GOOD; 2]);
    assert_eq!(elsewhere(|| site(kept.synchronize())), 1);
}

#[test]
fn a_dropped_streams_fault_is_printed_and_goes_to_no_stranger() {
    let (passed, text) = child("faults::drops_streams", &[]);
    assert!(passed, "{text}");
    assert_eq!(text.matches("a stream was dropped after an error: a.cu:11").count(), 4, "{text}");
}
