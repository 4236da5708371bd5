//! Launches that have the shape of the one before, which take a shorter way.

use gpukernel_rt::{Arg, Buffer, Error, NULL, SvmBuffer};

use crate::support::*;

#[test]
fn each_gets_its_own_arguments_of_any_kind() {
    let (stream, add) = (stream(), load(&add_artifact()));
    let plain = Buffer::from_slice(&stream, &[10u32, 20]).unwrap();
    let shared = SvmBuffer::from_slice(&stream, &[30u32]).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for amount in 0..200 {
        let (from, start) = match random.usize(..5) {
            0 => (Arg::from(&plain), 10),
            1 => (Arg::from(plain.slice(1..)), 20),
            2 => (Arg::from(&shared), 30),
            _ => (Arg::from(NULL), 0),
        };
        let mut to = Buffer::<u32>::zeroed(&stream, 1).unwrap();
        launch(&add, &stream, one_thread(), (1, amount), from, &mut to).unwrap();
        assert_eq!(to.to_vec(&stream).unwrap(), [start + amount]);
    }
}

#[test]
fn each_waits_for_the_last_on_another_stream() {
    const LEN: usize = 1 << 16;
    let (streams, add) = ([stream(), stream()], load(&add_artifact()));
    let [mut a, mut b] = [(); 2].map(|()| Buffer::<u32>::zeroed(&streams[0], LEN).unwrap());
    for _ in 0..100 {
        launch(&add, &streams[0], one_thread(), (LEN as i32, 1), &a, &mut b).unwrap();
        launch(&add, &streams[1], one_thread(), (LEN as i32, 1), &b, &mut a).unwrap();
    }
    assert!(a.to_vec(&streams[0]).unwrap() == [200; LEN]);
}

#[test]
fn one_passes_on_the_fault_that_spoiled_its_input() {
    let (stream, other) = (stream(), stream());
    let (add, fail) = (load(&add_artifact()), load(&failing_artifact(false)));
    let [mut from, mut to] = [(); 2].map(|()| Buffer::<u32>::zeroed(&stream, 1).unwrap());
    for _ in 0..10 {
        launch(&add, &stream, one_thread(), (1, 1), &from, &mut to).unwrap();
    }
    launch(&fail, &other, one_thread(), (0, 0), NULL, &mut from).unwrap();
    launch(&add, &stream, one_thread(), (1, 1), &from, &mut to).unwrap();
    assert!(matches!(to.to_vec(&stream), Err(Error::Fault(_))));
}
