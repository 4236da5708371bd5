//! The `cargo gpukernel` command, as a library so that a package can build the tool with itself.

mod arguments;
mod commands;
mod json;
mod nvcc;
mod process;
mod serve;
mod shell;
mod toolkit;
mod workspace;

use std::process::ExitCode;
use std::{env, io};

use gpukernel_build::store::protocol::{self, Task};

use arguments::Arguments;
use process::{FAILURE, own_tool};
use shell::Shell;

/// Runs the command with this process's arguments.
pub fn main() -> ExitCode {
    // SAFETY: the process has opened nothing yet that could be taken for the jobserver's pipe.
    if let Ok(jobserver) = unsafe { jobserver::Client::from_env_ext(true) }.client {
        gpukernel_compiler::share_cores_through(jobserver);
    }
    let first = env::args_os().nth(1).unwrap_or_default();
    if let Some(task) = first.to_str().and_then(Task::from_argument) {
        return serve::serve(task).map_or_else(
            |error| {
                eprintln!("{error}");
                ExitCode::from(FAILURE)
            },
            |()| ExitCode::SUCCESS,
        );
    }
    let arguments = Arguments::from_environment();
    let shell = Shell::new(&arguments.output);
    commands::run(&arguments.command, &arguments.forwarded, &shell).unwrap_or_else(|error| {
        let kind = error.downcast_ref().map(io::Error::kind);
        if kind == Some(io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        shell.error(format_args!("{error:#}"));
        ExitCode::from(FAILURE)
    })
}

/// The whole `main` of a build script that makes itself its package's tool, so that plain
/// `cargo build` needs no `cargo install` first.
///
/// Cargo runs the script without arguments, and it points `GPUKERNEL_TOOL` at itself. The macro
/// runs it with arguments, and it is the command.
pub fn build_script() -> ExitCode {
    if env::args_os().len() > 1 {
        return main();
    }
    println!("cargo::rerun-if-changed=build.rs");
    match own_tool() {
        Ok(own) => println!("cargo::rustc-env={}={}", protocol::VARIABLE, own.path().display()),
        Err(error) => println!("cargo::error={error}"),
    }
    ExitCode::SUCCESS
}
