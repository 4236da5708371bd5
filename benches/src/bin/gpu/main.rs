//! The same CUDA sources through nvcc and through gpukernel, on one NVIDIA GPU.

mod arguments;
mod cases;
mod sources;

use std::path::{self, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use gpukernel_benches::cuda::Cuda;
use gpukernel_benches::{Result, medians, time};
use gpukernel_rt::{Device, Kernel, Lowering, Module, Stream};

use arguments::{Arguments, Gpu};
use cases::{CASES, Case};
use sources::Folder;

const ROUNDS: usize = 9;
/// How long one side runs launches back to back, so that the cost of waiting does not count.
const BATCH: Duration = Duration::from_millis(10);
/// The kernel that is also timed under the `portable` lowering.
const PORTABLE: &str = "sgemm_tiled";

/// Times the same CUDA sources through nvcc and through gpukernel
#[derive(Parser)]
struct Options {
    /// Only write the sources and their artifacts to this folder, for a machine without clang
    #[arg(long, value_name = "FOLDER", conflicts_with = "from")]
    pack: Option<PathBuf>,
    /// Take the sources and their artifacts from a packed folder
    #[arg(long, value_name = "FOLDER")]
    from: Option<PathBuf>,
    /// Also time the kernels as this other build of cargo-gpukernel compiles them. A packed
    /// folder keeps its artifacts
    #[arg(long, value_name = "TOOL", conflicts_with = "from")]
    against: Option<PathBuf>,
    /// Time only these kernels
    #[arg(value_parser = CASES.map(|case| case.kernel))]
    kernels: Vec<String>,
}

fn main() -> Result<ExitCode> {
    let (options, temporary) = (Options::parse(), tempfile::tempdir()?);
    let named = options.pack.as_deref().or(options.from.as_deref());
    let folder = Folder(path::absolute(named.unwrap_or(temporary.path()))?);
    if options.from.is_none() {
        folder.fill(options.against.map(path::absolute).transpose()?.as_deref())?;
    }
    if options.pack.is_some() {
        return Ok(ExitCode::SUCCESS);
    }
    let device = Device::open_default()?;
    let gpu = Gpu { stream: device.default_stream(), cuda: Cuda::beside(&device)? };
    folder.run_nvcc()?;

    println!("{} ({})", device.name(), device.driver_version());
    println!("{:28}      nvcc  gpukernel ratio  specialised ratio", "kernel");
    let wanted = |name: &str| options.kernels.iter().any(|wanted| wanted == name);
    let (mut ratios, mut status) = (Vec::new(), ExitCode::SUCCESS);
    for case in (CASES.iter()).filter(|case| options.kernels.is_empty() || wanted(case.kernel)) {
        match measure(&gpu, &folder, case) {
            Ok(times) => ratios.push(report(case, &times)),
            Err(error) => {
                println!("{:28} FAILED: {error}", case.kernel);
                status = ExitCode::FAILURE;
            }
        }
    }
    let [plain, specialised] = [0, 1].map(|side| {
        let logarithms = ratios.iter().map(|ratios| ratios[side].ln());
        (logarithms.sum::<f64>() / ratios.len() as f64).exp()
    });
    let title = format!("geometric mean of {}", ratios.len());
    println!("{title:49} {plain:5.3} {specialised:18.3}");
    Ok(status)
}

struct Times {
    nvcc: Duration,
    /// This and the next hold the plain kernel's time and the specialised one's.
    ours: [Duration; 2],
    others: Option<[Duration; 2]>,
    portable: Option<Duration>,
}

/// Prints a row, and returns its ratios.
fn report(case: &Case, times: &Times) -> [f64; 2] {
    let [plain, specialised] = times.ours.map(|ours| ours.div_duration_f64(times.nvcc));
    println!(
        "{:28} {:>9.2?} {:>10.2?} {plain:5.2} {:>12.2?} {specialised:5.2}",
        case.kernel, times.nvcc, times.ours[0], times.ours[1]
    );
    if let Some(others) = times.others {
        let ratios = [0, 1].map(|side| times.ours[side].div_duration_f64(others[side]));
        println!(
            "{:38} {:>10.2?} {:5.3} {:>12.2?} {:5.3}",
            "  the other build, and this over it", others[0], ratios[0], others[1], ratios[1]
        );
    }
    if let Some(portable) = times.portable {
        let ratio = portable.div_duration_f64(times.ours[0]);
        println!("{:38} {portable:>10.2?} {ratio:5.2}", "  portable, over native");
    }
    [plain, specialised]
}

/// Compares the outputs, and then times nvcc's kernel, ours, ours specialised, and perhaps the other
/// build's two and ours under `portable`.
fn measure(gpu: &Gpu, folder: &Folder, case: &Case) -> Result<Times> {
    let is_wanted = |kernel: &Kernel| {
        let qualified = kernel.name().split('<').next().unwrap_or_default();
        qualified.rsplit("::").next() == Some(case.kernel)
    };
    let find =
        |module: Module| module.kernels().find(is_wanted).ok_or("the artifact lacks this kernel");
    let kernel = find(folder.module(case.source)?)?;
    let other = folder.others_module(case.source)?.map(find).transpose()?;
    let function = (gpu.cuda).function(&folder.cubin(case.source), kernel.symbol())?;
    let mut ours: Vec<(Kernel, Stream)> = Vec::new();
    for kernel in [&kernel].into_iter().chain(&other) {
        ours.push((kernel.clone(), gpu.stream.clone()));
        ours.push((kernel.specialize(case.sizes)?, gpu.stream.clone()));
    }
    if case.kernel == PORTABLE {
        let portable = gpu.stream.device().with_lowering(Lowering::Portable);
        ours.push((kernel, portable.default_stream()));
    }

    let (config, mut arguments) = (case.launch)(gpu)?;
    let launch = |side: usize, count: u32, arguments: &mut Arguments| {
        if side == 0 {
            let params = Vec::from_iter(arguments.iter().map(|it| it.for_cuda()));
            // SAFETY: a case's arguments have the types and the sizes that its kernel needs.
            (0..count).try_for_each(|_| unsafe { function.launch(config, &params) })?;
            return gpu.cuda.synchronize();
        }
        let (kernel, stream) = &ours[side - 1];
        let args = Vec::from_iter(arguments.iter_mut().map(|it| it.for_gpukernel()));
        // SAFETY: likewise.
        (0..count).try_for_each(|_| unsafe { kernel.launch(stream, config, &args) })?;
        Ok(stream.synchronize()?)
    };

    launch(0, 1, &mut arguments)?;
    for side in 1..=ours.len() {
        launch(side, 1, &mut arguments)?;
        (arguments.iter_mut()).try_for_each(|argument| argument.check_and_reset())?;
    }
    let once = time(|| launch(0, 1, &mut arguments))?;
    let count = BATCH.div_duration_f64(once).ceil() as u32;
    let times = medians(ROUNDS, 1 + ours.len(), |side| {
        // The GPU takes a while to change between CUDA's context and OpenCL's.
        launch(side, 1, &mut arguments)?;
        Ok(time(|| launch(side, count, &mut arguments))? / count)
    })?;
    Ok(Times {
        nvcc: times[0],
        ours: [times[1], times[2]],
        others: other.map(|_| [times[3], times[4]]),
        portable: times.last().copied().filter(|_| case.kernel == PORTABLE),
    })
}
