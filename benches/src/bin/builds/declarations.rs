//! Builds a crate that declares a hundred kernels of one file, beside one that declares one.

use std::fs;
use std::path::Path;
use std::process::Command;

use gpukernel_benches::{Result, medians, tool};

use crate::PACKAGE;
use crate::usage::Usage;

const KERNELS: usize = 100;

pub fn measure(scratch: &Path) -> Result<()> {
    let repository = Path::new(PACKAGE).join("..");
    let runtime = repository.join("gpukernel-rt");
    let manifest = format!(
        "[package]\nname = 'declarations'\nedition = '2024'\n\
         [dependencies]\ngpukernel-rt.path = {runtime:?}\n"
    );
    let kernel = |n| {
        format!(
            "__global__ void k{n}(int n, float a, const float *x, float *y) {{\n\
                 int i = blockIdx.x * blockDim.x + threadIdx.x;\n\
                 if (i < n) y[i] = a * x[i] + {n} * y[i];\n}}\n"
        )
    };
    let declaration = |n| {
        format!(
            "#[gpukernel_rt::kernel(source = \"all.cu\")]\n\
             pub fn k{n}(n: i32, a: f32, x: &[f32], y: &mut [f32]);\n"
        )
    };
    fs::create_dir(scratch.join("src"))?;
    fs::write(scratch.join("Cargo.toml"), manifest)?;
    fs::copy(repository.join("Cargo.lock"), scratch.join("Cargo.lock"))?;
    fs::write(scratch.join("all.cu"), String::from_iter((0..KERNELS).map(kernel)))?;

    let build = |mut command: Command, count: usize| {
        fs::write(scratch.join("src/lib.rs"), String::from_iter((0..count).map(declaration)))?;
        let cache = tempfile::tempdir()?;
        command.args(["build", "--quiet"]).current_dir(scratch);
        command.env("GPUKERNEL_TOOL", tool().get_program()).env("CARGO_INCREMENTAL", "0");
        Ok(Usage::of(command.env("GPUKERNEL_CACHE", cache.path()))?.cpu)
    };
    // The dependencies are built first.
    build(tool(), 1)?;
    let cargo = || Command::new(env!("CARGO"));
    println!("CPU time                    one   hundred  ratio");
    for (name, command) in [("cargo gpukernel build", tool as fn() -> _), ("cargo build", cargo)] {
        let times = medians(3, 2, |side| build(command(), [1, KERNELS][side]))?;
        let ratio = times[1].div_duration_f64(times[0]);
        println!("{name:21} {:>9.2?} {:>9.2?} {ratio:6.1}", times[0], times[1]);
    }
    Ok(())
}
