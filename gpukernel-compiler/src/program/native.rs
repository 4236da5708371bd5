//! Runs clang as an ordinary compiler for this machine.

use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::{Command, Output};

use gpukernel_abi::Diagnostic;
use inkwell::module::Module;

use crate::frontend::toolchain;

const FLAGS: [&str; 4] = ["--no-default-config", "-fPIC", "-w", "-fno-crash-diagnostics"];

/// Optimises a module as `flags` say, and gives its machine code.
pub fn object(module: &Module<'_>, root: &Path, flags: &[String]) -> Result<Vec<u8>, Diagnostic> {
    let flags: Vec<_> = flags.iter().map(String::as_str).chain(["-c", "-x", "ir"]).collect();
    compile(module.write_bitcode_to_memory().as_slice(), root, &flags)
}

pub fn compile_c(text: &str, flags: &[&str]) -> Result<Vec<u8>, Diagnostic> {
    compile(text.as_bytes(), ".".as_ref(), &[flags, &["-x", "c"]].concat())
}

/// Those of `flags` that clang rejects.
pub fn unknown_flags(flags: &[&str]) -> Result<Vec<String>, Diagnostic> {
    let accepts = |flags: &[&str]| {
        let flags = [flags, &["-fsyntax-only", "-x", "c++"]].concat();
        run(&[], ".".as_ref(), &flags).map(|output| output.status.success())
    };
    let mut unknown = Vec::new();
    if !flags.is_empty() && !accepts(flags)? {
        for &flag in flags {
            unknown.extend((!accepts(&[flag])?).then(|| flag.to_owned()));
        }
    }
    Ok(unknown)
}

fn compile(input: &[u8], root: &Path, flags: &[&str]) -> Result<Vec<u8>, Diagnostic> {
    let output = run(input, root, flags)?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let (status, said) = (output.status, String::from_utf8_lossy(&output.stderr));
    Err(Diagnostic::error(format!("clang failed on the host code ({status}): {}", said.trim())))
}

fn run(input: &[u8], root: &Path, flags: &[&str]) -> Result<Output, Diagnostic> {
    let clang = toolchain()?.clang;
    let attempt = || -> io::Result<Output> {
        let mut file = tempfile::tempfile()?;
        file.write_all(input)?;
        file.rewind()?;
        let mut command = Command::new(&clang);
        command.current_dir(root).env_remove("CCC_OVERRIDE_OPTIONS").stdin(file);
        command.args(FLAGS).args(flags).args(["-", "-o", "-"]).output()
    };
    attempt()
        .map_err(|error| Diagnostic::error(format!("cannot run `{}`: {error}", clang.display())))
}
