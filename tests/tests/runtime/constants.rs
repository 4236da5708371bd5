//! Builds that hold a copy of `__constant__` variables.

use std::process::Command;

use gpukernel_abi::{Artifact, Target};
use gpukernel_build::Options;
use gpukernel_rt::{Arg, Buffer, Device, DeviceCopy, LaunchConfig, Lowering, Module};

use crate::{common, compile, launch};

#[test]
fn only_a_load_from_a_place_that_can_be_worked_out_may_use_a_copy() {
    for kernel in Artifact::from_bytes(&compile("constants.cu")).unwrap().kernels {
        for program in kernel.programs {
            let expected = match (&*kernel.signature.name, program.target) {
                (_, Target::Cpu) => 0,
                ("filter", _) => 3,
                ("mixed", _) => 1,
                _ => 0,
            };
            let found = program.looks_at.constants.count_ones();
            assert_eq!(found, expected, "{} for {:?}", kernel.signature.name, program.target);
        }
    }
}

#[derive(Clone, Copy, DeviceCopy)]
#[repr(C)]
struct Shape {
    radius: i16,
    step: i8,
    scale: f64,
}

#[test]
#[ignore = "run in a child process"]
fn filters() {
    let stream = Device::open_default().unwrap().with_lowering(Lowering::Portable).default_stream();
    let values = Vec::from_iter((0..16u8).map(f32::from));
    let input = Buffer::from_slice(&stream, &values).unwrap();
    for checked in [false, true] {
        let options = Options { checked, ..Options::default() };
        let artifact = common::compile("tests/runtime", "constants.cu", options).unwrap();
        let module = Module::from_bytes(&artifact.to_bytes()).unwrap();
        let run = |name| {
            let mut out = Buffer::<f32>::zeroed(&stream, 4).unwrap();
            let args = [Arg::from(&input), Arg::from(&mut out)];
            launch(&module, name, &stream, LaunchConfig::new(1, 4), &args);
            out.to_vec(&stream).unwrap()
        };
        let shape = Shape { radius: 1, step: 1, scale: 0.5 };
        module.variable("shape").unwrap().write(&stream, &shape).unwrap();
        module.variable("quad").unwrap().write(&stream, &[1f32, 2.0, 3.0, 4.0]).unwrap();
        for weights in [[2f32, -4.0, 6.0, 1.0], [0.0, 1.0, 8.0, 3.0]] {
            module.variable("weights").unwrap().write_slice(&stream, &weights).unwrap();
            let sum = |at: usize| (0..3).map(|k| weights[k] * values[at + k]).sum::<f32>();
            assert_eq!(run("filter"), [0, 1, 2, 3].map(|at| sum(at) / 2.0 + 11.0));
            let either = [values[2], weights[2]];
            assert_eq!(
                run("mixed"),
                [0, 1, 2, 3].map(|at| weights[1] + either[at % 2] + weights[at])
            );
        }
    }
}

#[test]
fn a_copy_gives_what_the_variable_holds() {
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--ignored", "--exact", "constants::filters"])
        .env("GPUKERNEL_IMPOSE", "specialized")
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && said.contains("1 passed"), "{said}");
}
