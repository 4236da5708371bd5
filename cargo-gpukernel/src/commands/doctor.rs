//! `doctor`.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;

use anstyle::Style;
use anyhow::{Context, anyhow, bail, ensure};
use gpukernel_abi::Artifact;
use gpukernel_build::store::Tool;
use gpukernel_build::store::protocol::Task;
use gpukernel_build::{Options, Request, Response, Selection, Source};
use gpukernel_rt::__private::missing_icds;
use gpukernel_rt::{Arg, Buffer, Device, LaunchConfig, Module};
use walkdir::WalkDir;

use crate::shell::{BAD, GOOD, WARNING, counted};

const PROBE: &str = include_str!("../../templates/probe.cu");

#[derive(Default)]
struct Report {
    faults: usize,
}

impl Report {
    fn line(style: Style, verdict: &str, subject: &str, text: impl Display) -> io::Result<()> {
        let out = &mut anstream::stdout();
        writeln!(out, "{style}{verdict:>7}{style:#} {subject}: {text:#}")
    }

    /// Something without which no kernel is built, or a device is lost.
    fn needs(&mut self, subject: &str, finding: anyhow::Result<String>) -> io::Result<()> {
        self.faults += usize::from(finding.is_err());
        match finding {
            Ok(text) => Self::line(GOOD, "ok", subject, text),
            Err(fault) => Self::line(BAD, "fault", subject, fault),
        }
    }

    /// Something that only makes building slower or less convenient.
    fn prefers(&self, subject: &str, finding: anyhow::Result<String>) -> io::Result<()> {
        match finding {
            Ok(text) => Self::line(GOOD, "ok", subject, text),
            Err(fault) => Self::line(WARNING, "warning", subject, fault),
        }
    }
}

pub fn run() -> anyhow::Result<()> {
    let mut report = Report::default();
    let clang = gpukernel_compiler::toolchain().map_err(|fault| anyhow!("{fault}"));
    let has_clang = clang.is_ok();
    let clang = clang.map(|found| {
        let (version, llvm) = (&found.clang_version, &found.llvm_version);
        format!("{} is {version}, for LLVM {llvm}", found.clang.display())
    });
    report.needs("clang", clang)?;

    let mut artifact = None;
    if has_clang {
        let compiled = compile_probe(&crate::process::own_tool()?).map(|compiled| {
            artifact = Some(compiled);
            "a test kernel compiles".to_owned()
        });
        report.needs("compiler", compiled)?;
        report.prefers("plain `cargo build`", check_installed_tool())?;
    }
    report.prefers("cache", check_cache())?;

    let devices = Device::all();
    let listed = devices.as_ref().map_err(|fault| anyhow!("{fault}"));
    let listed = listed.map(|all| format!("it lists {}", counted(all.len(), "device")));
    report.needs("OpenCL ICD loader", listed)?;
    for missing in missing_icds() {
        report.needs("driver", Err(anyhow!("{missing}")))?;
    }
    for fault in unloadable_drivers() {
        report.prefers("driver", Err(fault))?;
    }
    for device in devices.iter().flatten() {
        let subject = format!("device {}, {}", device.index(), device.name());
        match &artifact {
            Some(artifact) => report.needs(&subject, check_device(device, artifact))?,
            None => report.prefers(&subject, Err(anyhow!("not tried, for lack of a kernel")))?,
        }
    }
    if devices.is_ok() {
        let default = Device::open_default().map(|device| device.name().to_owned());
        report.needs("default device", default.map_err(Into::into))?;
    }
    ensure!(report.faults == 0, "found {}", counted(report.faults, "fault"));
    Ok(())
}

fn probe_request() -> Request {
    Request {
        root: std::env::temp_dir(),
        source: Source::Code(PROBE.to_owned()),
        selection: Selection::All,
        options: Options::default(),
    }
}

fn compile_probe(tool: &Tool) -> anyhow::Result<Artifact> {
    let response = tool.compile(&probe_request())?;
    let refused = response.artifact.iter().flat_map(|it| &it.refused);
    let reasons = (response.diagnostics.iter()).chain(refused.map(|refusal| &refusal.reason));
    let reasons: Vec<_> = reasons.map(ToString::to_string).collect();
    match response.artifact {
        Some(artifact) if artifact.refused.is_empty() => Ok(artifact),
        _ => bail!(
            "a test kernel does not compile: {}\n  help: clang needs the C++ standard headers, \
             which `apt install g++` provides",
            reasons.join("\n")
        ),
    }
}

/// The tool that the macro would run, which need not be this one.
fn check_installed_tool() -> anyhow::Result<String> {
    let tool = Tool::locate()?;
    tool.run::<Response>(Task::Signatures, &probe_request())?;
    Ok(format!("it uses {}", tool.path().display()))
}

fn check_cache() -> anyhow::Result<String> {
    let fix = "every build compiles every kernel\n  help: set GPUKERNEL_CACHE to a writable folder";
    let root =
        gpukernel_cache::root().with_context(|| format!("there is no home folder, so {fix}"))?;
    std::fs::create_dir_all(&root)
        .and_then(|()| tempfile::tempfile_in(&root)?.write_all(b"probe"))
        .map_err(|error| anyhow!("cannot write in {} ({error}), so {fix}", root.display()))?;
    Ok(root.display().to_string())
}

/// The loader passes over an `.icd` file whose library it cannot open, and says nothing.
fn unloadable_drivers() -> impl Iterator<Item = anyhow::Error> {
    let folder = std::env::var_os("OCL_ICD_VENDORS").unwrap_or("/etc/OpenCL/vendors".into());
    let files = WalkDir::new(folder).max_depth(1).sort_by_file_name();
    files.into_iter().flatten().filter_map(|file| {
        let file = file.path();
        file.extension().filter(|kind| *kind == "icd")?;
        let text = std::fs::read_to_string(file).ok()?;
        // SAFETY: this is a driver that the machine's owner has told every OpenCL program to load,
        // and it is never unloaded.
        let error = unsafe { libloading::Library::new(text.trim()) }.map(std::mem::forget).err()?;
        Some(anyhow!(
            "{} names a library that does not load: {error}\n  \
             help: reinstall that driver, or remove the file",
            file.display()
        ))
    })
}

fn check_device(device: &Device, artifact: &Artifact) -> anyhow::Result<String> {
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(&artifact.to_bytes())?;
    let output = Command::new(std::env::current_exe()?)
        .arg("probe")
        .arg(file.path())
        .env("GPUKERNEL_DEVICE", device.index().to_string())
        .output()?;
    ensure!(
        output.status.success(),
        "the test kernel failed ({})\n{}\n  help: update this driver, try \
         GPUKERNEL_LOWERING=portable, or choose another device with GPUKERNEL_DEVICE",
        output.status,
        String::from_utf8_lossy(&output.stderr).trim_end()
    );
    let lowering = device.lowering();
    Ok(format!("the test kernel's result is right, with the {lowering} lowering"))
}

/// Runs the test kernel on the default device.
pub fn probe(artifact: &Path) -> anyhow::Result<()> {
    const BLOCKS: u32 = 4;
    let kernel = Module::from_bytes(&std::fs::read(artifact)?)?.kernel("probe")?;
    let stream = Device::open_default()?.default_stream();
    let numbers: Vec<u32> = (0..64 * BLOCKS).map(|i| i * i).collect();
    let values = Buffer::from_slice(&stream, &numbers)?;
    let mut total = Buffer::<u32>::zeroed(&stream, 1)?;
    let arguments = [Arg::from(&values), Arg::from(&mut total)];
    // SAFETY: each thread reads one of the values, and only total[0] is written.
    unsafe { kernel.launch(&stream, LaunchConfig::new(BLOCKS, 64), &arguments)? };
    let (got, expected) = (total.to_vec(&stream)?[0], numbers.iter().sum::<u32>());
    ensure!(got == expected, "the sum is {got}, not {expected}");
    Ok(())
}
