//! What builds are told of `__constant__` variables.

use gpukernel_abi::{Access, Compressed, DriverArg, Optional, Variable};
use gpukernel_rt::{Buffer, Module, NULL};

use crate::environment::passes;
use crate::support::*;

/// `read` and `write` are one program, and the variable `c` starts as 5.
fn module() -> Module {
    let with = |name: &str, access, constants| {
        let source = include_str!("programs/constant.cl");
        let mut artifact = like_add(source, &[DriverArg::Variable(0, access)]);
        let kernel = &mut artifact.kernels[0];
        (kernel.signature.name, kernel.signature.symbol) = (name.into(), name.into());
        let looks_at = Optional { constants, ..Optional::default() };
        kernel.programs.iter_mut().for_each(|program| program.looks_at = looks_at);
        artifact
    };
    let mut artifact = with("read", Access::Read, 1 << 3);
    artifact.kernels.extend(with("write", Access::Write, 0).kernels);
    artifact.variables.push(Variable {
        symbol: "c".into(),
        declared: Some(("c".into(), UNSIGNED)),
        size: 4,
        initial: Compressed::new(&[5]),
        relocations: Vec::new(),
        constant: true,
        managed: false,
    });
    Module::from_bytes(&artifact.to_bytes()).unwrap()
}

#[test]
#[ignore = "run in a child process"]
fn follows_each_write() {
    let (module, stream, other) = (module(), stream(), stream());
    let run = |name, amount| {
        let (kernel, mut out) = (module.kernel(name).unwrap(), Buffer::zeroed(&stream, 2).unwrap());
        launch(&kernel, &stream, one_thread(), (0, amount), NULL, &mut out).unwrap();
        <[u32; 2]>::try_from(out.to_vec(&stream).unwrap()).unwrap()
    };
    let variable = module.variable::<u32>("c").unwrap();
    let after = |value| {
        variable.write(&other, &value).unwrap();
        run("read", 0)
    };
    assert_eq!(run("read", 0), [5, 5]);
    // Only the first two get a build.
    assert_eq!([6, 7, 5].map(after), [[6, 6], [7, 0], [5, 5]]);
    run("write", 9);
    assert_eq!(run("read", 0), [9, 0]);
    assert_eq!(after(6), [6, 6]);
}

#[test]
fn a_build_is_never_told_what_a_variable_held_earlier() {
    passes("constants::follows_each_write", &[("GPUKERNEL_IMPOSE", &"specialized")]);
}
