//! Tuning. A slow candidate takes millions of dependent steps, and a fast one takes none.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs, thread};

use gpukernel_rt::{Buffer, ErrorKind, Kernel, LaunchConfig, NULL, Result, Stream, SvmBuffer};

use crate::environment::passes;
use crate::support::*;

/// It is fast only for one `n`.
fn fast_at(n: i32) -> Kernel {
    let spin = include_str!("programs/spin.cl");
    load(&like_add(&format!("#define WORK(n) (n == {n} ? 0 : 1 << 24)\n{spin}"), &[]))
}

static FAST_AT: LazyLock<[Kernel; 2]> = LazyLock::new(|| [0, 1].map(fast_at));

fn count(kernel: &Kernel, stream: &Stream, n: i32, total: &mut Buffer<u32>) -> Result<()> {
    launch(kernel, stream, one_thread(), (n, 1), NULL, total)
}

fn counter(stream: &Stream) -> Buffer<u32> {
    Buffer::from_slice(stream, &[100, 0]).unwrap()
}

/// The winner, and how often the closure was called. The data must be as after one run.
fn tune(kernel: &Kernel, key: u32, candidates: &[i32]) -> (i32, usize) {
    let (stream, mut calls) = (stream(), 0);
    let mut total = counter(&stream);
    let winner = stream.tune(key, candidates, |&n| {
        calls += 1;
        count(kernel, &stream, n, &mut total)
    });
    assert_eq!(total.to_vec(&stream).unwrap()[0], 101);
    (*winner.unwrap(), calls)
}

#[test]
#[ignore = "run in a child process"]
fn tunes_once() {
    let [fast, is_known] = ["FAST", "KNOWN"].map(|it| env::var(it).unwrap().parse().unwrap());
    let (winner, calls) = tune(&fast_at(fast), 0, &[0, 1]);
    assert_eq!((winner, calls == 1), (fast, is_known == 1));
}

#[test]
fn a_later_run_remembers_unless_the_code_or_the_cache_has_changed() {
    let cache = tempfile::tempdir().unwrap();
    let run = |fast: &str, is_known: &str| {
        passes(
            "tuning::tunes_once",
            &[("GPUKERNEL_CACHE", &cache), ("FAST", &fast), ("KNOWN", &is_known)],
        );
    };
    run("1", "0");
    run("1", "1");
    run("0", "0");
    run("0", "1");
    let shelf = cache.path().join("tuning");
    fs::read_dir(&shelf).unwrap().for_each(|it| fs::write(it.unwrap().path(), "junk").unwrap());
    run("0", "0");
    // No entry can be made under a file, even by root.
    fs::remove_dir_all(&shelf).unwrap();
    fs::write(&shelf, "").unwrap();
    run("0", "0");
}

/// No earlier run of these tests has used it.
fn new_key() -> u32 {
    fastrand::u32(..)
}

#[test]
fn an_answer_is_for_one_size_one_list_and_one_kernel() {
    let ([zero, one], key) = (&*FAST_AT, new_key());
    let is_tuned = |(winner, calls): (i32, usize)| (winner, calls > 2);
    assert_eq!(is_tuned(tune(one, key, &[0, 1])), (1, true));
    assert_eq!(tune(one, key, &[0, 1]), (1, 1));
    assert_eq!(is_tuned(tune(one, new_key(), &[0, 1])), (1, true));
    assert_eq!(is_tuned(tune(one, key, &[1, 2])), (1, true));
    assert_eq!(is_tuned(tune(zero, key, &[0, 1])), (0, true));
    assert_eq!(tune(one, key, &[0, 1]), (1, 2));
    assert_eq!(tune(one, key, &[0, 1]), (1, 1));
    assert_eq!(tune(one, key, &[7]), (7, 1));
}

#[test]
fn instances_of_a_generic_function_have_answers_of_their_own() {
    fn winner<T>(key: u32) -> i32 {
        let stream = stream();
        let mut total = counter(&stream);
        let shift = size_of::<T>() as i32;
        let run = |&n: &i32| count(&FAST_AT[0], &stream, n - shift, &mut total);
        *stream.tune(key, &[1, 2], run).unwrap()
    }
    let key = new_key();
    assert_eq!([winner::<u8>(key), winner::<u16>(key), winner::<u8>(key)], [1, 2, 1]);
}

#[test]
fn threads_with_one_question_tune_once() {
    let (key, tuned) = (new_key(), AtomicUsize::new(0));
    let ask = || {
        let (winner, calls) = tune(&FAST_AT[1], key, &[0, 1]);
        assert_eq!(winner, 1);
        tuned.fetch_add((calls > 1).into(), Ordering::Relaxed);
    };
    thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(ask))));
    assert_eq!(tuned.into_inner(), 1);
}

#[test]
fn every_trial_sees_the_same_input_whatever_wrote_it() {
    let (stream, other, add) = (stream(), stream(), load(&add_artifact()));
    let mut plain = Buffer::from_slice(&stream, &[1u32, 2, 3, 4]).unwrap();
    let mut shared = SvmBuffer::from_slice(&stream, &[10u32, 20]).unwrap();
    let mut kept = None;
    let run = |_: &u8| {
        let kept = kept.get_or_insert_with(|| Buffer::from_slice(&stream, &[5u32]).unwrap());
        assert_eq!(plain.to_vec(&stream)?, [1, 2, 3, 4]);
        assert_eq!((shared.to_vec(&stream)?, kept.to_vec(&stream)?), (vec![10, 20], vec![5]));
        let (front, mut back) = plain.split_at_mut(2);
        back.copy_from(&other, &front)?;
        plain.slice_mut(..1).fill_zero(&stream)?;
        plain.slice_mut(1..2).copy_from_slice(&other, &[9])?;
        for io in [plain.aliased(), shared.aliased(), kept.aliased()] {
            launch(&add, &stream, one_thread(), (io.len() as i32, 1), io, io)?;
        }
        SvmBuffer::<u32>::zeroed(&stream, 1 << 16)?.fill_zero(&stream)
    };
    stream.tune(new_key(), &[0, 1], run).unwrap();
    assert_eq!(plain.to_vec(&stream).unwrap(), [1, 10, 2, 3]);
    assert_eq!(shared.to_vec(&stream).unwrap(), [11, 21]);
    assert_eq!(kept.unwrap().to_vec(&stream).unwrap(), [6]);
}

#[test]
fn a_candidate_may_tune() {
    let (stream, key) = (stream(), new_key());
    let mut total = counter(&stream);
    let outer = stream.tune(key, &[1, 0], |&first| {
        count(&FAST_AT[0], &stream, first, &mut total)?;
        let inner = stream.tune(key, &[0, 1], |&n| count(&FAST_AT[1], &stream, n, &mut total));
        inner.map(|&winner| assert_eq!(winner, 1))
    });
    assert_eq!((*outer.unwrap(), total.to_vec(&stream).unwrap()[0]), (0, 102));
}

#[test]
fn candidates_that_cannot_launch_are_skipped() {
    let stream = stream();
    let mut total = counter(&stream);
    let mut tune = |shapes: &[LaunchConfig]| {
        let winner = stream.tune(new_key(), shapes, |&shape| {
            count(&FAST_AT[0], &stream, 0, &mut total)?;
            launch(&FAST_AT[0], &stream, shape, (0, 10), NULL, &mut total)
        });
        winner.copied()
    };
    let [wide, greedy] = [LaunchConfig::new(1, 2048), one_thread().shared_bytes(u32::MAX)];
    assert_eq!(tune(&[wide, one_thread(), greedy]).unwrap(), one_thread());
    let error = tune(&[wide, greedy]).unwrap_err().to_string();
    assert!(error.contains("candidate 0: cannot launch") && error.contains("1024"), "{error}");
    assert!(error.contains("candidate 1: cannot launch") && error.contains("shared"), "{error}");
    assert_fails(tune(&[]), "no candidates");
    assert_eq!(total.to_vec(&stream).unwrap()[0], 111);
}

#[test]
fn a_fault_or_a_panic_in_a_trial_leaves_the_data_as_it_was() {
    let (stream, failing) = (stream(), load(&failing_artifact(false)));
    let mut total = counter(&stream);
    let outcome = stream.tune(new_key(), &[-1, 0], |&n| count(&failing, &stream, n, &mut total));
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Fault);
    let panics = |&n: &i32| count(&FAST_AT[0], &stream, n, &mut total).map(|()| panic!("a bug"));
    catch_unwind(AssertUnwindSafe(|| stream.tune(new_key(), &[0, 1], panics))).unwrap_err();
    // Another thread would get the fault, if the bytes were still marked.
    let read = thread::scope(|scope| scope.spawn(|| total.to_vec(&stream)).join().unwrap());
    assert_eq!(read.unwrap(), [100, 0]);
    count(&FAST_AT[0], &stream, 0, &mut total).unwrap();
    assert_eq!(total.to_vec(&stream).unwrap()[0], 101);
}
