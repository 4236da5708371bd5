//! The toolkit of the tool under test, and commands that use it.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::OnceLock;
use std::{env, fs};

use libtest_mimic::Failed;

pub fn folder() -> Result<PathBuf, Failed> {
    static FOLDER: OnceLock<Result<PathBuf, Failed>> = OnceLock::new();
    let make = || {
        let mut tool = Command::new(env!("GPUKERNEL_TOOL"));
        tool.args(["gpukernel", "toolkit"]);
        tool.env("GPUKERNEL_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("home"));
        Ok(succeed(&mut tool)?.trim_end().into())
    };
    FOLDER.get_or_init(make).clone()
}

/// An empty folder. Its path is the same in every run, so that compilations are found in the cache.
pub fn scratch(name: &str) -> Result<PathBuf, Failed> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("programs").join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// A command that runs in `at`, and finds our `nvcc`.
pub fn command(program: impl AsRef<Path>, at: &Path) -> Result<Command, Failed> {
    let others = env::var_os("PATH").unwrap_or_default();
    let path = [folder()?.join("bin")].into_iter().chain(env::split_paths(&others));
    let mut command = Command::new("timeout");
    command.arg("600").arg(program.as_ref()).current_dir(at).env("PATH", env::join_paths(path)?);
    // Cargo's would lead to whichever library was built last, and not to the toolkit's.
    command.env_remove("LD_LIBRARY_PATH");
    Ok(command)
}

/// The standard output of a command that must succeed.
pub fn succeed(command: &mut Command) -> Result<String, Failed> {
    let Output { status, stdout, stderr } = command.output()?;
    let [out, err] = [&stdout, &stderr].map(|bytes| String::from_utf8_lossy(bytes));
    match status.success() {
        true => Ok(out.into_owned()),
        false => Err(format!("{command:?} ended with {status}\n{out}{err}").into()),
    }
}
