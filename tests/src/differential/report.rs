//! What an oracle computed, in the format of `differential/oracle.h`, and the comparison with it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use gpukernel_rt::{Arg, Buffer, Device, LaunchConfig, Module};

use crate::library::Result;

/// A deadlock in the oracle would be a fault of the generator.
const ORACLE_SECONDS: &str = "600";

/// Holds the oracles, and the header that the kernels include.
pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("differential")
}

/// Builds `source` for the host with `g++`, runs it, and returns its report.
pub fn run_on_host(source: &Path) -> Result<String> {
    run_on_host_with(Command::new("g++"), source)
}

/// The same with another C++ compiler, or with flags.
pub fn run_on_host_with(mut build: Command, source: &Path) -> Result<String> {
    let scratch = tempfile::tempdir()?;
    let program = scratch.path().join("oracle");
    build.args(["-O0", "-w", "-pthread"]);
    build.arg(format!("-DSOURCE=\"{}\"", source.canonicalize()?.display()));
    build.arg("-I").arg(folder()).arg(folder().join("host.cpp"));
    stdout(build.arg("-o").arg(&program))?;
    stdout(Command::new("timeout").arg(ORACLE_SECONDS).arg(program))
}

fn stdout(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(format!("{command:?} failed: {}", output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

pub struct Report {
    input: Vec<u32>,
    pub launches: Vec<Launch>,
}

pub struct Launch {
    pub entry: String,
    pub which: i32,
    n: i32,
    pub config: LaunchConfig,
    expected: Vec<u32>,
}

fn numbers(text: &str) -> Result<Vec<u32>> {
    let words = text.split_ascii_whitespace();
    words.map(|word| Ok(word.parse()?)).collect()
}

impl Launch {
    fn parse(line: &str) -> Result<Self> {
        let (head, output) = line.split_once(':').ok_or("a launch has no output")?;
        let (entry, shape) = head.split_once(' ').ok_or("a launch has no shape")?;
        let [which, n, gx, gy, gz, bx, by, bz] = numbers(shape)?[..] else {
            return Err("a launch needs two arguments, a grid and a block".into());
        };
        Ok(Self {
            entry: entry.into(),
            which: which.try_into()?,
            n: n.try_into()?,
            config: LaunchConfig::new((gx, gy, gz), (bx, by, bz)).shared_bytes(8 * bx * by * bz),
            expected: numbers(output)?,
        })
    }
}

impl Report {
    pub fn parse(text: &str) -> Result<Self> {
        let mut lines = text.lines();
        Ok(Self {
            input: numbers(lines.next().ok_or("the report is empty")?)?,
            launches: lines.map(Launch::parse).collect::<Result<_>>()?,
        })
    }

    /// Runs one launch, and fails unless every word of its output is the oracle's.
    pub fn check(&self, launch: &Launch, module: &Module, device: &Device) -> Result<()> {
        let stream = device.default_stream();
        let input = Buffer::from_slice(&stream, &self.input)?;
        let mut output = Buffer::<u32>::zeroed(&stream, launch.expected.len())?;
        let args = [
            Arg::from(&input),
            Arg::from(&mut output),
            Arg::from(launch.n),
            Arg::from(launch.which),
        ];
        let kernel = module.kernel(&launch.entry)?;
        // SAFETY: the kernels have no races, and keep within buffers of the oracle's sizes.
        unsafe { kernel.launch(&stream, launch.config, &args)? };
        let output = output.to_vec(&stream)?;
        let pairs = output.iter().zip(&launch.expected).enumerate();
        let mut wrong = pairs.filter(|(_, (got, want))| got != want);
        match wrong.next() {
            None => Ok(()),
            Some((index, (got, want))) => Err(format!(
                "{} words differ from the oracle's; word {index} is {got:#x}, not {want:#x}",
                1 + wrong.count()
            )
            .into()),
        }
    }
}
