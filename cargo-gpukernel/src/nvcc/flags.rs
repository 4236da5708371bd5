//! nvcc's flags.

use Effect::*;
use Takes::*;

/// Where a command stops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    Preprocess,
    Dependencies,
    Ptx,
    Cubin,
    Fatbin,
    Object,
    DeviceLink,
    Archive,
    #[default]
    Link,
    Run,
}

/// What follows a flag.
#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    Nothing,
    /// Any text, after `=` or as the next word. After a single letter it may follow at once.
    Text,
    Number,
    OneOf(&'static [&'static str]),
    /// Some of these, with commas between.
    ListOf(&'static [&'static str]),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Stop(Phase),
    /// Stands for these flags.
    Means(&'static [&'static str]),
    Output,
    OutputFolder,
    Language,
    OptionsFile,
    Define,
    Undefine,
    Include,
    SystemInclude,
    ForcedInclude,
    Standard,
    Architecture,
    Code,
    GenerateCode,
    Relocatable,
    FastMath,
    Fmad,
    FlushDenormals,
    DefaultStream,
    ListDependencies {
        system: bool,
    },
    AlsoDependencies {
        system: bool,
    },
    DependencyFile,
    DependencyTarget,
    PhonyTargets,
    HostCompiler,
    HostFlags,
    /// This flag of the host compiler's, with the value after it.
    Host(&'static str),
    ForwardToCompiler,
    ForwardToLinker,
    Library,
    LibraryFolder,
    LinkerFlags,
    Shared,
    Runtime,
    NoDeviceLink,
    Archiver,
    ArchiverFlags,
    AssemblerFlags,
    RunArguments,
    Threads,
    NoWarnings,
    Verbose,
    DryRun,
    Help,
    Version,
    /// Lists the architectures, each after this prefix.
    List(&'static str),
    /// It tunes NVIDIA's tools or their messages, or allows what is always allowed here.
    Ignored,
    /// Why it cannot be honoured.
    Refused(&'static str),
}

/// The long name, the short name, and the rest.
pub struct Flag(pub &'static str, pub &'static str, pub Takes, pub Effect);

const BOOLEAN: Takes = OneOf(&["true", "false"]);
const STANDARDS: Takes = OneOf(&["c++03", "c++11", "c++14", "c++17", "c++20"]);
const WARNINGS: Takes = ListOf(&[
    "all-warnings",
    "cross-execution-space-call",
    "default-stream-launch",
    "deprecated-declarations",
    "ext-lambda-captures-this",
    "missing-launch-bounds",
    "reorder",
]);
const NO_SUCH_OUTPUT: Effect = Refused("gpukernel does not make that form of a program");

#[rustfmt::skip]
pub const FLAGS: &[Flag] = &[
    Flag("preprocess", "E", Nothing, Stop(Phase::Preprocess)),
    Flag("ptx", "ptx", Nothing, Stop(Phase::Ptx)),
    Flag("cubin", "cubin", Nothing, Stop(Phase::Cubin)),
    Flag("fatbin", "fatbin", Nothing, Stop(Phase::Fatbin)),
    Flag("compile", "c", Nothing, Stop(Phase::Object)),
    Flag("device-c", "dc", Nothing, Means(&["-c", "-rdc=true"])),
    Flag("device-w", "dw", Nothing, Means(&["-c", "-rdc=false"])),
    Flag("device-link", "dlink", Nothing, Stop(Phase::DeviceLink)),
    Flag("lib", "lib", Nothing, Stop(Phase::Archive)),
    Flag("link", "link", Nothing, Stop(Phase::Link)),
    Flag("run", "run", Nothing, Stop(Phase::Run)),
    Flag("output-file", "o", Text, Output),
    Flag("output-directory", "odir", Text, OutputFolder),
    Flag("x", "x", OneOf(&["c", "c++", "cu"]), Language),
    Flag("options-file", "optf", Text, OptionsFile),
    Flag("define-macro", "D", Text, Define),
    Flag("undefine-macro", "U", Text, Undefine),
    Flag("include-path", "I", Text, Include),
    Flag("system-include", "isystem", Text, SystemInclude),
    Flag("pre-include", "include", Text, ForcedInclude),
    Flag("std", "std", STANDARDS, Standard),
    Flag("gpu-architecture", "arch", Text, Architecture),
    Flag("gpu-code", "code", Text, Code),
    Flag("generate-code", "gencode", Text, GenerateCode),
    Flag("relocatable-device-code", "rdc", BOOLEAN, Relocatable),
    Flag("use_fast_math", "use_fast_math", Nothing, FastMath),
    Flag("fmad", "fmad", BOOLEAN, Fmad),
    Flag("ftz", "ftz", BOOLEAN, FlushDenormals),
    Flag("default-stream", "default-stream", OneOf(&["legacy", "null", "per-thread"]), DefaultStream),
    Flag("generate-dependencies", "M", Nothing, ListDependencies { system: true }),
    Flag("generate-nonsystem-dependencies", "MM", Nothing, ListDependencies { system: false }),
    Flag("generate-dependencies-with-compile", "MD", Nothing, AlsoDependencies { system: true }),
    Flag("generate-nonsystem-dependencies-with-compile", "MMD", Nothing, AlsoDependencies { system: false }),
    Flag("dependency-output", "MF", Text, DependencyFile),
    Flag("dependency-target-name", "MT", Text, DependencyTarget),
    Flag("generate-dependency-targets", "MP", Nothing, PhonyTargets),
    Flag("compiler-bindir", "ccbin", Text, HostCompiler),
    Flag("compiler-options", "Xcompiler", Text, HostFlags),
    Flag("optimize", "O", Number, Host("-O")),
    Flag("debug", "g", Nothing, Host("-g")),
    Flag("profile", "pg", Nothing, Host("-pg")),
    Flag("no-exceptions", "noeh", Nothing, Host("-fno-exceptions")),
    Flag("ftemplate-depth", "ftemplate-depth", Number, Host("-ftemplate-depth=")),
    Flag("Wno-deprecated-declarations", "Wno-deprecated-declarations", Nothing, Host("-Wno-deprecated-declarations")),
    Flag("forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", Nothing, ForwardToCompiler),
    Flag("forward-unknown-to-host-linker", "forward-unknown-to-host-linker", Nothing, ForwardToLinker),
    Flag("forward-unknown-opts", "forward-unknown-opts", Nothing, ForwardToCompiler),
    Flag("library", "l", Text, Library),
    Flag("library-path", "L", Text, LibraryFolder),
    Flag("linker-options", "Xlinker", Text, LinkerFlags),
    Flag("shared", "shared", Nothing, Shared),
    Flag("cudart", "cudart", OneOf(&["none", "shared", "static"]), Runtime),
    Flag("no-device-link", "nodlink", Nothing, NoDeviceLink),
    Flag("archiver-binary", "arbin", Text, Archiver),
    Flag("archive-options", "Xarchive", Text, ArchiverFlags),
    Flag("ptxas-options", "Xptxas", Text, AssemblerFlags),
    Flag("run-args", "run-args", Text, RunArguments),
    Flag("threads", "t", Number, Threads),
    Flag("disable-warnings", "w", Nothing, NoWarnings),
    Flag("verbose", "v", Nothing, Verbose),
    Flag("dryrun", "dryrun", Nothing, DryRun),
    Flag("help", "h", Nothing, Help),
    Flag("version", "V", Nothing, Version),
    Flag("list-gpu-arch", "arch-ls", Nothing, List("compute_")),
    Flag("list-gpu-code", "code-ls", Nothing, List("sm_")),

    Flag("allow-unsupported-compiler", "allow-unsupported-compiler", Nothing, Ignored),
    Flag("brief-diagnostics", "brief-diag", BOOLEAN, Ignored),
    Flag("compress-mode", "compress-mode", Text, Ignored),
    Flag("cudadevrt", "cudadevrt", OneOf(&["none", "static"]), Ignored),
    Flag("device-debug", "G", Nothing, Ignored),
    Flag("device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", BOOLEAN, Ignored),
    Flag("device-stack-protector", "device-stack-protector", BOOLEAN, Ignored),
    Flag("diag-error", "diag-error", Text, Ignored),
    Flag("diag-suppress", "diag-suppress", Text, Ignored),
    Flag("diag-warn", "diag-warn", Text, Ignored),
    Flag("display-error-number", "err-no", Nothing, Ignored),
    Flag("dlink-time-opt", "dlto", Nothing, Ignored),
    Flag("dont-use-profile", "noprof", Nothing, Ignored),
    Flag("dopt", "dopt", Text, Ignored),
    Flag("entries", "e", Text, Ignored),
    Flag("expt-extended-lambda", "expt-extended-lambda", Nothing, Ignored),
    Flag("expt-relaxed-constexpr", "expt-relaxed-constexpr", Nothing, Ignored),
    Flag("extended-lambda", "extended-lambda", Nothing, Ignored),
    Flag("extensible-whole-program", "ewp", Nothing, Ignored),
    Flag("extra-device-vectorization", "extra-device-vectorization", Nothing, Ignored),
    Flag("fatbin-options", "Xfatbin", Text, Ignored),
    Flag("frandom-seed", "frandom-seed", Text, Ignored),
    Flag("ftemplate-backtrace-limit", "ftemplate-backtrace-limit", Number, Ignored),
    Flag("gen-opt-lto", "gen-opt-lto", Nothing, Ignored),
    Flag("generate-line-info", "lineinfo", Nothing, Ignored),
    Flag("jobserver", "jobserver", Nothing, Ignored),
    Flag("jump-table-density", "jtd", Number, Ignored),
    Flag("keep", "keep", Nothing, Ignored),
    Flag("keep-device-functions", "keep-device-functions", Nothing, Ignored),
    Flag("keep-dir", "keep-dir", Text, Ignored),
    Flag("libdevice-directory", "ldir", Text, Ignored),
    Flag("lto", "lto", Nothing, Ignored),
    Flag("m64", "m64", Nothing, Ignored),
    Flag("machine", "m", OneOf(&["64"]), Ignored),
    Flag("maxrregcount", "maxrregcount", Number, Ignored),
    Flag("no-compress", "no-compress", Nothing, Ignored),
    Flag("no-display-error-number", "no-err-no", Nothing, Ignored),
    Flag("no-host-device-initializer-list", "nohdinitlist", Nothing, Ignored),
    Flag("no-host-device-move-forward", "nohdmoveforward", Nothing, Ignored),
    Flag("nvlink-options", "Xnvlink", Text, Ignored),
    Flag("objdir-as-tempdir", "objtemp", Nothing, Ignored),
    Flag("Ofast-compile", "Ofc", Text, Ignored),
    Flag("optimization-info", "opt-info", Text, Ignored),
    Flag("prec-div", "prec-div", BOOLEAN, Ignored),
    Flag("prec-sqrt", "prec-sqrt", BOOLEAN, Ignored),
    Flag("resource-usage", "res-usage", Nothing, Ignored),
    Flag("restrict", "restrict", Nothing, Ignored),
    Flag("save-temps", "save-temps", Nothing, Ignored),
    Flag("source-in-ptx", "src-in-ptx", Nothing, Ignored),
    Flag("split-compile", "split-compile", Number, Ignored),
    Flag("split-compile-extended", "split-compile-extended", Number, Ignored),
    Flag("static-global-template-stub", "static-global-template-stub", BOOLEAN, Ignored),
    Flag("target-directory", "target-dir", Text, Ignored),
    Flag("use-local-env", "use-local-env", Nothing, Ignored),
    Flag("Wdefault-stream-launch", "Wdefault-stream-launch", Nothing, Ignored),
    Flag("Werror", "Werror", WARNINGS, Ignored),
    Flag("Wext-lambda-captures-this", "Wext-lambda-captures-this", Nothing, Ignored),
    Flag("Wmissing-launch-bounds", "Wmissing-launch-bounds", Nothing, Ignored),
    Flag("Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", Nothing, Ignored),
    Flag("Wreorder", "Wreorder", Nothing, Ignored),
    Flag("Xcudafe", "Xcudafe", Text, Ignored),

    Flag("cuda", "cuda", Nothing, NO_SUCH_OUTPUT),
    Flag("optix-ir", "optix-ir", Nothing, NO_SUCH_OUTPUT),
    Flag("ltoir", "ltoir", Nothing, NO_SUCH_OUTPUT),
    Flag("relocatable-link", "r", Nothing, NO_SUCH_OUTPUT),
    Flag("relocatable-ptx", "reloc-ptx", Nothing, NO_SUCH_OUTPUT),
    Flag("compile-as-tools-patch", "astoolspatch", Nothing, NO_SUCH_OUTPUT),
    Flag("host-linker-script", "hls", Text, NO_SUCH_OUTPUT),
    Flag("augment-host-linker-script", "aug-hls", Nothing, NO_SUCH_OUTPUT),
    Flag("clean-targets", "clean", Nothing, Refused("no intermediate files are kept")),
    Flag("time", "time", Text, Refused("the phases are not NVIDIA's")),
    Flag("fdevice-time-trace", "fdevice-time-trace", Text, Refused("the phases are not NVIDIA's")),
    Flag("fdevice-syntax-only", "fdevice-syntax-only", Nothing, Refused("device code is always compiled")),
    Flag("no-align-double", "no-align-double", Nothing, Refused("it would change the layout of structs")),
    Flag("sanitize", "sanitize", Text, Refused("set GPUKERNEL_CHECKED=1 to guard memory accesses")),
];

/// The flag that a word starts with, and the value that the word holds.
pub fn find(word: &str) -> Option<(&'static Flag, Option<&str>)> {
    let (name, value) = word.split_once('=').map_or((word, None), |(name, it)| (name, Some(it)));
    let is_named = |Flag(long, short, takes, _): &&Flag| {
        let matches = name.strip_prefix("--") == Some(long) || name.get(1..) == Some(short);
        matches && (value.is_none() || *takes != Nothing)
    };
    if let Some(flag) = FLAGS.iter().find(is_named) {
        return Some((flag, value));
    }
    let (letter, value) = word.strip_prefix('-')?.split_at_checked(1)?;
    let flag = FLAGS.iter().find(|Flag(_, short, ..)| *short == letter)?;
    // Otherwise `-march=native` and `-export-dynamic` would not be unknown.
    (flag.2.admits(value) && flag.3 != Ignored).then_some((flag, Some(value)))
}

impl Takes {
    pub fn admits(self, value: &str) -> bool {
        match self {
            Nothing => false,
            Text => true,
            Number => value.parse::<u32>().is_ok(),
            OneOf(values) => values.contains(&value),
            ListOf(values) => value.split(',').all(|item| values.contains(&item)),
        }
    }

    pub fn describe(self) -> String {
        match self {
            Nothing => String::new(),
            Text => "VALUE".to_owned(),
            Number => "NUMBER".to_owned(),
            OneOf(values) | ListOf(values) => values.join("|"),
        }
    }
}
