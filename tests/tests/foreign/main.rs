//! OpenCL C and LLVM IR as sources, run on the default device.

#[path = "../common/mod.rs"]
mod common;
mod llvm_ir;
mod opencl;

use gpukernel_build::Options;
use gpukernel_rt::Module;

fn module(file: &str, defines: &[&str]) -> Module {
    let defines = defines.iter().map(|&define| define.to_owned()).collect();
    let options = Options { defines, ..Options::default() };
    let artifact = common::compile("tests/foreign/kernels", file, options).unwrap();
    assert_eq!(artifact.refused, []);
    Module::from_bytes(&artifact.to_bytes()).unwrap()
}
