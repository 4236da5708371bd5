//! `nvcc`: takes nvcc's command line, and makes what it would make, for our CUDA library.

mod answers;
mod compile;
mod dependencies;
mod flags;
mod link;
mod options;
mod session;
mod words;

use std::env;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, anyhow, ensure};
use gpukernel_build::declaration::CHECKED_VARIABLE;
use rayon::prelude::*;

use self::compile::{Kind, compile, renamed};
use self::flags::Phase;
use self::options::Options;
use self::session::Session;
use crate::process::{exit_code, own_tool};
use crate::shell::Shell;

pub fn run(arguments: &[OsString], shell: &Shell) -> anyhow::Result<ExitCode> {
    let options = options(arguments)?;
    if let Some(question) = options.question {
        std::io::stdout().write_all(answers::answer(question).as_bytes())?;
        return Ok(ExitCode::SUCCESS);
    }
    let is_portable = matches!(options.phase(), Phase::Ptx | Phase::Cubin | Phase::Fatbin);
    ensure!(cfg!(target_os = "linux") || is_portable, "host code is built only on Linux");
    let scratch = tempfile::Builder::new().prefix("gpukernel").tempdir();
    let scratch = scratch.context("cannot make a folder for intermediate files")?;
    let session = Session { options: &options, shell, tool: &own_tool()?, scratch: scratch.path() };
    if options.verbose {
        shell.line(answers::settings(&session.toolkit()?));
    }
    if options.flush_denormals && !options.job.fast_math {
        shell.warning(
            "`--ftz=true` has no effect: denormal floats are kept wherever the device keeps them",
        );
    }
    let kind = |file| Ok((file, Kind::of(file, options.language.as_deref())?));
    let inputs = options.files().map(kind).collect::<anyhow::Result<Vec<_>>>()?;
    ensure!(!inputs.is_empty(), "no input files; `--help` lists the options");
    let output = session.output("");
    let is_output =
        |file: &Path| file.canonicalize().is_ok_and(|it| output.canonicalize().ok() == Some(it));
    ensure!(
        !options.files().any(is_output),
        "`{}` is both an input and the output",
        output.display()
    );

    match options.phase() {
        Phase::Preprocess | Phase::Dependencies => each(&session, &inputs, None)?,
        Phase::Ptx => each(&session, &inputs, Some("ptx"))?,
        Phase::Cubin => each(&session, &inputs, Some("cubin"))?,
        Phase::Fatbin => each(&session, &inputs, Some("fatbin"))?,
        Phase::Object => each(&session, &inputs, Some("o"))?,
        Phase::DeviceLink => {
            link::device_link(
                &session,
                &objects(&session, &inputs)?,
                &session.output("a_dlink.o"),
            )?;
        }
        Phase::Archive => {
            link::archive(&session, &objects(&session, &inputs)?, &session.output("a.a"))?
        }
        Phase::Link | Phase::Run => {
            let program = session.output("a.out");
            link::link(&session, &objects(&session, &inputs)?, &program)?;
            let mut command = Command::new(Path::new(".").join(program));
            command.args(&options.run_arguments);
            if options.phase() == Phase::Run && session.announce_command(&command) {
                return Ok(exit_code(command.status().context("cannot run the program")?));
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// What the arguments and the environment ask for.
fn options(arguments: &[OsString]) -> anyhow::Result<Options> {
    let variable = |name| {
        let text = env::var_os(name).unwrap_or_default();
        words::of_text(&text.to_string_lossy()).with_context(|| format!("cannot read {name}"))
    };
    let mut words = variable("NVCC_PREPEND_FLAGS")?;
    for word in arguments.iter().cloned().map(OsString::into_string) {
        words.push(word.map_err(|word| anyhow!("`{}` is not UTF-8", word.display()))?);
    }
    words.extend(variable("NVCC_APPEND_FLAGS")?);

    let mut options = Options::parse(&words)?;
    let job = &mut options.job;
    job.root = env::current_dir().context("cannot find the working folder")?;
    job.checked = env::var_os(CHECKED_VARIABLE).is_some_and(|value| value == "1");
    // Under nvcc, the host compiler reads these for device code too.
    for (name, folders) in
        [("CPATH", &mut job.include), ("CPLUS_INCLUDE_PATH", &mut job.system_include)]
    {
        let list = env::var_os(name).unwrap_or_default();
        folders.extend(env::split_paths(&list).filter(|folder| folder.is_dir()));
    }
    let from_environment = env::var_os("NVCC_CCBIN").filter(|it| !it.is_empty()).map(PathBuf::from);
    let named = job.host_compiler.take().or(from_environment);
    job.host_compiler = named.map(|path| if path.is_dir() { path.join("g++") } else { path });
    Ok(options)
}

/// Makes an output of each input. Without an extension, they go to the standard output.
fn each(
    session: &Session,
    inputs: &[(&Path, Kind)],
    extension: Option<&str>,
) -> anyhow::Result<()> {
    let options = session.options;
    ensure!(
        inputs.len() == 1 || (options.output.is_none() && options.dependencies.file.is_none()),
        "`-o` and `-MF` name one file, but each of the {} inputs gives one",
        inputs.len()
    );
    let step = |_, &input: &(&Path, Kind)| {
        let output = session.output(extension.map_or("-".into(), |it| renamed(input.0, it)));
        compile(session, input, options.phase(), &output)
    };
    in_parallel(options.threads.filter(|_| extension.is_some()), inputs, step).map(drop)
}

/// For each input, the file that a link takes.
fn objects(session: &Session, inputs: &[(&Path, Kind)]) -> anyhow::Result<Vec<PathBuf>> {
    in_parallel(session.options.threads, inputs, |index, &(file, kind)| {
        if kind == Kind::ForLinker {
            return Ok(file.to_owned());
        }
        let folder = session.scratch.join(index.to_string());
        std::fs::create_dir(&folder)?;
        let object = folder.join(renamed(file, "o"));
        compile(session, (file, kind), Phase::Object, &object).map(|()| object)
    })
}

/// As under nvcc, there is one thread unless more are asked for, and 0 asks for every core.
fn in_parallel<T: Sync, R: Send>(
    threads: Option<usize>,
    items: &[T],
    work: impl Fn(usize, &T) -> anyhow::Result<R> + Sync,
) -> anyhow::Result<Vec<R>> {
    let threads = threads.unwrap_or(1).min(items.len());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    pool.install(|| items.par_iter().enumerate().map(|(index, item)| work(index, item)).collect())
}
