//! Which functions stay calls, and that heavy kernels stay small.

use std::sync::LazyLock;

use gpukernel_abi::{Artifact, Target};
use gpukernel_build::Options;
use gpukernel_rt::LaunchConfig;

use super::{BOTH, common, program_of, run_in};

static CALLS: LazyLock<Artifact> =
    LazyLock::new(|| common::compile("tests/lowerings", "calls.cu", Options::default()).unwrap());

/// How each called function is declared.
fn functions(kernel: &str, target: Target) -> Vec<String> {
    let text = program_of(&CALLS, kernel, target).unwrap();
    let first_words = text.lines().filter_map(|line| line.split(' ').next());
    let kinds = ["GK_CALLED", "GK_NOINLINE", "GK_FORCEINLINE"];
    first_words.filter(|word| kinds.contains(word)).map(str::to_owned).collect()
}

#[test]
fn each_kernel_decides_by_qualifier_and_growth() {
    for target in [Target::Nvidia, Target::Portable, Target::Cpu] {
        assert_eq!(functions("asks_for_a_call", target), ["GK_NOINLINE"]);
        assert_eq!(functions("many_calls", target), ["GK_CALLED"]);
        assert!(functions("few_calls", target).is_empty());
        assert!(functions("many_forced_calls", target).is_empty());
    }
}

#[test]
fn ptx_that_needs_its_caller_is_inlined() {
    assert!(functions("needs_its_caller", Target::Nvidia).is_empty());
    let x = 0x1234_5678_9abc_def0u64;
    let got =
        run_in::<u32>(&CALLS, "needs_its_caller", BOTH[0], LaunchConfig::new(1, 1), Some(x), 3);
    assert_eq!(got.unwrap(), [(2 * x) as u32, ((2 * x) >> 32) as u32, (x << 3) as u32]);
}

#[test]
fn a_thread_that_exits_in_a_call_is_not_waited_for() {
    let want: Vec<u32> = (0..48).map(|thread| if thread % 3 == 0 { 1 } else { 32 }).collect();
    for lowering in BOTH {
        let got =
            run_in::<u32>(&CALLS, "exits_in_a_call", lowering, LaunchConfig::new(1, 48), None, 48);
        assert_eq!(got.unwrap(), want, "{lowering}");
    }
}

#[test]
fn other_ptx_in_a_call_makes_a_kernel_nvidia_only() {
    assert_eq!(functions("nvidia_only_in_a_call", Target::Nvidia), ["GK_NOINLINE"]);
    assert_eq!(program_of(&CALLS, "nvidia_only_in_a_call", Target::Cpu), None);
}

#[test]
fn nested_recursion_adds_to_one_stack() {
    let mut kernels = CALLS.kernels.iter();
    let kernel = kernels.find(|it| it.signature.name == "nested_recursion").unwrap();
    for program in &kernel.programs {
        let frames = 3 * 64;
        let bytes = program.private_bytes;
        assert!((frames * 400..frames * 600).contains(&bytes), "{:?}: {bytes}", program.target);
    }
}

#[test]
fn heavy_kernels_have_short_programs() {
    for case in ["calls_curve", "calls_hash", "calls_path_tracer", "warp_many_reductions"] {
        let file = format!("cases/{case}.cu");
        let artifact = common::compile("conformance", file, Options::default()).unwrap();
        for program in &artifact.kernels[0].programs {
            let lines = program_of(&artifact, "test", program.target).unwrap().lines().count();
            assert!(lines < 6000, "{case} has {lines} lines for {:?}", program.target);
        }
    }
}
