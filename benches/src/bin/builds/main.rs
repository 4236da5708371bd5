//! What building kernels costs: in the tool, in cargo, and at the first launch.

mod declarations;
mod first;
mod heavy;
mod usage;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::{Parser, Subcommand};
use gpukernel_benches::{Result, medians, time, tool};

use usage::Usage;

const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");
const CANDLE: &str = env!("CANDLE_KERNELS");
const CANDLE_FILES: &str =
    "affine binary cast conv fill indexing quantized reduce sort ternary unary";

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
    /// Translate a file on every core, beside one core
    Parallel {
        /// The file and its options, as `cargo gpukernel compile` takes them [default: quantized.cu]
        #[arg(allow_hyphen_values = true)]
        compile: Vec<String>,
    },
    /// Launch a kernel of quantized.cu cold, without a cache and from the cache, and weigh its artifact
    FirstLaunch,
    /// Build a module's kernels side by side, beside one after another
    Ahead,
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
    /// Launch the kernel of `first-launch` once
    #[command(hide = true)]
    Launch { artifact: PathBuf },
    /// Build an artifact's kernels
    #[command(hide = true)]
    Build {
        artifact: PathBuf,
        #[arg(long)]
        together: bool,
    },
}

fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    match Options::parse().measurement {
        Measurement::Candle { clang } => candle(&clang, scratch.path()),
        Measurement::Scaling => scaling(scratch.path()),
        Measurement::Declarations => declarations::measure(scratch.path()),
        Measurement::Unchanged => unchanged(),
        Measurement::FirstLaunch => first::launches(scratch.path()),
        Measurement::Heavy { seconds, cases } => heavy::measure(&cases, seconds, scratch.path()),
        Measurement::Result { case, artifact } => heavy::first_result(&case, &artifact),
        Measurement::Launch { artifact } => first::launch(&artifact),
        Measurement::Ahead => first::ahead(scratch.path()),
        Measurement::Build { artifact, together } => first::build(&artifact, together),
        Measurement::Parallel { compile } => parallel(&compile, scratch.path()),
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

fn parallel(compile: &[String], scratch: &Path) -> Result<()> {
    let default = [format!("{CANDLE}/quantized.cu")];
    let compile = if compile.is_empty() { &default } else { compile };
    // A jobserver without a token, as that of a build whose other jobs take every core.
    let pipe = scratch.join("tokens");
    gpukernel_benches::run(Command::new("mkfifo").arg(&pipe))?;
    let (artifacts, mut usages) =
        (["one", "all"].map(|it| scratch.join(it)), [Usage::default(); 2]);
    let times = medians(3, 2, |side| {
        let mut tool = tool();
        tool.args(["compile", "--quiet"]).args(compile).arg("-o").arg(&artifacts[side]);
        tool.env("GPUKERNEL_CACHE", "/dev/null").env_remove("CARGO_MAKEFLAGS");
        if side == 0 {
            tool.env("CARGO_MAKEFLAGS", format!("--jobserver-auth=fifo:{}", pipe.display()));
        }
        time(|| Usage::of(&mut tool).map(|usage| usages[side] = usage))
    })?;
    if fs::read(&artifacts[0])? != fs::read(&artifacts[1])? {
        return Err("the two artifacts differ".into());
    }
    println!("workers      clock  CPU time    MiB");
    let all = std::thread::available_parallelism()?.get();
    for ((workers, time), usage) in [1, all].into_iter().zip(&times).zip(usages) {
        println!("{workers:7} {time:>10.2?} {:>9.2?} {:6.0}", usage.cpu, usage.mebibytes);
    }
    println!("{:.2} times faster", times[0].div_duration_f64(times[1]));
    Ok(())
}
