//! The shape of a launch, and the choice of its program.

use gpukernel_abi::{Diagnostic, DriverArg, Target};
use gpukernel_rt::{Buffer, Device, LaunchConfig, Lowering, NULL};

use crate::support::*;

#[test]
fn impossible_shapes_are_refused() {
    let stream = stream();
    let mut artifact = add_artifact();
    artifact.kernels[0].max_threads = Some(512);
    let add = load(&artifact);
    let cases = [
        (LaunchConfig::new(0, 1), "grid (0, 1, 1) is empty"),
        (LaunchConfig::new(1, (1, 0)), "block (1, 0, 1) is empty"),
        (LaunchConfig::new((1, 65_536), 1), "at most 65535"),
        (LaunchConfig::new(1 << 31, 1), "at most 2147483647"),
        (LaunchConfig::new(1, (1, 1, 65)), "at most 64"),
        (LaunchConfig::new(1, (32, 17)), "544 threads, but the kernel's __launch_bounds__ is 512"),
        (LaunchConfig::for_num_elems(-1), "empty"),
        (LaunchConfig::for_num_elems(u64::MAX), "too large"),
        (one_thread().shared_bytes(u32::MAX), "bytes of shared memory"),
    ];
    for (config, expected) in cases {
        assert_fails(launch(&add, &stream, config, (0, 0), NULL, NULL), expected);
    }
}

#[test]
fn a_block_that_would_overflow_a_cpu_stack_is_refused() {
    let device = Device::open_default().unwrap().with_lowering(Lowering::Portable);
    let mut artifact = add_artifact();
    let portable = &mut artifact.kernels[0].programs[1];
    (portable.private_bytes, portable.needs.barriers) = (16 << 10, true);
    let (add, stream) = (load(&artifact), device.new_stream().unwrap());
    let run = |threads| launch(&add, &stream, LaunchConfig::new(1, threads), (0, 0), NULL, NULL);
    run(64).unwrap();
    assert_fails(run(65), "stack");
}

#[test]
fn the_lowering_follows_the_device_unless_forced() {
    let device = Device::open_default().unwrap();
    let forced = |lowering| device.with_lowering(lowering);
    let mut artifact = add_artifact();
    let add = load(&artifact);
    assert_eq!(add.lowering(&device, one_thread()).unwrap(), device.lowering());
    for lowering in [Lowering::Cpu, Lowering::Portable] {
        assert_eq!(add.lowering(&forced(lowering), one_thread()).unwrap(), lowering);
    }

    let programs = &mut artifact.kernels[0].programs;
    programs.remove(0);
    programs[0].needs.verbatim = true;
    load(&artifact).build(&forced(Lowering::Cpu)).unwrap();

    let kernel = &mut artifact.kernels[0];
    (kernel.programs[0].target, kernel.programs[0].needs.verbatim) = (Target::Nvidia, false);
    kernel.nvidia_only = Some(Diagnostic::error("it uses `wgmma`"));
    assert_fails(load(&artifact).build(&forced(Lowering::Cpu)), "NVIDIA-only");
}

#[test]
fn a_driver_error_comes_with_its_log() {
    let mut empty = add_artifact();
    for program in &mut empty.kernels[0].programs {
        program.source = gpukernel_abi::Text::default();
    }
    assert!(load(&empty).build(stream().device()).is_err());

    let broken = load(&like_add("#error no such luck", &[]));
    assert_fails(broken.build(stream().device()), "no such luck");
}

#[test]
fn a_grid_with_scratch_memory_runs_each_block_once() {
    let device = Device::open_default().unwrap().with_lowering(Lowering::Cpu);
    let stream = device.new_stream().unwrap();
    let per_thread = 512 << 10;
    let scratch = [DriverArg::Scratch { per_thread }];
    let mut artifact = like_add(include_str!("programs/scratch.cl"), &scratch);
    artifact.kernels[0].programs.truncate(1);
    let mut out = Buffer::<u32>::zeroed(&stream, 210).unwrap();
    let config = LaunchConfig::new((5, 6, 7), 3);
    launch(&load(&artifact), &stream, config, (0, per_thread * 32), NULL, &mut out).unwrap();
    assert_eq!(out.to_vec(&stream).unwrap(), Vec::from_iter(0..210));
}
