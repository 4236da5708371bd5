//! `doctor`.

pub mod probes;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anstyle::Style;
use anyhow::{Context, anyhow, bail, ensure};
use gpukernel_abi::Artifact;
use gpukernel_build::cccl::{self, Package};
use gpukernel_build::store::Tool;
use gpukernel_build::store::protocol::Task;
use gpukernel_build::{Options, Request, Response, Selection, Source};
use gpukernel_rt::__private::missing_icds;
use gpukernel_rt::Device;
use tempfile::NamedTempFile;
use walkdir::WalkDir;

use self::probes::{BASICS, FEATURES, Probe, REFUSED};
use crate::shell::{BAD, GOOD, WARNING, counted};

const PROBE: &str = include_str!("../../../templates/probe.cu");
const CCCL: &str = "Thrust, CUB and libcu++";
/// How long a driver may take to build and run one probe.
const PATIENCE: Duration = Duration::from_secs(120);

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

    /// Something that only some kernels need, or that only makes building more convenient.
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
        let compiled = compile_probe(&crate::process::own_tool()?).and_then(|compiled| {
            artifact.insert(NamedTempFile::new()?).write_all(&compiled.to_bytes())?;
            Ok("a test kernel compiles".to_owned())
        });
        report.needs("compiler", compiled)?;
        report.prefers("plain `cargo build`", check_installed_tool())?;
    }
    match Package::find() {
        Ok(package) => report.prefers(CCCL, check_cccl(package))?,
        Err(fault) => report.needs(CCCL, Err(fault.into()))?,
    }
    report.prefers("toolkit", crate::toolkit::check_programs())?;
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
        match &artifact {
            Some(artifact) => check_device(&mut report, device, artifact.path())?,
            None => {
                report.prefers(&subject(device), Err(anyhow!("not tried, for lack of a kernel")))?
            }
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

fn check_cccl(package: Option<Package>) -> anyhow::Result<String> {
    let fix = format!("help: `{}` installs them", cccl::INSTALL);
    let package = package.with_context(|| {
        format!("they are missing, so kernels that include them do not compile\n  {fix}")
    })?;
    let (place, missing) = (package.folder.display(), package.missing());
    ensure!(missing.is_empty(), "{place} is missing a current {}\n  {fix}", missing.join(" and "));
    Ok(match package.version() {
        Some([major, minor, patch]) => format!("{major}.{minor}.{patch} in {place}"),
        None => place.to_string(),
    })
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

/// The test kernel must run. A device may refuse a feature, but not get it wrong.
fn check_device(report: &mut Report, device: &Device, artifact: &Path) -> io::Result<()> {
    let finding = try_probe(device, artifact, &BASICS);
    let works = finding.as_ref().is_ok_and(|text| !text.starts_with(REFUSED));
    let finding = finding.and_then(|text| if works { Ok(text) } else { Err(anyhow!(text)) });
    report.needs(&subject(device), finding)?;
    for probe in FEATURES.iter().filter(|_| works) {
        let subject = format!("device {}, {}", device.index(), probe.subject);
        match try_probe(device, artifact, probe) {
            Ok(text) if text.starts_with(REFUSED) => {
                report.prefers(&subject, Err(anyhow!(text)))?
            }
            finding => report.needs(&subject, finding)?,
        }
    }
    Ok(())
}

fn subject(device: &Device) -> String {
    format!("device {}, {}", device.index(), device.name())
}

/// In a process of its own, which a driver may crash or hold up.
fn try_probe(device: &Device, artifact: &Path, probe: &Probe) -> anyhow::Result<String> {
    let (said, complained) = (NamedTempFile::new()?, NamedTempFile::new()?);
    let mut child = Command::new(std::env::current_exe()?)
        .arg("probe")
        .arg(artifact)
        .arg(probe.kernel)
        .env("GPUKERNEL_DEVICE", device.index().to_string())
        .stdout(said.reopen()?)
        .stderr(complained.reopen()?)
        .spawn()?;
    let start = Instant::now();
    let outcome = loop {
        match child.try_wait()? {
            Some(status) if status.success() => {
                // A driver may print before the finding does.
                let said = std::fs::read(&said)?;
                return Ok(String::from_utf8_lossy(&said)
                    .lines()
                    .last()
                    .unwrap_or_default()
                    .into());
            }
            Some(status) => break status.to_string(),
            None if start.elapsed() > PATIENCE => {
                child.kill()?;
                break format!("no result in {} s", PATIENCE.as_secs());
            }
            None => std::thread::sleep(Duration::from_millis(10)),
        }
    };
    bail!(
        "{} failed ({outcome})\n{}\n  help: update this driver, try \
         GPUKERNEL_LOWERING=portable, or choose another device with GPUKERNEL_DEVICE",
        probe.subject,
        String::from_utf8_lossy(&std::fs::read(&complained)?).trim_end()
    )
}
