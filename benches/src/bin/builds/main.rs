//! What building kernels costs: in the tool, in cargo, and at the first launch.

mod declarations;
mod heavy;
mod usage;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use clap::{Parser, Subcommand};
use gpukernel_abi::Artifact;
use gpukernel_benches::{Result, medians, tool};
use gpukernel_rt::{Arg, Buffer, Device, LaunchConfig, Module};

use usage::Usage;

const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");
const CANDLE: &str = env!("CANDLE_KERNELS");
const CANDLE_FILES: &str =
    "affine binary cast conv fill indexing quantized reduce sort ternary unary";
/// The kernel of quantized.cu that is launched, and embedded alone.
const QUANTISED: &str = "mul_mat_vec_q4_0_q8_1_cuda1";

/// Measures builds, with the tool that GPUKERNEL_TOOL names
#[derive(Parser)]
struct Options {
    #[command(subcommand)]
    measurement: Measurement,
}

#[derive(Subcommand)]
enum Measurement {
    /// Translate candle's files, beside clang emitting -O2 IR for them
    Candle {
        #[arg(long, default_value = "clang-19")]
        clang: PathBuf,
    },
    /// Translate ten times as many kernels, and kernels ten times as long
    Scaling,
    /// Build a hundred declarations of one file, beside one
    Declarations,
    /// Build the examples with nothing changed, beside plain cargo
    Unchanged,
    /// Launch a kernel of quantized.cu cold and from the disk cache, and weigh its artifact
    FirstLaunch,
    /// Translate the heavy conformance cases and get their first results, cold, also with ten
    /// times the calls
    Heavy {
        /// Give up on a first result after this many seconds
        #[arg(long, default_value_t = 300)]
        seconds: u32,
        /// Only these cases
        #[arg(value_parser = heavy::CASES)]
        cases: Vec<String>,
    },
    /// Launch a heavy case's artifact once, and check its result
    #[command(hide = true)]
    Result { case: String, artifact: PathBuf },
    /// Print the nanoseconds from reading an artifact to the end of its first launch
    #[command(hide = true)]
    Launch { artifact: PathBuf },
}

fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    match Options::parse().measurement {
        Measurement::Candle { clang } => candle(&clang, scratch.path()),
        Measurement::Scaling => scaling(scratch.path()),
        Measurement::Declarations => declarations::measure(scratch.path()),
        Measurement::Unchanged => unchanged(),
        Measurement::FirstLaunch => first_launch(scratch.path()),
        Measurement::Heavy { seconds, cases } => heavy::measure(&cases, seconds, scratch.path()),
        Measurement::Result { case, artifact } => heavy::first_result(&case, &artifact),
        Measurement::Launch { artifact } => launch(&artifact),
    }
}

/// Translates with an empty cache.
fn translate(source: &str, options: &[&str], artifact: &Path) -> Result<Usage> {
    let cache = tempfile::tempdir()?;
    let mut compile = tool();
    compile.args(["compile", "--quiet", source]).args(options);
    Usage::of((compile.arg("-o").arg(artifact)).env("GPUKERNEL_CACHE", cache.path()))
}

fn candle(clang: &Path, scratch: &Path) -> Result<()> {
    const FLAGS: &str = "-x cuda --cuda-device-only --cuda-gpu-arch=sm_80 --cuda-feature=+ptx85 \
        -nocudainc -nocudalib -std=c++17 -w -O2 -c -emit-llvm -include cuda_runtime.h -isystem";
    let row = |name: &str, ours: Usage, peer: Usage| {
        let (ratio, peak) = (ours.cpu.div_duration_f64(peer.cpu), ours.mebibytes);
        println!("{name:10} {:>9.2?} {:>9.2?} {ratio:6.2} {peak:6.0}", ours.cpu, peer.cpu);
    };
    println!("CPU time   gpukernel     clang  ratio    MiB");
    let (output, mut totals) = (scratch.join("output"), [Usage::default(); 2]);
    for name in CANDLE_FILES.split(' ') {
        let source = format!("{CANDLE}/{name}.cu");
        let ours = translate(&source, &[], &output)?;
        let mut peer = Command::new(clang);
        peer.args(FLAGS.split(' '));
        peer.arg(format!("{PACKAGE}/../gpukernel-compiler/include"));
        let peer = Usage::of(peer.args([&source, "-o"]).arg(&output))?;
        row(name, ours, peer);
        totals = [totals[0].then(ours), totals[1].then(peer)];
    }
    row("all", totals[0], totals[1]);
    Ok(())
}

fn scaling(scratch: &Path) -> Result<()> {
    let (source, artifact) = (format!("{PACKAGE}/kernels/scaling.cu"), scratch.join("output"));
    println!("CPU time         100      1000  ratio  memory ratio");
    for shape in ["kernels", "straight", "branchy", "barriers", "shuffles"] {
        let step = (shape != "kernels").then(|| format!("-DSTEP={shape}"));
        let measure = |count| {
            let options = Vec::from_iter(step.as_deref().into_iter().chain([count]));
            translate(&source, &options, &artifact)
        };
        let (small, large) = (measure("-DCOUNT=100")?, measure("-DCOUNT=1000")?);
        let (time, memory) =
            (large.cpu.div_duration_f64(small.cpu), large.mebibytes / small.mebibytes);
        println!("{shape:10} {:>9.2?} {:>9.2?} {time:6.1} {memory:13.1}", small.cpu, large.cpu);
    }
    Ok(())
}

fn unchanged() -> Result<()> {
    let times = medians(9, 2, |side| {
        let mut build = if side == 0 { tool() } else { Command::new(env!("CARGO")) };
        build.args(["build", "--quiet", "--package", "gpukernel-examples"]);
        Ok(Usage::of(build.current_dir(PACKAGE))?.cpu)
    })?;
    println!("CPU time: cargo gpukernel build {:.2?}, cargo build {:.2?}", times[0], times[1]);
    Ok(())
}

fn first_launch(scratch: &Path) -> Result<()> {
    let (source, artifact) = (format!("{CANDLE}/quantized.cu"), scratch.join("output"));
    for options in [&["--only", QUANTISED][..], &[]] {
        translate(&source, options, &artifact)?;
        let bytes = fs::read(&artifact)?;
        let kernels = Artifact::from_bytes(&bytes)?.kernels;
        let programs = kernels.iter().flat_map(|kernel| &kernel.programs);
        let text = programs.map(|program| Ok(program.source.unpack()?.len()));
        let (text, count) = (text.sum::<Result<usize>>()?, kernels.len());
        println!("{count} kernels: {} bytes, for {text} of OpenCL C", bytes.len());
    }

    println!("{}", Device::open_default()?.name());
    let mut cache = tempfile::tempdir()?;
    let times = medians(3, 2, |side| {
        if side == 0 {
            cache = tempfile::tempdir()?;
        }
        // The driver's own cache is always empty.
        let driver_cache = tempfile::tempdir()?;
        let output = (Command::new(env::current_exe()?).arg("launch").arg(&artifact))
            .env("GPUKERNEL_CACHE", cache.path())
            .envs(["POCL_CACHE_DIR", "CUDA_CACHE_PATH"].map(|name| (name, driver_cache.path())))
            .stderr(std::process::Stdio::inherit())
            .output()?;
        Ok(Duration::from_nanos(str::from_utf8(&output.stdout)?.trim().parse()?))
    })?;
    let built = fs::read_dir(cache.path().join("programs"))?.count();
    let ratio = times[0].div_duration_f64(times[1]);
    println!(
        "cold {:.2?}, from the cache {:.2?}: {ratio:.0} times faster; programs built: {built}",
        times[0], times[1]
    );
    Ok(())
}

fn launch(artifact: &Path) -> Result<()> {
    let stream = Device::open_default()?.default_stream();
    let (blocks, mut product) =
        (Buffer::<u8>::zeroed(&stream, 36)?, Buffer::<f32>::zeroed(&stream, 1)?);
    stream.synchronize()?;
    let start = Instant::now();
    let kernel = Module::from_bytes(&fs::read(artifact)?)?.kernel(QUANTISED)?;
    let pointers = [Arg::from(&blocks), Arg::from(&blocks), Arg::from(&mut product)];
    let args = Vec::from_iter(pointers.into_iter().chain([32, 1, 32, 1].map(Arg::from)));
    // SAFETY: the matrix and the vector are one block each, of at most 36 bytes.
    unsafe { kernel.launch(&stream, LaunchConfig::new(1, (32, 4)), &args) }?;
    stream.synchronize()?;
    println!("{}", start.elapsed().as_nanos());
    Ok(())
}
