//! The limits of calls, and the constructs for which nvcc can record no result.

use std::sync::LazyLock;

use gpukernel_abi::Artifact;
use gpukernel_rt::{Arg, Buffer, Error, LaunchConfig, Module, Stream};

use super::{compile, launch, with_module};

static CALLS: LazyLock<Vec<u8>> = LazyLock::new(|| compile("calls.cu"));
static BEYOND_NVCC: LazyLock<Vec<u8>> = LazyLock::new(|| compile("beyond_nvcc.cu"));

fn call(module: &Module, name: &str, stream: &Stream, argument: i32) -> Result<i32, Error> {
    let mut out = Buffer::<i32>::zeroed(stream, 1).unwrap();
    let args = [Arg::from(&mut out), Arg::from(argument)];
    launch(module, name, stream, LaunchConfig::new(1, 1), &args);
    Ok(out.to_vec(stream)?[0])
}

#[track_caller]
fn assert_fault(outcome: Result<i32, Error>, line: u32, words: &str) {
    let Err(Error::Fault(fault)) = outcome else {
        panic!("no fault: {outcome:?}");
    };
    assert_eq!((fault.file(), fault.line()), (Some("calls.cu"), Some(line)));
    assert!(fault.to_string().contains(words), "{fault}");
}

#[test]
fn recursion_reaches_64_calls_and_faults_beyond() {
    with_module(&CALLS, |module, stream| {
        let recurse = |depth| call(module, "recurse", stream, depth);
        assert_fault(recurse(65), 2, "deeper than 64 calls");
        assert_eq!(recurse(64).unwrap(), (1..64).fold(1, |x, _| x * 3 % 1000));
    });
}

#[test]
fn a_call_through_a_null_or_mistyped_pointer_faults() {
    with_module(&CALLS, |module, stream| {
        let indirect = |which| call(module, "indirect", stream, which);
        assert_fault(indirect(1), 12, "no function of that type");
        assert_fault(indirect(2), 12, "no function of that type");
        assert_eq!(indirect(0).unwrap(), 42);
    });
}

#[test]
fn only_a_kernel_whose_sync_points_multiply_is_too_large() {
    let artifact = Artifact::from_bytes(&CALLS).unwrap();
    let names: Vec<_> = artifact.refused.iter().map(|it| &it.signature.name).collect();
    assert_eq!(names, ["huge_with_barriers"]);
    let reason = &artifact.refused[0].reason;
    assert!(reason.message.contains("calls are inlined"), "{reason}");
    for name in ["huge", "huge_behind_pointer", "huge_when_unrolled"] {
        assert!(artifact.kernels.iter().any(|kernel| kernel.signature.name == name), "{name}");
    }
}

#[test]
fn a_fault_in_a_called_function_ends_the_thread() {
    with_module(&CALLS, |module, stream| {
        assert_fault(call(module, "guarded", stream, 1), 45, "x != 3");
        assert_eq!(call(module, "guarded", stream, 2).unwrap(), 2 * 7);
    });
}

#[test]
fn a_poisson_number_that_would_not_be_curands_is_a_fault() {
    with_module(&compile("random.cu"), |module, stream| {
        for lambda in [64, 4000] {
            let Err(Error::Fault(fault)) = call(module, "poisson", stream, lambda) else {
                panic!("no fault at {lambda}");
            };
            assert_eq!(fault.line(), Some(6));
            assert!(fault.to_string().contains("curand_poisson"), "{fault}");
        }
        for lambda in [63, 4001] {
            let drawn = call(module, "poisson", stream, lambda).unwrap();
            assert!((drawn - lambda).pow(2) < 25 * lambda, "{drawn} for {lambda}");
        }
    });
}

fn wide_results(x: u128, y: u128) -> Vec<u128> {
    let (a, b) = (x.cast_signed(), y.cast_signed());
    let unsigned =
        [u128::overflowing_add, u128::overflowing_sub, u128::overflowing_mul].map(|op| op(x, y));
    let signed =
        [i128::overflowing_add, i128::overflowing_sub, i128::overflowing_mul].map(|op| op(a, b));
    let all =
        [unsigned, signed.map(|(value, overflow)| (value.cast_unsigned(), overflow))].concat();
    let flags = all.iter().rfold(0, |flags, it| flags << 1 | u128::from(it.1));
    let counts = x.count_ones() | x.leading_zeros() << 8 | x.trailing_zeros() << 16;
    let values = all.iter().map(|it| it.0);
    [flags].into_iter().chain(values).chain([counts.into()]).collect()
}

#[test]
fn int128_counts_bits_and_overflows_as_rust_does() {
    let powers = [0, 1, 63, 64, 65, 126, 127].map(|bit| 1u128 << bit);
    let values = powers.map(|x| [x, x - 1, x.wrapping_neg(), !x / 7]).concat();
    let row = |&x| values.iter().flat_map(move |&y| wide_results(x, y));
    let expected: Vec<_> = values.iter().flat_map(row).collect();
    with_module(&BEYOND_NVCC, |module, stream| {
        let input = Buffer::from_slice(stream, &values).unwrap();
        let mut out = Buffer::<u128>::zeroed(stream, expected.len()).unwrap();
        let count = values.len() as u32;
        let args = [Arg::from(&input), Arg::from(&mut out)];
        launch(module, "wide", stream, LaunchConfig::new(count, count), &args);
        assert_eq!(out.to_vec(stream).unwrap(), expected);
    });
}

#[test]
fn memmove_overlaps_in_both_directions() {
    with_module(&BEYOND_NVCC, |module, stream| {
        for (to, from) in [(0, 3), (5, 1), (8, 4), (2, 2)] {
            let mut expected: Vec<u8> = (0..128).collect();
            let mut bytes = Buffer::from_slice(stream, &expected).unwrap();
            let args = [Arg::from(&mut bytes), Arg::from(to as i32), Arg::from(from as i32)];
            launch(module, "slide", stream, LaunchConfig::new(1, 1), &args);
            expected.copy_within(from..from + 100 + to, to);
            expected.copy_within(4 * from..4 * from + 24, 4 * to);
            assert_eq!(bytes.to_vec(stream).unwrap(), expected);
        }
    });
}

#[test]
fn initialisers_point_to_other_variables_and_to_their_own() {
    with_module(&BEYOND_NVCC, |module, stream| {
        let nodes = [(11, b'n'), (22, b'h'), (11, b'n'), (33, b'e'), (22, b'h')];
        for (steps, (value, letter)) in (0..).zip(nodes) {
            let kept = if steps % 2 == 0 { 8 } else { 44 };
            let expected =
                value + 100 * i32::from(letter) + 100_000 * (5 + steps % 4) + 1_000_000 * kept;
            assert_eq!(call(module, "follow", stream, steps).unwrap(), expected);
        }
    });
}
