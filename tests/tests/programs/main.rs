//! Every case of `programs/`, built by our `nvcc`, against what it prints under NVIDIA's.
//!
//! The programs stay in `target/tmp/programs`.

mod headers;
mod toolkit;

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use gpukernel_build::declaration::CHECKED_VARIABLE;
use libtest_mimic::{Arguments, Failed, Trial};

use crate::toolkit::{command, scratch, succeed};

struct Variant {
    name: &'static str,
    impose: &'static str,
    /// How the names of its cases start. `--ignored` runs the others.
    by_default: &'static [&'static str],
    /// The cases that must be refused, each with what the message says.
    refused: &'static [(&'static str, &'static str)],
}

const NO_SVM: &str = "has no shared virtual memory";

const VARIANTS: &[Variant] = &[
    Variant { name: "plain", impose: "", by_default: &[""], refused: &[] },
    // The driver compiles as the program runs, and is still at it when the program ends.
    Variant { name: "cold", impose: "", by_default: &["unfinished"], refused: &[] },
    Variant {
        name: "checked",
        impose: "",
        by_default: &["aliases", "pointer_arguments", "stored_pointers", "surfaces", "symbols"],
        refused: &[],
    },
    Variant {
        name: "gpu",
        impose: "gpu,specialized",
        by_default: &[
            "assert",
            "constants",
            "host_memory",
            "launches",
            "managed",
            "occupancy",
            "printf",
            "stored_pointers",
            "symbols",
        ],
        refused: &[],
    },
    Variant {
        name: "plain_buffers",
        impose: "costly-svm,specialized",
        by_default: &["aliases", "copies", "pointer_arguments", "pools", "stored_pointers"],
        refused: &[],
    },
    Variant {
        name: "specialized",
        impose: "specialized",
        by_default: &["constants"],
        refused: &[],
    },
    Variant { name: "small", impose: "shared=49152", by_default: &["devices"], refused: &[] },
    Variant {
        name: "no_svm",
        impose: "no-svm",
        by_default: &[
            "copies",
            "host_memory",
            "managed",
            "pointer_arguments",
            "stored_pointers",
            "symbols",
            "textures",
        ],
        refused: &[("heap", NO_SVM), ("managed", NO_SVM), ("stored_pointers", NO_SVM)],
    },
];

fn cases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("programs")
}

/// The folder that holds the program.
fn build(name: &str, checked: bool) -> Result<PathBuf, Failed> {
    let at = scratch(&format!("{}/{name}", if checked { "checked" } else { "plain" }))?;
    let mut script = command(cases().join("build"), &at)?;
    succeed(script.arg(name).env(CHECKED_VARIABLE, if checked { "1" } else { "0" }))?;
    Ok(at)
}

fn run(name: &str, at: &Path, variant: &Variant) -> Result<(), Failed> {
    let expected = fs::read_to_string(cases().join(format!("{name}.txt")))?;
    let mut program = command("./program", at)?;
    if variant.name == "cold" {
        let cache = scratch(&format!("cold/{name}"))?;
        program.env("GPUKERNEL_CACHE", &cache).env("POCL_CACHE_DIR", &cache);
    }
    let output = program.env("GPUKERNEL_IMPOSE", variant.impose).output()?;
    let status = output.status.code().or(output.status.signal().map(|signal| 128 + signal));
    let [printed, said] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    let printed = format!("{printed}exit status {}\n", status.unwrap_or(-1));
    let is_right = match variant.refused.iter().find(|(case, _)| *case == name) {
        Some((_, reason)) => printed != expected && said.contains(reason),
        None => printed == expected,
    };
    match is_right {
        true => Ok(()),
        false => Err(format!("{}{said}", differences(&expected, &printed)).into()),
    }
}

fn differences(expected: &str, printed: &str) -> String {
    let pairs = expected.lines().zip(printed.lines()).filter(|(theirs, ours)| theirs != ours);
    let shown = pairs.map(|(theirs, ours)| format!("nvcc: {theirs}\nours: {ours}\n")).take(20);
    let lines = [expected, printed].map(|text| text.lines().count());
    format!("{}nvcc has {} lines, and ours {}\n", String::from_iter(shown), lines[0], lines[1])
}

fn main() {
    let entries = fs::read_dir(cases()).unwrap().map(|entry| entry.unwrap().path());
    let paths =
        entries.filter(|path| path.is_dir() || path.extension().is_some_and(|it| it == "cu"));
    let mut names = Vec::from_iter(paths.map(|it| it.file_stem().unwrap().display().to_string()));
    names.sort();
    let built = Vec::from_iter(names.into_iter().map(|name| Arc::new((name, OnceLock::new()))));

    let mut trials = Vec::from(headers::trials());
    for variant in VARIANTS {
        for case in built.iter().cloned() {
            let is_default = variant.by_default.iter().any(|start| case.0.starts_with(start));
            let trial = Trial::test(format!("{}::{}", variant.name, case.0), move || {
                let (name, plain) = &*case;
                let at = match variant.name {
                    "checked" => build(name, true)?,
                    _ => plain.get_or_init(|| build(name, false)).clone()?,
                };
                run(name, &at, variant)
            });
            trials.push(trial.with_ignored_flag(!is_default));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}
