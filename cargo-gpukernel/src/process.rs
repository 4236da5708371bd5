//! This program, and the cargo that started it.

use std::env;
use std::process::{Command, ExitCode, ExitStatus};

use gpukernel_build::store::Tool;

/// The exit status of every failure, as it is cargo's.
pub const FAILURE: u8 = 101;

/// A child's status as our own.
pub fn exit_code(status: ExitStatus) -> ExitCode {
    let code = status.code().and_then(|code| u8::try_from(code).ok());
    code.unwrap_or(FAILURE).into()
}

/// This program. Every compilation is a child process, so that a crash is reported as one.
pub fn own_tool() -> anyhow::Result<Tool> {
    Ok(Tool::at(&env::current_exe()?)?)
}

/// The cargo that started this program, if one did.
pub fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}
