//! The phases that take one source at a time.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use gpukernel_abi::image::Image;
use gpukernel_build::store::Memo;
use gpukernel_compiler::program::{self, Job, Macro, Outcome};

use super::answers::quoted;
use super::dependencies;
use super::flags::Phase;
use super::session::{Made, Session};
use crate::toolkit::CUDA_RELEASE;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Cuda,
    /// With the host compiler's name for the language.
    Host(&'static str),
    /// What `--ptx`, `--cubin` or `--fatbin` wrote.
    Image,
    ForLinker,
}

impl Kind {
    pub fn of(file: &Path, language: Option<&str>) -> anyhow::Result<Self> {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        Ok(match (language, extension) {
            (_, "o" | "obj" | "a" | "lib" | "so") => Self::ForLinker,
            _ if name.contains(".so.") => Self::ForLinker,
            (Some("cu"), _) | (None, "cu") => Self::Cuda,
            (Some("c"), _) | (None, "c") => Self::Host("c"),
            (Some(_), _) | (None, "cc" | "cpp" | "cxx" | "c++" | "C") => Self::Host("c++"),
            (None, "ptx" | "cubin" | "fatbin") => Self::Image,
            _ => bail!("cannot tell what `{}` holds; `-x cu` says CUDA", file.display()),
        })
    }
}

/// The file's name without its folder, and with another extension.
pub fn renamed(file: &Path, extension: &str) -> PathBuf {
    Path::new(file.file_name().unwrap_or_default()).with_extension(extension)
}

/// Takes `source` as far as `phase`, which is at most [`Phase::Object`].
pub fn compile(
    session: &Session,
    (source, kind): (&Path, Kind),
    phase: Phase,
    output: &Path,
) -> anyhow::Result<()> {
    let name = source.display();
    match (kind, phase) {
        (Kind::Cuda, _) => cuda(session, source, phase, output),
        (Kind::Host(language), Phase::Preprocess | Phase::Dependencies | Phase::Object) => {
            host(session, source, language, phase, output)
        }
        (Kind::Image, Phase::Cubin | Phase::Fatbin) => {
            let bytes = std::fs::read(source).with_context(|| format!("cannot read `{name}`"))?;
            let image = Image::read(&bytes).with_context(|| {
                format!(
                    "`{name}` was not made by gpukernel, which cannot read NVIDIA's PTX or binaries"
                )
            })?;
            session.write(output, &image.to_bytes())
        }
        (Kind::Image, _) => {
            bail!("only `--cubin` and `--fatbin` take `{name}`; give its CUDA source")
        }
        (Kind::Host(_), _) => bail!("`{name}` has no device code; `-x cu` reads it as CUDA"),
        (Kind::ForLinker, _) => bail!("`{name}` is for a link, and this command stops before one"),
    }
}

/// The file that the rule for `source` makes, and where the rule goes.
fn rule_places(
    session: &Session,
    source: &Path,
    phase: Phase,
    output: &Path,
) -> Option<[PathBuf; 2]> {
    let options = session.options;
    let named = options.dependencies.file.clone();
    let object = || options.output_folder.clone().unwrap_or_default().join(renamed(source, "o"));
    if phase == Phase::Dependencies {
        return Some([object(), named.unwrap_or_else(|| output.to_owned())]);
    }
    let is_temporary = output.starts_with(session.scratch) || output == Path::new("-");
    let target = match is_temporary {
        true => options.output.clone().unwrap_or_else(object),
        false => output.to_owned(),
    };
    let file = named.unwrap_or_else(|| target.with_extension("d"));
    options.dependencies.also.then_some([target, file])
}

fn cuda(session: &Session, source: &Path, phase: Phase, output: &Path) -> anyhow::Result<()> {
    let mut job = Job { source: source.to_owned(), ..session.options.job.clone() };
    // CMake asks the host compiler for its include folders so.
    if job.host_flags.extract_if(.., |flag| flag == "-v").count() > 0 {
        let mut command = session.host_compiler();
        session.run(command.args(["-v", "-fsyntax-only", "-x", "c++", "/dev/null"]))?;
    }
    let [name, to] = [source, output].map(|path| quoted(&path.to_string_lossy()));
    // CMake reads the default architecture from this line.
    let arch = job.arch.unwrap_or_default();
    if !session.announce(format_args!("gpukernel -arch compute_{arch} {name} -o {to}")) {
        return Ok(());
    }
    let made = match phase {
        Phase::Preprocess | Phase::Dependencies => session.report(program::preprocess(&job)),
        Phase::Object => object(session, &job),
        _ => image(session, &job),
    };
    let Made { bytes, inputs, .. } =
        made.with_context(|| format!("could not compile `{}`", source.display()))?;
    if let Some([target, file]) = rule_places(session, source, phase, output) {
        let wanted = &session.options.dependencies;
        let rule = dependencies::rule(wanted, &target, (&job.root, source), &inputs);
        session.write(&file, rule.as_bytes())?;
    }
    match phase {
        Phase::Dependencies => Ok(()),
        Phase::Ptx => session.write(output, Image::read(&bytes)?.to_text().as_bytes()),
        _ => session.write(output, &bytes),
    }
}

fn memo(session: &Session, step: &str, job: &Job) -> Memo {
    let folders = job.include.iter().chain(&job.system_include).map(|it| job.root.join(it));
    Memo::new(session.tool, &(step, job), folders.collect())
}

/// The device half, which takes most of the time. Debug and release builds share it.
fn image(session: &Session, job: &Job) -> Option<Made> {
    let mut job = job.clone();
    let for_host_alone = ["-O", "-g", "-fPIC", "-fPIE", "-fno-omit-frame-pointer"];
    job.host_flags.retain(|flag| !for_host_alone.iter().any(|prefix| flag.starts_with(prefix)));
    session.cached(&memo(session, "image", &job), || {
        let Outcome { value, diagnostics, inputs } = program::image(&job);
        Outcome { value: value.map(|image| image.to_bytes()), diagnostics, inputs }
    })
}

fn object(session: &Session, job: &Job) -> Option<Made> {
    let memo = memo(session, "object", job);
    if job.relocatable {
        return session.cached(&memo, || program::object(job));
    }
    session.cached(&memo, || {
        let mut device = Made::default();
        let mut host = program::object_with(job, || {
            device = image(session, job)?;
            Image::read(&device.bytes).ok()
        });
        host.diagnostics.splice(0..0, device.warnings);
        device.inputs.retain(|path| !host.inputs.contains(path));
        host.inputs.extend(device.inputs);
        host
    })
}

fn host(
    session: &Session,
    source: &Path,
    language: &str,
    phase: Phase,
    output: &Path,
) -> anyhow::Result<()> {
    let (job, wanted) = (&session.options.job, &session.options.dependencies);
    let mut command = session.host_compiler();
    command.args(["-x", language]).args(&job.host_flags);
    command.args(job.std.iter().filter(|_| language == "c++").map(|std| format!("-std={std}")));
    command.arg("-D__NVCC__");
    let version = ["MAJOR", "MINOR", "BUILD"].into_iter().zip(CUDA_RELEASE.split('.').chain(["0"]));
    command.args(version.map(|(part, number)| format!("-D__CUDACC_VER_{part}__={number}")));
    command.args(job.macros.iter().map(|it| match it {
        Macro::Define(definition) => format!("-D{definition}"),
        Macro::Undefine(name) => format!("-U{name}"),
    }));
    let ours = [session.toolkit()?.include()];
    let paths: [(_, &[PathBuf]); 4] = [
        ("-I", &job.include),
        ("-isystem", &ours),
        ("-isystem", &job.system_include),
        ("-include", &job.forced_includes),
    ];
    for (flag, paths) in paths {
        command.args(paths.iter().flat_map(|path| [Path::new(flag), path]));
    }
    if let Some([target, file]) = rule_places(session, source, phase, output) {
        let flag = if wanted.system { "-M" } else { "-MM" };
        command.arg(format!("{flag}{}", if phase == Phase::Dependencies { "" } else { "D" }));
        command.arg("-MF").arg(file).args(wanted.phony.then_some("-MP"));
        match &wanted.target {
            Some(name) => command.args(["-MT", name]),
            None => command.arg("-MQ").arg(target),
        };
    }
    if phase != Phase::Dependencies {
        command.arg(if phase == Phase::Object { "-c" } else { "-E" }).arg("-o").arg(output);
    }
    session.run(command.arg(source))
}
