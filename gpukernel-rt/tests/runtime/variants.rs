//! What a build is told, when a launch waits for the one that is told the most.

use gpukernel_rt::{Buffer, Device, Kernel, LaunchConfig, Lowering, NULL, Stream};

use crate::environment::passes;
use crate::support::*;

fn reporter() -> Kernel {
    load(&like_add(include_str!("programs/report.cl"), &[]))
}

/// The block's x, whether the buffers are distinct, and `n`, where the program was told of them.
fn told(kernel: &Kernel, stream: &Stream, threads: u32, n: i32) -> Vec<u32> {
    let mut out = Buffer::<u32>::zeroed(stream, 3).unwrap();
    launch(kernel, stream, LaunchConfig::new(1, threads), (n, 0), NULL, &mut out).unwrap();
    out.to_vec(stream).unwrap()
}

/// The grid's x, whether no pointer has an offset, and `n`, where the program was told of them.
fn told_of_launch(kernel: &Kernel, blocks: u32, start: usize) -> Vec<u32> {
    let device = Device::open_default().unwrap();
    let stream = device.with_lowering(Lowering::Portable).new_stream().unwrap();
    let config = LaunchConfig::new(blocks, 1);
    let mut out = Buffer::<u32>::zeroed(&stream, start + 3).unwrap();
    launch(kernel, &stream, config, (7, 0), NULL, out.slice_mut(start..)).unwrap();
    out.slice(start..).to_vec(&stream).unwrap()
}

#[test]
#[ignore = "run in a child process"]
fn is_told_at_once() {
    let (stream, kernel) = (stream(), reporter());
    let launches = [(3, 5), (3, -1), (3, 5), (4, 6)].map(|(x, n)| told(&kernel, &stream, x, n));
    assert_eq!(launches, [[3, 1, 5], [3, 1, u32::MAX], [3, 1, 5], [4, 1, 0]]);

    let mut both = Buffer::<u32>::zeroed(&stream, 4).unwrap();
    let (to, from) = both.split_at_mut(3);
    launch(&kernel, &stream, LaunchConfig::new(1, 3), (5, 0), from, to).unwrap();
    assert_eq!(both.to_vec(&stream).unwrap(), [3, 0, 0, 0]);

    let kernel = load(&like_add(include_str!("programs/report_launch.cl"), &[]));
    let launches = [(9, 0), (2, 1), (9, 0)].map(|(x, start)| told_of_launch(&kernel, x, start));
    assert_eq!(launches, [[9, 1, 7], [2, 0, 7], [9, 1, 7]]);
}

#[test]
fn a_build_is_told_only_what_holds_for_its_launch() {
    passes("variants::is_told_at_once", &[("GPUKERNEL_IMPOSE", &"specialized")]);
}

#[test]
fn the_first_build_serves_every_shape_and_value() {
    let (stream, kernel) = (stream(), reporter());
    for threads in 1..=100 {
        assert_eq!(told(&kernel, &stream, threads, threads as i32), [0; 3]);
    }
}

#[test]
fn only_a_scalar_parameter_can_be_specialised() {
    assert_fails(reporter().specialize(&["m"]), "no parameter `m`");
    assert_fails(reporter().specialize(&["to"]), "not a scalar");
}
