//! Kernels with large functions or many sync points: what their translation and their first
//! result cost, as they are and with ten times the calls.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use gpukernel_benches::Result;
use gpukernel_rt::{Arg, Buffer, Device, LaunchConfig, Module};

use crate::usage::Usage;
use crate::{PACKAGE, translate};

/// Conformance cases. Each ends with its kernel, in which each of [`THREADS`] writes one word.
pub const CASES: [&str; 4] =
    ["calls_curve", "calls_hash", "calls_path_tracer", "warp_many_reductions"];
const THREADS: usize = 128;
const REPEATS: usize = 10;

fn conformance_file(name: &str) -> Result<Vec<u8>> {
    let path = format!("{PACKAGE}/../tests/conformance/{name}");
    Ok(fs::read(&path).map_err(|error| format!("{path}: {error}"))?)
}

pub fn measure(cases: &[String], seconds: u32, scratch: &Path) -> Result<()> {
    println!("{}", Device::open_default()?.name());
    println!("CPU time             translation  ten times ratio  first result  ten times ratio");
    let mut failed = false;
    for case in CASES.iter().filter(|case| cases.is_empty() || cases.iter().any(|it| it == *case)) {
        let both = [1, REPEATS].into_iter().map(|count| costs(case, count, seconds, scratch));
        match both.collect::<Result<Vec<_>>>() {
            Ok(costs) => {
                let [translation, result] = [0, 1].map(|step| {
                    let (once, often) = (costs[0][step].cpu, costs[1][step].cpu);
                    format!("{once:>10.2?} {often:>10.2?} {:5.1}", often.div_duration_f64(once))
                });
                println!("{case:21} {translation}    {result}");
            }
            Err(error) => {
                println!("{case:21} FAILED: {error}");
                failed = true;
            }
        }
    }
    if failed { Err("a case gave no right result in time".into()) } else { Ok(()) }
}

/// The translation and the first result, each in a process of its own with empty caches.
fn costs(case: &str, count: usize, seconds: u32, scratch: &Path) -> Result<[Usage; 2]> {
    let name = format!("{case}_{count}");
    let [source, artifact] = ["cu", "gpk"].map(|it| scratch.join(&name).with_extension(it));
    let text = String::from_utf8(conformance_file(&format!("cases/{case}.cu"))?)?;
    fs::write(&source, repeated(&text, count).ok_or("the case does not end with its kernel")?)?;
    let translation = translate(&source.to_string_lossy(), &[], &artifact)?;

    let caches = tempfile::tempdir()?;
    let mut launch = Command::new("timeout");
    launch.arg(seconds.to_string()).arg(env::current_exe()?).args(["result", case]).arg(&artifact);
    for name in ["GPUKERNEL_CACHE", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"] {
        launch.env(name, caches.path().join(name));
    }
    Ok([translation, Usage::of(&mut launch)?])
}

/// The source with its kernel's body written `count` times. Each copy has an input and an output
/// of its own, so that no compiler can drop it.
fn repeated(source: &str, count: usize) -> Option<String> {
    let kernel = source.rfind("__global__")?;
    let (head, body) = source.split_at(kernel + source[kernel..].find('{')?);
    let copy = format!("{body}\n++in, out += {THREADS};\n");
    Some(format!("{head}{{\n{}}}\n", copy.repeat(count)))
}

/// Launches the kernel once. The first copy of its body must give what nvcc did.
pub fn first_result(case: &str, artifact: &Path) -> Result<()> {
    let words = |name: &str| -> Result<Vec<u32>> {
        let bytes = conformance_file(name)?;
        Ok(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
    };
    let stream = Device::open_default()?.default_stream();
    let input = Buffer::from_slice(&stream, &words("input.bin")?)?;
    let mut output = Buffer::<u32>::zeroed(&stream, THREADS * REPEATS)?;
    let kernel = Module::from_bytes(&fs::read(artifact)?)?.kernel("test")?;
    let args = [Arg::from(&input), Arg::from(&mut output)];
    // SAFETY: each copy reads within the input, and writes one word for each thread.
    unsafe { kernel.launch(&stream, LaunchConfig::new(2, THREADS as u32 / 2), &args) }?;
    if output.to_vec(&stream)?[..THREADS] != words(&format!("expected/{case}.bin"))?[..THREADS] {
        return Err("the result differs from nvcc's".into());
    }
    Ok(())
}
