//! The static library that stands for each of CUDA's. It is a real archive, and no linker script,
//! because rustc unpacks what it links as `static=`.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, ensure};

pub const EMPTY: &[u8] = b"!<arch>\n";
const SOURCE: &str = include_str!("forwarder.c");

/// An archive that forwards each function of the shared library.
pub fn forwarding_to(library: &Path) -> anyhow::Result<Vec<u8>> {
    let scratch = tempfile::tempdir()?;
    let run = |command: &mut Command| {
        let name = command.get_program().display().to_string();
        let output = command.current_dir(&scratch).output();
        let output = output.with_context(|| format!("cannot run `{name}`"))?;
        ensure!(output.status.success(), "`{name}`: {}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    };
    let symbols = run(Command::new("nm").args(["-D", "-P", "--defined-only"]).arg(library))?;
    let functions = symbols.lines().filter_map(|line| Some(line.split_once(" T ")?.0));
    let functions = functions.filter(|name| !["_init", "_fini"].contains(name));
    let entries: String = functions.map(|name| format!("ENTRY({name})\n")).collect();
    fs::write(scratch.path().join("entries.h"), entries)?;
    fs::write(scratch.path().join("forwarder.c"), SOURCE)?;
    let bytes = library.as_os_str().as_encoded_bytes().iter();
    let fallback =
        format!("-DFALLBACK=\"{}\"", String::from_iter(bytes.map(|it| format!("\\{it:03o}"))));
    run(Command::new("cc").args(["-c", "-w", "-fPIC", &fallback, "forwarder.c"]))?;
    run(Command::new("ar").args(["qcsD", "forwarder.a", "forwarder.o"]))?;
    Ok(fs::read(scratch.path().join("forwarder.a"))?)
}
