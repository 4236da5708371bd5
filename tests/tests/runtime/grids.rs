//! Kernels that synchronise their grid, or a part of their block.

use std::sync::LazyLock;

use gpukernel_rt::{Arg, Buffer, Error, FaultKind, LaunchConfig, Module, Result, Stream};

use crate::{compile, launch, with_module};

static GRIDS: LazyLock<Vec<u8>> = LazyLock::new(|| compile("grids.cu"));

fn rotate(
    module: &Module,
    stream: &Stream,
    blocks: u32,
    rounds: u32,
    failing: u32,
) -> Result<Vec<u32>> {
    let mut values = Buffer::from_slice(stream, &Vec::from_iter(0..blocks * 64))?;
    let args = [Arg::from(&mut values), Arg::from(rounds), Arg::from(failing)];
    launch(module, "rotate", stream, LaunchConfig::new(blocks, 64), &args);
    values.to_vec(stream)
}

fn rotates(module: &Module, stream: &Stream, blocks: u32, rounds: u32) {
    let want =
        (0..blocks * 64).map(|t| (t + 64 * rounds) % (blocks * 64) + (0..rounds).sum::<u32>());
    assert!(
        want.eq(rotate(module, stream, blocks, rounds, u32::MAX).unwrap()),
        "{blocks} {rounds}"
    );
}

#[test]
fn any_number_of_blocks_meet_any_number_of_times() {
    with_module(&GRIDS, |module, stream| {
        for (blocks, rounds) in [(700, 3), (3, 0), (1, 4), (5, 301), (900, 8)] {
            rotates(module, stream, blocks, rounds);
        }
    });
}

#[test]
fn threads_that_share_a_stream_keep_their_phases_apart() {
    with_module(&GRIDS, |module, stream| {
        let other = Module::from_bytes(&GRIDS).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| rotates(&other, stream, 7, 200));
            rotates(module, stream, 6, 150);
        });
    });
}

#[test]
fn a_fault_ends_a_grid_that_would_go_on_for_hours() {
    with_module(&GRIDS, |module, stream| {
        let Err(Error::Fault(fault)) = rotate(module, stream, 4, u32::MAX, 30) else {
            panic!("the assertion did not fail");
        };
        assert_eq!((fault.kind(), fault.block().x, fault.thread().x), (FaultKind::Assert, 1, 6));
        rotates(module, stream, 4, 5);
    });
}

#[test]
fn a_named_barrier_that_too_few_reach_is_a_deadlock() {
    with_module(&GRIDS, |module, stream| {
        launch(module, "stranded", stream, LaunchConfig::new(1, 128), &[]);
        let Err(Error::Fault(fault)) = stream.synchronize() else {
            panic!("the deadlock was not reported");
        };
        let line = include_str!("grids.cu").lines().position(|text| text.ends_with("// waits"));
        assert_eq!(
            (fault.kind(), fault.line()),
            (FaultKind::Deadlock, line.map(|it| it as u32 + 1))
        );
    });
}
