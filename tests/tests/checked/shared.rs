//! Races on shared memory, reads of what was never written there, and the calls behind a fault.

use std::collections::BTreeSet;
use std::process::Command;
use std::sync::LazyLock;

use gpukernel_rt::{
    Arg, Buffer, Device, Error, Fault, FaultKind, LaunchConfig, Lowering, Module, Result,
};

use crate::compile;

static BARRIERS: LazyLock<Vec<u8>> = LazyLock::new(|| compile("tests/checked", "barriers.cu"));
static SHARED: LazyLock<Vec<u8>> = LazyLock::new(|| compile("tests/checked", "shared.cu"));

/// Each barrier, and the array that races without it.
const REMOVED: &[(&str, &str)] = &[
    ("transpose", "`tile`"),
    ("gemm_second", " of `"),
    ("gemm_first", " of `"),
    ("reduction", "`sums`"),
    ("scan", "`sums`"),
    ("stencil", "`row`"),
    ("histogram_first", "`bins`"),
    ("histogram_second", "`bins`"),
];

/// Runs a block of 64 threads on the numbers from 0, and returns the start of what it writes.
fn run(lowering: Lowering, module: &Module, name: &str, i: Option<i32>) -> Result<Vec<i32>> {
    let stream = Device::open_default()?.with_lowering(lowering).new_stream()?;
    let input = Buffer::from_slice(&stream, &Vec::from_iter(0..64))?;
    let mut output = Buffer::<i32>::zeroed(&stream, 512)?;
    {
        let mut args = vec![Arg::from(&input), Arg::from(&mut output)];
        args.extend(i.map(Arg::from));
        let config = LaunchConfig::new(1, 64).shared_bytes(256);
        // SAFETY: the kernel is checked, so it performs no bad access.
        unsafe { module.kernel(name)?.launch(&stream, config, &args)? };
    }
    output.to_vec(&stream)
}

fn fault_of(name: &str, outcome: Result<Vec<i32>>) -> Box<Fault> {
    match outcome {
        Err(Error::Fault(fault)) => fault,
        other => panic!("{name} has no fault: {:?}", other.err()),
    }
}

/// The lines whose comment has `mark`.
fn marked(source: &str, mark: &str) -> BTreeSet<u32> {
    let has = |text: &str| {
        text.split_once("; //").is_some_and(|(_, marks)| marks.split(' ').any(|it| it == mark))
    };
    (1..).zip(source.lines()).filter(|(_, text)| has(text)).map(|(number, _)| number).collect()
}

/// The lines that a message names, in order.
fn named(message: &str) -> Vec<u32> {
    let number = |rest: &str| rest.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok();
    message.split(".cu:").skip(1).filter_map(number).collect()
}

fn removed_barriers_are_found(lowering: Lowering, barriers: &[(&str, &str)]) -> Result<()> {
    let module = Module::from_bytes(&BARRIERS)?;
    for (barrier, array) in barriers {
        let fault = fault_of(barrier, run(lowering, &module, &format!("without_{barrier}"), None));
        let message = fault.to_string();
        let first = message.lines().next().unwrap();
        assert_eq!(fault.kind(), FaultKind::Race, "{message}");
        assert!(first.contains(array), "{message}");
        let lines = BTreeSet::from_iter(named(first));
        assert_eq!(lines, marked(include_str!("barriers.cu"), barrier), "{message}");
    }
    Ok(())
}

#[test]
fn a_removed_barrier_is_found_under_cpu() -> Result<()> {
    removed_barriers_are_found(Lowering::Cpu, REMOVED)
}

#[test]
fn a_removed_barrier_is_found_under_portable() -> Result<()> {
    removed_barriers_are_found(Lowering::Portable, &REMOVED[..2])
}

#[test]
fn a_removed_barrier_is_found_where_threads_take_turns_and_shared_memory_is_a_buffer() {
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "shared::a_removed_barrier_is_found_under_portable"])
        .env("GPUKERNEL_IMPOSE", "gpu,threads=24,shared=8,no-atomics64")
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(said.contains("ok. 1 passed"), "{said}");
}

#[test]
fn with_their_barriers_those_kernels_are_right() -> Result<()> {
    let output = run(Lowering::Cpu, &Module::from_bytes(&BARRIERS)?, "with_all", None)?;
    let expected: [fn(i32) -> i32; 6] = [
        |t| t % 8 * 8 + t / 8,
        |t| if t == 0 { (0..64).sum() } else { 0 },
        |t| 2 * t,
        |t| (0..=t).sum(),
        |t| (t - 1..=t + 1).filter(|it| (0..64).contains(it)).sum(),
        |t| if t < 4 { 16 } else { 0 },
    ];
    for (part, expected) in output.chunks(64).zip(expected) {
        assert_eq!(part, Vec::from_iter((0..64).map(expected)));
    }
    Ok(())
}

/// `faults` has the kind and a part of the message for each `i` from 1. Returns the right output.
fn check(lowering: Lowering, name: &str, faults: &[(FaultKind, &str)]) -> Result<Vec<i32>> {
    let module = Module::from_bytes(&SHARED)?;
    for (i, &(kind, words)) in (1..).zip(faults) {
        let mark = format!("{name}_{i}");
        let fault = fault_of(&mark, run(lowering, &module, name, Some(i)));
        let message = fault.to_string();
        assert!(fault.kind() == kind && message.contains(words), "{mark}: {message}");
        let lines = BTreeSet::from_iter(named(&message));
        assert!(lines.is_subset(&marked(include_str!("shared.cu"), &mark)), "{mark}: {message}");
        // Only threads that write different values race on one line.
        if mark != "equal_1" {
            assert_eq!(lines, marked(include_str!("shared.cu"), &mark), "{mark}: {message}");
        }
    }
    run(lowering, &module, name, Some(0))
}

#[test]
fn equal_writes_neighbours_and_retry_loops_do_not_race() -> Result<()> {
    let faults = ["offset 0 of `flag`", "of `wide`", "of `best`"].map(|it| (FaultKind::Race, it));
    let output = check(Lowering::Cpu, "equal", &faults)?;
    assert_eq!([output[0], output[47], output[48]], [1 + 5 + 63 + 63, 1 + 63 + 63, 1]);
    Ok(())
}

#[test]
fn a_warps_meeting_orders_only_its_lanes() -> Result<()> {
    for lowering in crate::BOTH {
        let output = check(lowering, "warps", &[(FaultKind::Race, "of `cells`"); 3])?;
        assert_eq!(output[0], 2 * (0..64).sum::<i32>());
    }
    Ok(())
}

#[test]
fn a_flag_orders_those_who_wait_for_it() -> Result<()> {
    let output = check(Lowering::Cpu, "handshake", &[(FaultKind::Race, "of `message`")])?;
    assert_eq!(output[0], 7);
    Ok(())
}

#[test]
fn an_unwritten_value_is_a_fault_only_once_it_matters() -> Result<()> {
    let cell = (FaultKind::UnwrittenRead, "read of 4 bytes at byte offset 160 of `cells`");
    let faults = [cell, cell, cell, (FaultKind::UnwrittenRead, "of `count`")];
    let output = check(Lowering::Cpu, "unwritten", &faults)?;
    assert_eq!([output[1], output[39], output[64]], [2 + 3 + 4, 78 + 3, 78]);
    Ok(())
}

#[test]
fn a_fault_names_the_calls_that_lead_to_it() -> Result<()> {
    let outside = (FaultKind::OutOfBounds, "called from shared.cu:");
    let faults = [
        outside,
        outside,
        outside,
        (FaultKind::Assert, "called from shared.cu:"),
        (FaultKind::Race, "the other access was called from shared.cu:"),
    ];
    assert_eq!(check(Lowering::Cpu, "calls", &faults)?[0], 1 + 63);

    // The functions stand above their callers, so the innermost line is the lowest number.
    let module = Module::from_bytes(&SHARED)?;
    let fault = fault_of("calls", run(Lowering::Cpu, &module, "calls", Some(2)));
    let lines = Vec::from_iter(marked(include_str!("shared.cu"), "calls_2"));
    assert_eq!((named(&fault.to_string()), fault.line()), (lines.clone(), Some(lines[0])));
    Ok(())
}
