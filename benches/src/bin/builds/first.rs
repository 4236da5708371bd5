//! What a driver's builds cost a program. Each time is that of a whole process, with its exit.

use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use gpukernel_abi::Artifact;
use gpukernel_benches::{Result, medians, run, time};
use gpukernel_rt::{Arg, Buffer, Device, LaunchConfig, Module};

use crate::{CANDLE, translate};

/// The kernel of quantized.cu that is launched, and embedded alone.
const QUANTISED: &str = "mul_mat_vec_q4_0_q8_1_cuda1";
/// The kernels of that file that are built ahead.
const FAMILY: &str = "mul_mat_vec_*_cuda1";

/// Runs this program with our cache in `cache`. The driver's own cache is always empty.
fn process(words: &[&str], artifact: &Path, cache: &Path) -> Result<Duration> {
    let driver_cache = tempfile::tempdir()?;
    let mut process = Command::new(env::current_exe()?);
    process.args(words).arg(artifact).env("GPUKERNEL_CACHE", cache);
    process.envs(["POCL_CACHE_DIR", "CUDA_CACHE_PATH"].map(|name| (name, driver_cache.path())));
    time(|| run(&mut process))
}

pub fn launches(scratch: &Path) -> Result<()> {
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
    let times = medians(7, 3, |side| {
        if side == 1 {
            cache = tempfile::tempdir()?;
        }
        // No folder can be made under a file.
        process(&["launch"], &artifact, if side == 0 { &artifact } else { cache.path() })
    })?;
    for (what, time) in ["without a cache", "filling it", "from it"].iter().zip(&times) {
        println!("{what:16} {time:>9.2?} {:6.2}", time.div_duration_f64(times[0]));
    }
    Ok(())
}

pub fn launch(artifact: &Path) -> Result<()> {
    let stream = Device::open_default()?.default_stream();
    let (blocks, mut product) =
        (Buffer::<u8>::zeroed(&stream, 36)?, Buffer::<f32>::zeroed(&stream, 1)?);
    let kernel = Module::from_bytes(&fs::read(artifact)?)?.kernel(QUANTISED)?;
    let pointers = [Arg::from(&blocks), Arg::from(&blocks), Arg::from(&mut product)];
    let args = Vec::from_iter(pointers.into_iter().chain([32, 1, 32, 1].map(Arg::from)));
    // SAFETY: the matrix and the vector are one block each, of at most 36 bytes.
    unsafe { kernel.launch(&stream, LaunchConfig::new(1, (32, 4)), &args) }?;
    Ok(stream.synchronize()?)
}

pub fn ahead(scratch: &Path) -> Result<()> {
    let artifact = scratch.join("output");
    translate(&format!("{CANDLE}/quantized.cu"), &["--only", FAMILY], &artifact)?;
    let count = Module::from_bytes(&fs::read(&artifact)?)?.kernels().count();
    let cores = std::thread::available_parallelism()?;
    println!("{count} kernels on {}, with {cores} cores", Device::open_default()?.name());
    let mut cache = tempfile::tempdir()?;
    let times = medians(3, 3, |side| {
        if side < 2 {
            cache = tempfile::tempdir()?;
        }
        process(
            if side == 1 { &["build", "--together"] } else { &["build"] },
            &artifact,
            cache.path(),
        )
    })?;
    for (what, time) in ["one after another", "side by side", "from the cache"].iter().zip(&times) {
        println!("{what:18} {time:>9.2?} {:6.2}", time.div_duration_f64(times[0]));
    }
    Ok(())
}

pub fn build(artifact: &Path, together: bool) -> Result<()> {
    let (device, module) = (Device::open_default()?, Module::from_bytes(&fs::read(artifact)?)?);
    match together {
        true => Ok(module.build(&device)?),
        false => Ok(module.kernels().try_for_each(|kernel| kernel.build(&device))?),
    }
}
