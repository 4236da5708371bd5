//! The same CUDA sources through nvcc and through gpukernel, on one NVIDIA GPU.

mod amd;
mod features;
mod measure;
mod warps;

use std::collections::BTreeSet;
use std::env;
use std::path::{self, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use gpukernel_benches::Result;
use gpukernel_benches::cuda::Cuda;
use gpukernel_benches::suite::arguments::Gpu;
use gpukernel_benches::suite::cases::{CASES, Case, SGEMM_TILED};
use gpukernel_benches::suite::sources::Folder;
use gpukernel_rt::Device;

use features::FEATURE_CASES;
use measure::{Times, Way, measure};
use warps::WARP_CASES;

struct Table {
    title: &'static str,
    cases: &'static [Case],
    ways: &'static [Way],
}

const WARPS: Table = Table {
    title: "warp kernel",
    cases: &WARP_CASES,
    ways: &[Way::Native, Way::Portable, Way::Wave],
};

const TABLES: [Table; 4] = [
    Table { title: "kernel", cases: &CASES, ways: &[Way::Native, Way::General] },
    Table { title: "barriers only", cases: &[SGEMM_TILED], ways: &[Way::Native, Way::Portable] },
    WARPS,
    Table { title: "emulated feature", cases: &FEATURE_CASES, ..WARPS },
];

/// Times the same CUDA sources through nvcc and through gpukernel
#[derive(Parser)]
struct Options {
    /// Only write the sources and their artifacts to this folder, for a machine without clang
    #[arg(long, value_name = "FOLDER", conflicts_with = "from")]
    pack: Option<PathBuf>,
    /// Take the sources and their artifacts from a packed folder
    #[arg(long, value_name = "FOLDER")]
    from: Option<PathBuf>,
    /// Keep the artifacts in this folder, apart from the sources: own/warps.gpk for own/warps.cu
    #[arg(long, value_name = "FOLDER")]
    artifacts: Option<PathBuf>,
    /// Also time the kernels as this other build of cargo-gpukernel compiles them. A packed
    /// folder keeps its artifacts
    #[arg(long, value_name = "TOOL", conflicts_with = "from")]
    against: Option<PathBuf>,
    /// Time nothing, but print the registers and spills that AMD's compiler gives each kernel. This
    /// needs no GPU
    #[arg(long, conflicts_with_all = ["pack", "against"])]
    amd: bool,
    /// Take only the table of warp kernels
    #[arg(long)]
    warps: bool,
    /// Take only these kernels
    #[arg(value_parser = kernel_names())]
    kernels: Vec<String>,
}

fn kernel_names() -> PossibleValuesParser {
    BTreeSet::from_iter(TABLES.iter().flat_map(|it| it.cases).map(|case| case.kernel)).into()
}

impl Options {
    fn tables(&self) -> &'static [Table] {
        if self.warps { &[WARPS] } else { &TABLES }
    }

    fn cases(&self, table: &Table) -> Vec<&'static Case> {
        let is_named = |case: &Case| self.kernels.iter().any(|name| name == case.kernel);
        table.cases.iter().filter(|case| self.kernels.is_empty() || is_named(case)).collect()
    }
}

fn main() -> Result<ExitCode> {
    let (options, temporary) = (Options::parse(), tempfile::tempdir()?);
    let named = options.pack.as_deref().or(options.from.as_deref());
    let path = path::absolute(named.unwrap_or(temporary.path()))?;
    let folder = Folder {
        artifacts: path::absolute(options.artifacts.as_ref().unwrap_or(&path))?,
        path,
        cases: options.tables().iter().flat_map(|table| options.cases(table)).collect(),
    };
    if folder.cases.is_empty() {
        return Err("none of these is a warp kernel".into());
    }
    if options.from.is_none() {
        folder.fill(options.against.as_ref().map(path::absolute).transpose()?.as_deref())?;
    }
    if options.pack.is_some() {
        return Ok(ExitCode::SUCCESS);
    }
    if options.amd {
        return amd::report(&folder);
    }
    // With an earlier run's choices, no launch would have the general build.
    // SAFETY: no other thread is running.
    unsafe { env::set_var("GPUKERNEL_CACHE", temporary.path().join("cache")) };
    let device = Device::open_default()?;
    let gpu = Gpu { stream: device.default_stream(), cuda: Cuda::beside(&device)? };
    folder.run_nvcc()?;

    println!("{} ({}), time over nvcc's", device.name(), device.driver_version());
    let mut status = ExitCode::SUCCESS;
    for table in options.tables() {
        let cases = options.cases(table);
        if !cases.is_empty() && !run(&gpu, &folder, table, &cases) {
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}

/// Prints a table, and returns whether every kernel gave nvcc's results.
fn run(gpu: &Gpu, folder: &Folder, table: &Table, cases: &[&Case]) -> bool {
    let names = table.ways.iter().map(|way| format!("{:>12} ", way.name()));
    println!("\n{:28} {:>9}{}", table.title, "nvcc", String::from_iter(names));
    let mut rows = Vec::new();
    for case in cases {
        match measure(gpu, folder, case, table.ways) {
            Ok(times) => {
                let cells =
                    ratios(&times).zip(&times.ours).map(|(ratio, it)| (ratio, it.fell_back));
                print_row(table, &format!("{:28} {:>9.2?}", case.kernel, times.nvcc), cells);
                rows.push(times);
            }
            Err(error) => println!("{:28} FAILED: {error}", case.kernel),
        }
    }
    let columns = 0..rows.iter().map(|times| times.ours.len()).min().unwrap_or(0);
    let column = |index| rows.iter().filter_map(move |times| ratios(times).nth(index));
    if rows.len() > 1 {
        let mean = |index| (column(index).map(f64::ln).sum::<f64>() / rows.len() as f64).exp();
        let title = format!("geometric mean of {}", rows.len());
        print_row(table, &title, columns.clone().map(|index| (mean(index), false)));
        print_row(table, "worst", columns.map(|index| (column(index).fold(0.0, f64::max), false)));
    }
    if rows.iter().flat_map(|times| &times.ours).any(|it| it.fell_back) {
        println!("* ran as portable, for want of such a program");
    }
    rows.len() == cases.len()
}

fn ratios(times: &Times) -> impl Iterator<Item = f64> {
    times.ours.iter().map(|ours| ours.time.div_duration_f64(times.nvcc))
}

/// Each cell is a ratio, and whether it gets a star. The other tool's have a line of their own.
fn print_row(table: &Table, title: &str, cells: impl Iterator<Item = (f64, bool)>) {
    let cell = |(ratio, star)| format!("{ratio:12.2}{}", if star { '*' } else { ' ' });
    let cells = Vec::from_iter(cells.map(cell));
    for (title, cells) in [title, "  the other build"].iter().zip(cells.chunks(table.ways.len())) {
        println!("{title:38}{}", cells.concat().trim_end());
    }
}
