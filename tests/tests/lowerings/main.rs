//! What the lowerings promise beyond right results: which form a kernel gets, that a deadlock is an
//! error, and that large kernels fit. `conformance/` has the cases with nvcc's results.

#[path = "../common/mod.rs"]
mod common;

mod calls;
mod maths;

use std::process::Command;
use std::sync::LazyLock;

use gpukernel_abi::{Artifact, Target};
use gpukernel_build::Options;
use gpukernel_rt::{Arg, Buffer, Device, Error, LaunchConfig, Lowering, Module, Result};

const BOTH: [Lowering; 2] = [Lowering::Cpu, Lowering::Portable];

static ARTIFACT: LazyLock<Artifact> =
    LazyLock::new(|| common::compile("tests/lowerings", "kernels.cu", Options::default()).unwrap());

/// Launches a kernel whose last parameter is its output, of `len` elements.
fn run<T: gpukernel_rt::DeviceCopy>(
    name: &str,
    lowering: Lowering,
    config: LaunchConfig,
    scalar: Option<u64>,
    len: usize,
) -> Result<Vec<T>> {
    run_in(&ARTIFACT, name, lowering, config, scalar, len)
}

fn run_in<T>(
    artifact: &Artifact,
    name: &str,
    lowering: Lowering,
    config: LaunchConfig,
    scalar: Option<u64>,
    len: usize,
) -> Result<Vec<T>>
where
    T: gpukernel_rt::DeviceCopy,
{
    let stream = Device::open_default()?.with_lowering(lowering).new_stream()?;
    let mut out = Buffer::<T>::zeroed(&stream, len)?;
    let kernel = Module::from_bytes(&artifact.to_bytes())?.kernel(name)?;
    let args: Vec<_> = scalar.map(Arg::from).into_iter().chain([Arg::from(&mut out)]).collect();
    // SAFETY: each test asks for an element for every thread that writes one.
    unsafe { kernel.launch(&stream, config, &args)? };
    drop(args);
    out.to_vec(&stream)
}

fn program(name: &str, target: Target) -> Option<String> {
    program_of(&ARTIFACT, name, target)
}

fn program_of(artifact: &Artifact, name: &str, target: Target) -> Option<String> {
    let kernel = artifact.kernels.iter().find(|kernel| kernel.signature.name == name).unwrap();
    let program = kernel.programs.iter().find(|program| program.target == target)?;
    Some(String::from_utf8(program.source.unpack().unwrap()).unwrap())
}

#[test]
fn a_deadlock_is_an_error_that_names_its_lines() {
    let cases = [
        (
            "barrier_against_shuffle",
            ["a warp shuffle (kernels.cu:5)", "__syncthreads (kernels.cu:6)"],
        ),
        ("different_masks", ["__syncwarp (kernels.cu:11)", "a warp vote (kernels.cu:12)"]),
        ("flag_never_set", ["a spin-wait (kernels.cu:19)", "__syncthreads (kernels.cu:20)"]),
    ];
    for lowering in BOTH {
        for (name, places) in cases {
            let Err(Error::Fault(fault)) =
                run::<i32>(name, lowering, LaunchConfig::new(3, 64), None, 64)
            else {
                panic!("{name} did not fail under {lowering}");
            };
            let message = fault.to_string();
            assert!(
                message.contains("deadlock") && places.iter().all(|place| message.contains(place)),
                "{message}"
            );
        }
    }
}

#[test]
fn threads_keep_large_state_under_cpu() {
    let own = |block: u32, t: u32, i: u32| (i ^ t).wrapping_mul(2_654_435_761).wrapping_add(block);
    let sum = |index: u32| {
        let (block, t) = (index / 1024, index % 1024);
        let seed = own(block, 1023 - t, (1023 - t) * 3);
        let picked = (0..4096).step_by(7).map(|i| own(block, t, seed.wrapping_add(i) % 4096));
        picked.fold(0u32, |sum, value| sum.wrapping_mul(31).wrapping_add(value))
    };
    let got =
        run::<u32>("large_state", Lowering::Cpu, LaunchConfig::new(40, 1024), None, 40 * 1024);
    assert!(got.unwrap().into_iter().eq((0..40 * 1024).map(sum)));
}

/// With no limit, glibc gives the driver's threads their smallest stacks.
#[test]
fn large_state_fits_with_an_unlimited_stack() {
    let script = "ulimit -s unlimited && exec \"$0\" --exact threads_keep_large_state_under_cpu";
    let output = Command::new("sh")
        .args(["-c", script])
        .arg(std::env::current_exe().unwrap())
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
}

#[test]
fn large_state_is_refused_where_it_would_overflow_the_stack() {
    let outcome =
        run::<u32>("large_state", Lowering::Portable, LaunchConfig::new(1, 1024), None, 1024);
    assert!(outcome.unwrap_err().to_string().contains("stack"));
}

#[test]
fn fifty_conditional_barriers_build_and_run() {
    let rounds = 0x2_d6b5_9e37_79b9u64;
    let mut want: Vec<u32> = (0..48).collect();
    for round in (0..50).filter(|round| rounds >> round & 1 == 1) {
        want = (0..48).map(|t| want[(t + 1) % 48].wrapping_mul(3).wrapping_add(round)).collect();
    }
    for lowering in BOTH {
        for name in ["fifty_barriers<true>", "fifty_barriers<false>"] {
            let got = run::<u32>(name, lowering, LaunchConfig::new(1, 64), Some(rounds), 48);
            assert_eq!(got.unwrap(), want, "{name} under {lowering}");
        }
    }
}

#[test]
fn only_sync_points_that_threads_reach_apart_need_a_scheduler() {
    for (target, scheduler) in [(Target::Portable, "gk_step"), (Target::Cpu, "gk_settle")] {
        let has_scheduler = |name| program(name, target).unwrap().contains(scheduler);
        assert!(!has_scheduler("uniform_loop") && !has_scheduler("fifty_barriers<true>"));
        assert!(has_scheduler("different_masks") && has_scheduler("barrier_against_shuffle"));
        // Under `portable`, threads that leave walk through the rest switched off.
        for name in ["half_a_warp", "row_a_warp", "fifty_barriers<false>"] {
            assert_eq!(has_scheduler(name), target == Target::Cpu, "{name}");
        }
    }
    assert!(!program("uniform_loop", Target::Cpu).unwrap().contains("barrier("));
}

#[test]
fn only_kernels_whose_warps_can_be_kept_whole_use_waves() {
    let has_program = |name| program(name, Target::Wave).is_some();
    assert!(has_program("uniform_loop") && has_program("row_a_warp"));
    assert!(has_program("half_a_warp") && has_program("irreducible_after_a_vote"));
    assert!(!has_program("different_masks") && !has_program("flag_never_set"));
}

#[test]
fn the_driver_may_unroll_a_loop_unless_the_source_forbids_it() {
    let text = program("two_loops", Target::Nvidia).unwrap();
    assert_eq!(text.matches("#pragma unroll 1").count(), 1, "{text}");
}

#[test]
fn plain_arrays_are_aligned_for_vectors() {
    let text = program("plain_arrays", Target::Nvidia).unwrap();
    // A shared array's macro takes its size, its alignment and its place.
    for array in [", 128, 16, 0);", "[40] __attribute__((aligned(8)))"] {
        assert!(text.contains(array), "{text}");
    }
}

#[test]
fn only_index_arithmetic_is_assumed_not_to_overflow() {
    let text = program("hash_and_index", Target::Cpu).unwrap();
    let is_signed = |factor: &str| {
        let product = text.lines().find(|line| line.contains(factor)).unwrap();
        product.contains("(int)")
    };
    assert!(is_signed(" * 4099") && !is_signed(" * 8191"), "{text}");
}

#[test]
fn what_ptx_keeps_for_a_thread_outlasts_calls() -> Result<()> {
    for lowering in BOTH {
        let run = |name| run::<u32>(name, lowering, LaunchConfig::new(1, 4), None, 4);
        assert_eq!(run("clocks_in_calls")?, [1; 4]);
        assert_eq!(run("predicate_across_a_call")?, [178, 378, 287, 387]);
    }
    Ok(())
}

#[test]
fn nvidia_keeps_its_tensor_cores_with_shared_memory_in_a_buffer() {
    let kernel = ARTIFACT.kernels.iter().find(|it| it.signature.name == "tensor_cores").unwrap();
    let for_nvidia = kernel.programs.iter().filter(|program| program.target == Target::Nvidia);
    let facts = for_nvidia.map(|program| {
        let text = String::from_utf8(program.source.unpack().unwrap()).unwrap();
        [text.contains("mma.sync"), text.contains("ldmatrix"), program.looks_at.shared_in_buffer]
    });
    assert_eq!(facts.collect::<Vec<_>>(), [[true, true, false], [true, false, true]]);
}

#[test]
fn other_ptx_makes_a_kernel_nvidia_only() {
    let config = LaunchConfig::new(1, 1);
    let outcomes = [
        (
            run::<u32>("reads_the_sm", Lowering::Cpu, config, None, 1).map(drop),
            "kernels.cu:85: the inline PTX `mov.u32 %0, %smid`",
        ),
        (
            run::<u32>("elects", Lowering::Portable, config, None, 1).map(drop),
            "kernels.cu:87: the inline PTX `elect.sync",
        ),
    ];
    for (outcome, place) in outcomes {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains("NVIDIA-only") && message.contains(place), "{message}");
    }
    assert!(program("reads_the_sm", Target::Nvidia).unwrap().contains("%smid"));
}

#[test]
fn an_arrive_wait_barrier_that_outlasts_a_phase_is_emulated() {
    let name = "barrier_across_phases";
    assert_eq!(program(name, Target::Nvidia), None);
    let passed = run::<i32>(name, Lowering::Portable, LaunchConfig::new(2, 1), None, 2);
    assert_eq!(passed.unwrap(), [1, 1]);
}
