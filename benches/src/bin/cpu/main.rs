//! CUDA kernels under the `cpu` lowering, beside the same jobs as plain loops.

mod loops;
mod measure;
mod ordinary;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use gpukernel_benches::Result;
use gpukernel_benches::suite::cases::{CASES, Case};
use gpukernel_benches::suite::sources::Folder;
use gpukernel_rt::{Device, DeviceKind, Lowering};

use loops::{FLAGS, Loops};
use measure::{Bench, Times};
use ordinary::ORDINARY_CASES;

/// Times the cpu lowering beside plain loops. GPUKERNEL_TOOL names the compiler
#[derive(Parser)]
struct Options {
    /// Only write the sources and their artifacts to this folder, for a machine without clang
    #[arg(long, value_name = "FOLDER", conflicts_with = "from")]
    pack: Option<PathBuf>,
    /// Take the artifacts from a packed folder
    #[arg(long, value_name = "FOLDER")]
    from: Option<PathBuf>,
    /// Also time the kernels as this other build of cargo-gpukernel compiles them. A packed
    /// folder keeps its artifacts
    #[arg(long, value_name = "TOOL", conflicts_with = "from")]
    against: Option<PathBuf>,
    /// The threads of each side, on PoCL. The default is one for each core
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    threads: Option<u32>,
    /// For a busy machine: one thread on each side, and the least processor time of any round
    #[arg(long, conflicts_with = "threads")]
    steady: bool,
    /// Time each kernel's first build, which knows nothing of its launch
    #[arg(long)]
    general: bool,
    /// Take only the kernels whose names contain one of these
    kernels: Vec<String>,
}

impl Options {
    fn cases(&self) -> Result<Vec<&'static Case>> {
        let all = || CASES.iter().chain(&ORDINARY_CASES);
        let is_unknown = |name: &&String| !all().any(|case| case.kernel.contains(*name));
        if let Some(name) = self.kernels.iter().find(is_unknown) {
            let known = Vec::from_iter(all().map(|case| case.kernel)).join(", ");
            return Err(format!("no kernel's name contains `{name}`; there are {known}").into());
        }
        let is_named = |case: &Case| self.kernels.iter().any(|name| case.kernel.contains(name));
        Ok(all().filter(|case| self.kernels.is_empty() || is_named(case)).collect())
    }
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    if let Some(threads) = options.threads.or(options.steady.then_some(1)) {
        // The name changed with PoCL 4.
        for name in ["POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"] {
            // SAFETY: there is no other thread yet.
            unsafe { std::env::set_var(name, threads.to_string()) };
        }
    }
    if options.general {
        // SAFETY: there is no other thread yet.
        unsafe { std::env::set_var("GPUKERNEL_SPECIALIZE", "0") };
    }
    let temporary = tempfile::tempdir()?;
    let named = options.pack.as_deref().or(options.from.as_deref());
    let path = std::path::absolute(named.unwrap_or(temporary.path()))?;
    let folder = Folder { artifacts: path.clone(), path, cases: options.cases()? };
    if options.from.is_none() {
        folder.fill(options.against.as_ref().map(std::path::absolute).transpose()?.as_deref())?;
    }
    if options.pack.is_some() {
        return Ok(ExitCode::SUCCESS);
    }

    let device = Device::open_default()?.with_lowering(Lowering::Cpu);
    if device.kind() != DeviceKind::Cpu {
        return Err(format!("{} is no CPU; choose one with GPUKERNEL_DEVICE", device.name()).into());
    }
    let threads = device.limits().compute_units;
    let (stream, loops) = (device.default_stream(), Loops::build(threads)?);
    println!("{} ({}), beside g++ {}", device.name(), device.driver_version(), FLAGS.join(" "));
    println!("Threads on each side: {threads}\n");
    let is_right = print_table(&Bench { stream, loops, is_steady: options.steady }, &folder)?;
    Ok(if is_right { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Returns whether every kernel gave the loops' results.
fn print_table(bench: &Bench, folder: &Folder) -> Result<bool> {
    let builds = folder.read(folder.cases[0].source)?.len();
    let titles = ["Loops, ms", "`cpu`, ms", "First, s", "Over loops", "The other"];
    let titles = Vec::from_iter(titles[..3 + builds].iter().map(|title| title.to_string()));
    print_row("Kernel", titles.iter().cloned());
    println!("|---|{}", "--:|".repeat(titles.len()));

    let mut rows: Vec<Vec<f64>> = Vec::new();
    for case in &folder.cases {
        match bench.measure(case, &folder.read(case.source)?) {
            Ok(Times { loops, ours, first }) => {
                let ratios = Vec::from_iter(ours.iter().map(|it| it.div_duration_f64(loops)));
                let times = [loops * 1000, ours[0] * 1000, first].map(|it| it.as_secs_f64());
                let cells = times.iter().chain(&ratios).map(|number| format!("{number:.2}"));
                print_row(&format!("`{}`", case.kernel), cells);
                rows.push(ratios);
            }
            Err(error) => println!("| `{}` | FAILED: {error} |", case.kernel),
        }
    }
    let summarise = |title, summary: fn(Vec<f64>) -> f64| {
        let column = |build| rows.iter().filter_map(|row| row.get(build)).copied().collect();
        let cells = (0..builds).map(|build| format!("**{:.2}**", summary(column(build))));
        print_row(title, vec![String::new(); 3].into_iter().chain(cells));
    };
    if rows.len() > 1 {
        summarise("**geometric mean**", |all| {
            (all.iter().map(|ratio| ratio.ln()).sum::<f64>() / all.len() as f64).exp()
        });
        summarise("**worst**", |all| all.into_iter().fold(0.0, f64::max));
    }
    Ok(rows.len() == folder.cases.len())
}

fn print_row(title: &str, cells: impl Iterator<Item = String>) {
    println!("| {title:29} |{}", String::from_iter(cells.map(|cell| format!(" {cell:>10} |"))));
}
