//! Checks that some test source names each function that our headers declare for the device.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::process::Command;

use gpukernel_tests::library::Result;
use walkdir::WalkDir;

const TESTS: &str = env!("CARGO_MANIFEST_DIR");
const FLAGS: &str = "-x cuda --cuda-device-only --cuda-gpu-arch=sm_90 --cuda-feature=+ptx85 \
    -nocudainc -nocudalib -std=c++17 -w -fsyntax-only -fno-color-diagnostics -Xclang -ast-dump";

/// The C library's `assert` expands to these.
const REACHED_BY_MACRO: [&str; 2] = ["__assert_fail", "__assert_rtn"];

pub fn check() -> Result<()> {
    let dump = syntax_tree()?;
    let declared = device_functions(&dump);
    assert!(declared.contains("sinf") && declared.contains("__vadd4"));

    let mut sources = REACHED_BY_MACRO.join(" ");
    for entry in WalkDir::new(TESTS) {
        let path = entry?.into_path();
        if path.extension().is_some_and(|it| it == "cu" || it == "h") {
            sources += &String::from_utf8_lossy(&fs::read(path)?);
        }
    }
    let code = sources.lines().filter_map(|line| line.split("//").next());
    let words = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let used: HashSet<_> = words.collect();
    let untested: Vec<_> = declared.iter().filter(|it| !used.contains(*it)).collect();
    assert!(untested.is_empty(), "no test uses {untested:?}");
    Ok(())
}

/// clang's dump of a file that includes every public header.
fn syntax_tree() -> Result<String> {
    let include = Path::new(TESTS).join("../gpukernel-compiler/include");
    let mut command = Command::new(gpukernel_compiler::toolchain().map_err(|e| e.message)?.clang);
    command.args(FLAGS.split(' ')).arg("-isystem").arg(&include);
    command.arg("-isystem").arg(include.join("without_cccl"));
    command.args(["-include", "cuda_runtime.h"]);
    let entries = WalkDir::new(&include).sort_by_file_name().into_iter();
    // Those before CCCL's only configure that package.
    let is_inner = |name: &OsStr| name == "gpukernel" || name == "before_cccl";
    for entry in entries.filter_entry(|it| it.depth() != 1 || !is_inner(it.file_name())) {
        let entry = entry?;
        if entry.file_type().is_file() {
            command.arg("-include").arg(entry.path().strip_prefix(&include)?);
        }
    }
    let output = command.arg("-").output()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// The names of the functions with a written `__device__`, other than operators and internals.
fn device_functions(dump: &str) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    let mut ancestors: Vec<&str> = Vec::new();
    for line in dump.lines() {
        let node = line.trim_start_matches(['|', '`', '-', ' ']);
        ancestors.truncate((line.len() - node.len()) / 2);
        if node.starts_with("CUDADeviceAttr") && !node.ends_with("Implicit") {
            let is_function =
                |it: &&&str| it.starts_with("FunctionDecl") || it.starts_with("CXXMethodDecl");
            let is_internal = ancestors.iter().any(|it| is_internal(it));
            names.extend(
                ancestors.last().filter(is_function).filter(|_| !is_internal).map(|it| name(it)),
            );
        }
        ancestors.push(node);
    }
    names
}

fn is_internal(node: &str) -> bool {
    let head = node.split('\'').next().unwrap_or(node);
    let marks = [" __gk", " __detail", " operator"];
    marks.iter().any(|mark| head.contains(mark)) || head.ends_with(" std")
}

/// A function's name stands just before its quoted type.
fn name(node: &str) -> &str {
    let head = node.split(" '").next().unwrap_or(node);
    head.rsplit(' ').next().unwrap_or(head)
}
