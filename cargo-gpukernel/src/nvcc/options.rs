//! What a command line asks for.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use gpukernel_compiler::program::{Job, Macro};

use super::flags::{self, Effect, Flag, Phase, Takes};
use super::words;

/// The architecture that every device reports, unless a program was built for a later one.
pub const USUAL_ARCHITECTURE: u32 = 80;
/// Those of the release that we present ourselves as.
pub const ARCHITECTURES: &[u32] = &[50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90];
/// How deep options files may name each other, which stops one that names itself.
const MOST_NESTED: usize = 15;

/// Inputs and the linker's flags, whose order matters.
#[derive(Debug, PartialEq)]
pub enum Operand {
    File(PathBuf),
    Library(String),
    /// An argument for the host compiler when it links.
    Linker(String),
}

/// What `-M` and its kin ask for.
#[derive(Default)]
pub struct Dependencies {
    /// They are written beside another output.
    pub also: bool,
    pub system: bool,
    pub file: Option<PathBuf>,
    pub target: Option<String>,
    pub phony: bool,
}

#[derive(Default)]
pub struct Options {
    /// With the flag that chose it.
    phase: Option<(Phase, String)>,
    /// `--help` or one of its kin, which is answered in place of any work.
    pub question: Option<Effect>,
    pub operands: Vec<Operand>,
    pub output: Option<PathBuf>,
    pub output_folder: Option<PathBuf>,
    pub language: Option<String>,
    /// All but its source.
    pub job: Job,
    pub dependencies: Dependencies,
    pub library_folders: Vec<PathBuf>,
    pub shared: bool,
    pub runtime: Option<String>,
    pub no_device_link: bool,
    pub archiver: Option<PathBuf>,
    pub archiver_flags: Vec<String>,
    pub run_arguments: Vec<String>,
    pub threads: Option<usize>,
    pub no_warnings: bool,
    pub verbose: bool,
    pub dry_run: bool,
    architectures: Vec<u32>,
    pub flush_denormals: bool,
    per_thread_stream: bool,
    /// `-Xcompiler`'s words and the unknown flags, until they are sorted.
    host_words: Vec<String>,
    unknown: Vec<String>,
    forwards_to_compiler: bool,
    forwards_to_linker: bool,
}

impl Options {
    pub fn parse(arguments: &[String]) -> anyhow::Result<Self> {
        let mut options = Self::default();
        options.read(arguments, 0)?;
        options.finish()?;
        Ok(options)
    }

    pub fn phase(&self) -> Phase {
        self.phase.as_ref().map(|(phase, _)| *phase).unwrap_or_default()
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.operands.iter().filter_map(|operand| match operand {
            Operand::File(path) => Some(path.as_path()),
            Operand::Library(_) | Operand::Linker(_) => None,
        })
    }

    fn read(&mut self, arguments: &[String], depth: usize) -> anyhow::Result<()> {
        let mut rest = arguments.iter();
        while let Some(word) = rest.next() {
            if !word.starts_with('-') {
                self.operands.extend((!word.is_empty()).then(|| Operand::File(word.into())));
                continue;
            }
            let Some((&Flag(_, _, takes, effect), attached)) = flags::find(word) else {
                self.unknown.push(word.clone());
                self.add_host_word(word.clone());
                continue;
            };
            let name = attached.and_then(|value| word.strip_suffix(value)).unwrap_or(word);
            let name = name.trim_end_matches('=');
            let value = match takes {
                Takes::Nothing => "",
                _ => (attached.or_else(|| rest.next().map(String::as_str)))
                    .with_context(|| format!("`{name}` needs a value"))?,
            };
            if takes != Takes::Nothing && !takes.admits(value) {
                bail!("`{name}` takes {}, not `{value}`", takes.describe());
            }
            self.apply(effect, name, value, depth)?;
        }
        Ok(())
    }

    fn apply(
        &mut self,
        effect: Effect,
        name: &str,
        value: &str,
        depth: usize,
    ) -> anyhow::Result<()> {
        let path = || Some(PathBuf::from(words::unquoted(value)));
        let paths = || words::of_paths(value).into_iter().map(PathBuf::from);
        let list = || words::of_list(value).into_iter();
        let job = &mut self.job;
        match effect {
            Effect::Stop(phase) => self.stop_at(phase, name)?,
            Effect::Means(flags) => {
                self.read(&Vec::from_iter(flags.iter().map(|&it| it.to_owned())), depth)?;
            }
            Effect::Output => self.output = path(),
            Effect::OutputFolder => self.output_folder = path(),
            Effect::Language => self.language = Some(value.to_owned()),
            Effect::OptionsFile => paths().try_for_each(|file| self.read_file(&file, depth))?,
            Effect::Define => job.macros.extend(list().map(Macro::Define)),
            Effect::Undefine => job.macros.extend(list().map(Macro::Undefine)),
            Effect::Include => job.include.extend(paths()),
            Effect::SystemInclude => job.system_include.extend(paths()),
            Effect::ForcedInclude => job.forced_includes.extend(paths()),
            Effect::Standard => job.std = Some(value.to_owned()),
            Effect::Architecture => self.architectures.push(architecture(words::unquoted(value))?),
            Effect::Code => {
                let codes = value.trim_matches(['"', '[', ']']).split(',');
                codes.map(architecture).try_for_each(|code| code.map(drop))?;
            }
            Effect::GenerateCode => {
                let mut parts = words::of_list(words::unquoted(value)).into_iter();
                let arch = parts.find_map(|part| Some(part.strip_prefix("arch=")?.to_owned()));
                let arch = arch.with_context(|| format!("`{name} {value}` has no `arch=`"))?;
                self.architectures.push(architecture(words::unquoted(&arch))?);
            }
            Effect::Relocatable => job.relocatable = value == "true",
            Effect::FastMath => job.fast_math = true,
            Effect::Fmad => job.no_fmad = value == "false",
            Effect::FlushDenormals => self.flush_denormals = value == "true",
            Effect::DefaultStream => self.per_thread_stream = value == "per-thread",
            Effect::ListDependencies { system } => {
                self.dependencies.system = system;
                self.stop_at(Phase::Dependencies, name)?;
            }
            Effect::AlsoDependencies { system } => {
                (self.dependencies.also, self.dependencies.system) = (true, system);
            }
            Effect::DependencyFile => self.dependencies.file = path(),
            Effect::DependencyTarget => self.dependencies.target = Some(value.to_owned()),
            Effect::PhonyTargets => self.dependencies.phony = true,
            Effect::HostCompiler => job.host_compiler = path(),
            Effect::HostFlags => self.host_words.extend(words::of_arguments(value)?),
            Effect::Host(flag) => self.host_words.push(format!("{flag}{value}")),
            Effect::ForwardToCompiler => self.forwards_to_compiler = true,
            Effect::ForwardToLinker => self.forwards_to_linker = true,
            Effect::Library => self.operands.extend(list().map(Operand::Library)),
            Effect::LibraryFolder => self.library_folders.extend(paths()),
            Effect::LinkerFlags => {
                for word in words::of_arguments(value)? {
                    self.operands.extend(["-Xlinker".to_owned(), word].map(Operand::Linker));
                }
            }
            Effect::Shared => self.shared = true,
            Effect::Runtime => self.runtime = Some(value.to_owned()),
            Effect::NoDeviceLink => self.no_device_link = true,
            Effect::Archiver => self.archiver = path(),
            Effect::ArchiverFlags => self.archiver_flags.extend(words::of_arguments(value)?),
            // Of all that ptxas takes, only this changes a result.
            Effect::AssemblerFlags => {
                job.no_fmad |= words::of_arguments(value)?.join("=").contains("-fmad=false");
            }
            Effect::RunArguments => self.run_arguments.extend(words::of_arguments(value)?),
            Effect::Threads => self.threads = value.parse().ok(),
            Effect::NoWarnings => {
                self.no_warnings = true;
                self.host_words.push("-w".to_owned());
            }
            Effect::Verbose => self.verbose = true,
            Effect::DryRun => (self.verbose, self.dry_run) = (true, true),
            Effect::Help | Effect::Version | Effect::List(_) => self.question = Some(effect),
            Effect::Ignored => {}
            Effect::Refused(reason) => bail!("`{name}` is not supported: {reason}"),
        }
        Ok(())
    }

    fn read_file(&mut self, file: &Path, depth: usize) -> anyhow::Result<()> {
        let name = file.display();
        ensure!(depth < MOST_NESTED, "options files are nested too deeply at `{name}`");
        let text = std::fs::read_to_string(file).map_err(anyhow::Error::from);
        let words = text.and_then(|text| words::of_text(&text));
        self.read(
            &words.with_context(|| format!("cannot read the options in `{name}`"))?,
            depth + 1,
        )
    }

    fn stop_at(&mut self, phase: Phase, flag: &str) -> anyhow::Result<()> {
        match &self.phase {
            Some((other, earlier)) if *other != phase => {
                bail!("`{earlier}` and `{flag}` ask for different outputs")
            }
            _ => self.phase = Some((phase, flag.to_owned())),
        }
        Ok(())
    }

    /// A flag for the linker keeps its place among the inputs.
    fn add_host_word(&mut self, word: String) {
        match is_for_linker(&word) {
            true => self.operands.push(Operand::Linker(word)),
            false => self.host_words.push(word),
        }
    }

    fn finish(&mut self) -> anyhow::Result<()> {
        if let Some(flag) = self.unknown.first() {
            let forwards = self.forwards_to_compiler || self.forwards_to_linker;
            ensure!(
                forwards,
                "unknown option `{flag}`; `-Xcompiler` passes one to the host compiler"
            );
        }
        if !self.forwards_to_compiler {
            let for_linker = self.host_words.extract_if(.., |word| self.unknown.contains(word));
            self.operands.extend(for_linker.map(Operand::Linker));
        }
        self.sort_host_words()?;
        if self.per_thread_stream {
            self.job.macros.push(Macro::Define("CUDA_API_PER_THREAD_DEFAULT_STREAM=1".to_owned()));
        }
        let asked = self.architectures.iter().copied();
        let usual = asked.clone().filter(|&arch| arch <= USUAL_ARCHITECTURE).max();
        self.job.arch = Some(usual.or(asked.min()).unwrap_or(USUAL_ARCHITECTURE));
        Ok(())
    }

    /// nvcc's host compiler preprocesses device code too, so those of its flags reach both halves.
    fn sort_host_words(&mut self) -> anyhow::Result<()> {
        let mut rest = std::mem::take(&mut self.host_words).into_iter();
        while let Some(word) = rest.next() {
            let with_value =
                ["-D", "-U", "-I", "-isystem", "-include", "-std=", "-Xlinker", "-L", "-l"];
            let Some(flag) = with_value.into_iter().find(|flag| word.starts_with(flag)) else {
                ensure!(
                    word != "-static",
                    "`-static` is not supported: OpenCL is loaded at run time"
                );
                match is_for_linker(&word) {
                    true => self.operands.push(Operand::Linker(word)),
                    false => self.job.host_flags.push(word),
                }
                continue;
            };
            let value = match &word[flag.len()..] {
                "" => rest.next().with_context(|| format!("`{flag}` needs a value"))?,
                attached => attached.to_owned(),
            };
            match flag {
                "-D" => self.job.macros.push(Macro::Define(value)),
                "-U" => self.job.macros.push(Macro::Undefine(value)),
                "-I" => self.job.include.push(value.into()),
                "-isystem" => self.job.system_include.push(value.into()),
                "-include" => self.job.forced_includes.push(value.into()),
                "-std=" if value.contains("++") => _ = self.job.std.get_or_insert(value),
                "-std=" => self.job.host_flags.push(word),
                "-L" => self.library_folders.push(value.into()),
                "-l" => self.operands.push(Operand::Library(value)),
                _ => self.operands.extend([flag.to_owned(), value].map(Operand::Linker)),
            }
        }
        Ok(())
    }
}

fn is_for_linker(word: &str) -> bool {
    ["-Wl,", "-fuse-ld=", "-static-lib"].iter().any(|prefix| word.starts_with(prefix))
        || ["-rdynamic", "-shared", "-pie", "-no-pie", "-s"].contains(&word)
}

fn architecture(name: &str) -> anyhow::Result<u32> {
    if ["native", "all", "all-major"].contains(&name) {
        return Ok(USUAL_ARCHITECTURE);
    }
    let number = ["sm_", "compute_", "lto_"].iter().find_map(|prefix| name.strip_prefix(prefix));
    let number = number.and_then(|it| it.strip_suffix(['a', 'f']).unwrap_or(it).parse().ok());
    number.filter(|number| (30..200).contains(number)).with_context(|| {
        format!("`{name}` is not a CUDA architecture, such as `sm_80` or `compute_80`")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> anyhow::Result<Options> {
        Options::parse(&Vec::from_iter(line.split(' ').map(str::to_owned)))
    }

    #[test]
    fn one_architecture_is_chosen() {
        let chosen = |line| parse(line).unwrap().job.arch.unwrap();
        assert_eq!(chosen("a.cu"), 80);
        assert_eq!(chosen("-arch native"), 80);
        assert_eq!(chosen("-arch=compute_61 -code=sm_70,sm_75"), 61);
        let several = |[a, b, c]: [&str; 3]| {
            let line = format!(
                "-gencode arch=compute_{a},code=sm_{a} -gencode=code=\"sm_{b},compute_{b}\",arch=compute_{b} \
                 --generate-code=arch=compute_{c},code=[compute_{c},sm_{c}]"
            );
            parse(&line).unwrap().job.arch.unwrap()
        };
        assert_eq!(several(["61", "75", "86"]), 75);
        assert_eq!(several(["120a", "90a", "121f"]), 90);
    }

    #[test]
    fn the_host_compilers_macros_and_folders_reach_both_halves() {
        let line = "-forward-unknown-to-host-compiler -Xcompiler -DA,-I,b,-fPIC -isystem/c \
            -march=native -O2 -Wl,--whole-archive d.a";
        let options = parse(line).unwrap();
        assert_eq!(options.job.macros, [Macro::Define("A".into())]);
        assert_eq!(options.job.include, [Path::new("b")]);
        assert_eq!(options.job.system_include, [Path::new("/c")]);
        assert_eq!(options.job.host_flags, ["-fPIC", "-march=native", "-O2"]);
        let operands = [Operand::Linker("-Wl,--whole-archive".into()), Operand::File("d.a".into())];
        assert_eq!(options.operands, operands);
    }

    #[test]
    fn an_error_names_the_flag() {
        for (line, expected) in [
            ("--fast a.cu", "unknown option `--fast`"),
            ("-fPIC", "unknown option `-fPIC`"),
            ("-m32", "unknown option `-m32`"),
            ("-é", "unknown option `-é`"),
            ("--compile=1", "unknown option `--compile=1`"),
            ("a.cu -o", "`-o` needs a value"),
            ("-rdc=yes", "`-rdc` takes true|false, not `yes`"),
            ("-Werror -DN=1", "`-Werror` takes all-warnings|"),
            ("-c --ptx", "`-c` and `--ptx` ask for different outputs"),
            ("-arch=gfx900", "`gfx900` is not a CUDA architecture"),
            ("-gencode code=sm_80", "has no `arch=`"),
            ("-optix-ir", "`-optix-ir` is not supported"),
        ] {
            let error = parse(line).err().expect(line).to_string();
            assert!(error.contains(expected), "{line}: {error}");
        }
    }
}
