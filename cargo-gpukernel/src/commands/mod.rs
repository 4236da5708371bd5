//! One module a subcommand.

mod build;
mod clangd;
mod clean;
mod compile;
mod devices;
mod doctor;
mod init;
mod inspect;
mod profile;
mod sources;
mod vendor;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Subcommand;

use self::build::Build;
use crate::process::own_tool;
use crate::shell::Shell;
use crate::toolkit::Toolkit;
use crate::workspace::Mode;

#[derive(Subcommand)]
pub enum Command {
    /// Compile the kernels, then run `cargo build`
    #[command(alias = "b", after_help = FORWARDED)]
    Build(Build),
    /// Compile the kernels, then run `cargo check`
    #[command(alias = "c", after_help = FORWARDED)]
    Check(Build),
    /// Compile the kernels, then run `cargo run`
    #[command(alias = "r", after_help = FORWARDED)]
    Run(Build),
    /// Compile the kernels, then run `cargo test`
    #[command(alias = "t", after_help = FORWARDED)]
    Test(Build),
    /// Compile the kernels, then run `cargo bench`
    #[command(after_help = FORWARDED)]
    Bench(Build),
    /// Compile the kernels, then run `cargo clippy`
    #[command(after_help = FORWARDED)]
    Clippy(Build),
    /// Compile the kernels, then run `cargo doc`
    #[command(alias = "d", after_help = FORWARDED)]
    Doc(Build),
    /// Take nvcc's command line, and build a program for any OpenCL device
    Nvcc,
    /// Print a folder that is laid out as a CUDA toolkit, for CUDA_HOME, make and CMake
    Toolkit,
    /// Compile one .cu, .ll, .bc or .cl file to an artifact
    Compile(compile::Compile),
    /// Show the kernels, flattened arguments or generated code of a source or an artifact
    Inspect(inspect::Inspect),
    /// Write artifacts into the package, so that its users need neither this tool nor clang
    Vendor(vendor::Vendor),
    /// Add a first kernel to a package
    Init(init::Init),
    /// Write what clangd needs to read the package's .cu files
    Clangd(clangd::Clangd),
    /// List the OpenCL devices, their limits and the lowering that each gets
    Devices(devices::Devices),
    /// Check clang, the OpenCL loader and each device, and say how to fix what is wrong
    Doctor,
    /// Empty the caches of artifacts, driver binaries and tuning
    Clean,
    /// What `doctor` runs for each device, in a process that a driver may crash
    #[command(hide = true)]
    Probe { artifact: PathBuf, kernel: String },
}

const FORWARDED: &str = "Every other argument of the cargo command works too.";

/// `forwarded` is what the user wrote for cargo or nvcc.
pub fn run(command: &Command, forwarded: &[OsString], shell: &Shell) -> anyhow::Result<ExitCode> {
    let wrap = |mode, options| build::run(mode, options, forwarded, shell);
    match command {
        Command::Build(options) | Command::Check(options) | Command::Clippy(options) => {
            return wrap(Mode::Build, options);
        }
        Command::Doc(options) => return wrap(Mode::Doc, options),
        Command::Run(options) => return wrap(Mode::Run, options),
        Command::Test(options) => return wrap(Mode::Test, options),
        Command::Bench(options) => return wrap(Mode::Bench, options),
        Command::Nvcc => return crate::nvcc::run(forwarded, shell),
        Command::Toolkit => {
            let toolkit = Toolkit::complete(&own_tool()?, shell)?;
            writeln!(std::io::stdout(), "{}", toolkit.folder().display())?;
        }
        Command::Compile(command) => command.run(shell)?,
        Command::Inspect(command) => command.run(shell)?,
        Command::Vendor(command) => command.run(shell)?,
        Command::Init(command) => command.run(shell)?,
        Command::Clangd(command) => command.run(shell)?,
        Command::Devices(command) => command.run(shell)?,
        Command::Doctor => doctor::run()?,
        Command::Probe { artifact, kernel } => doctor::probes::run(artifact, kernel)?,
        Command::Clean => clean::run(shell)?,
    }
    Ok(ExitCode::SUCCESS)
}
