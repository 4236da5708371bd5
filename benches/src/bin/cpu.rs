//! The `cpu` lowering beside the same algorithms written by hand in OpenCL C, once as loops over
//! threads and once with `barrier()`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use clap::Parser;
use gpukernel_benches::{Result, check_close, medians, random_floats, run};
use gpukernel_rt::{Arg, Buffer, Device, LaunchConfig, Lowering, Module, kernel};

#[kernel(source = "kernels/cpu/cuda.cu")]
mod cuda {}

#[kernel(source = "kernels/cpu/loops.cl")]
mod loops {}

#[kernel(source = "kernels/cpu/barriers.cl")]
mod barriers {}

const ROUNDS: usize = 41;

/// Times the cpu lowering beside hand-written OpenCL C
#[derive(Parser)]
struct Options {
    /// Also time the kernels as this other build of cargo-gpukernel compiles them
    #[arg(long, value_name = "TOOL")]
    against: Option<PathBuf>,
}

/// A kernel that takes a size, an input and an output.
struct Case {
    name: &'static str,
    n: i32,
    grid: (u32, u32),
    block: (u32, u32),
    inputs: usize,
    outputs: usize,
}

const CASES: [Case; 3] = [
    Case {
        name: "reduce",
        n: 1 << 20,
        grid: (4096, 1),
        block: (256, 1),
        inputs: 1 << 20,
        outputs: 4096,
    },
    Case {
        name: "softmax",
        n: 1024,
        grid: (1024, 1),
        block: (256, 1),
        inputs: 1 << 20,
        outputs: 1 << 20,
    },
    Case {
        name: "sgemm",
        n: 512,
        grid: (16, 16),
        block: (32, 32),
        inputs: 2 << 18,
        outputs: 1 << 18,
    },
];

fn compiled_by(tool: &Path) -> Result<Module> {
    let scratch = tempfile::tempdir()?;
    let artifact = scratch.path().join("cuda.gpk");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/kernels/cpu/cuda.cu");
    run(Command::new(tool).args(["compile", source, "-o"]).arg(&artifact))?;
    Ok(Module::from_bytes(&fs::read(artifact)?)?)
}

fn main() -> Result<()> {
    let other = Options::parse().against.as_deref().map(compiled_by).transpose()?;
    let device = Device::open_default()?.with_lowering(Lowering::Cpu);
    let stream = device.default_stream();
    let modules = [cuda::module(), loops::module(), barriers::module()];
    let modules = Vec::from_iter(modules.into_iter().chain(other));
    println!("{} ({})", device.name(), device.driver_version());
    println!("kernel        cpu      loops   barriers   cpu/loops   cpu/barriers");
    for case in CASES {
        let input = Buffer::from_slice(&stream, &random_floats(1, case.inputs))?;
        let mut results = vec![Vec::new(); modules.len()];
        let times = medians(ROUNDS, modules.len(), |side| {
            let kernel = modules[side].kernel(case.name)?;
            let config = LaunchConfig::new(case.grid, if side == 1 { (1, 1) } else { case.block });
            let mut output = Buffer::<f32>::zeroed(&stream, case.outputs)?;
            stream.synchronize()?;
            let start = Instant::now();
            // SAFETY: the case's sizes are those that its kernel reads and writes.
            unsafe {
                kernel.launch(
                    &stream,
                    config,
                    &[case.n.into(), Arg::from(&input), Arg::from(&mut output)],
                )?
            };
            stream.synchronize()?;
            let elapsed = start.elapsed();
            results[side] = output.to_vec(&stream)?;
            Ok(elapsed)
        })?;
        results[1..].iter().try_for_each(|peer| check_close(&results[0], peer, 1e-5))?;
        let ratio = |peer: usize| times[0].div_duration_f64(times[peer]);
        println!(
            "{:8} {:>8.2?} {:>10.2?} {:>10.2?} {:>11.2} {:>14.2}",
            case.name,
            times[0],
            times[1],
            times[2],
            ratio(1),
            ratio(2)
        );
        if let Some(other) = times.get(3) {
            println!("  other  {other:>8.2?}, this build over it {:.3}", ratio(3));
        }
    }
    Ok(())
}
