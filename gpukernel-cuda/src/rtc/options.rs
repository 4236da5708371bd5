//! NVRTC's options.

use std::path::Path;

/// What a program's options ask for.
#[derive(Debug, Default, PartialEq)]
pub struct Options {
    /// For the tool's command line.
    pub flags: Vec<String>,
    /// Directives to put before the source, where no command line can cut their text.
    pub directives: String,
    /// Headers to include before the source.
    pub forced: Vec<String>,
    pub device_by_default: bool,
    /// Libraries ask for this for speed, and their users cannot take it back, so it is only warned of.
    pub flushes_denormals: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Define,
    Undefine,
    Folder,
    Forced,
    DeviceByDefault,
    /// nvcc's flag of the same long name, with its value.
    Valued,
    FastMath,
    Flush,
    /// It tunes NVIDIA's compiler or its messages, or allows what is always allowed here.
    Ignored,
    IgnoredValue,
}

/// The long name, the short name and the effect.
const OPTIONS: &[(&str, &str, Effect)] = &[
    ("define-macro", "D", Effect::Define),
    ("undefine-macro", "U", Effect::Undefine),
    ("include-path", "I", Effect::Folder),
    ("pre-include", "include", Effect::Forced),
    ("device-as-default-execution-space", "default-device", Effect::DeviceByDefault),
    ("gpu-architecture", "arch", Effect::Valued),
    ("std", "std", Effect::Valued),
    ("fmad", "fmad", Effect::Valued),
    ("ftz", "ftz", Effect::Flush),
    ("prec-div", "prec-div", Effect::Valued),
    ("prec-sqrt", "prec-sqrt", Effect::Valued),
    ("use_fast_math", "use_fast_math", Effect::FastMath),
    ("brief-diagnostics", "brief-diag", Effect::IgnoredValue),
    ("builtin-initializer-list", "builtin-initializer-list", Effect::IgnoredValue),
    ("builtin-move-forward", "builtin-move-forward", Effect::IgnoredValue),
    ("device-c", "dc", Effect::Ignored),
    ("device-debug", "G", Effect::Ignored),
    ("device-int128", "device-int128", Effect::Ignored),
    ("device-w", "dw", Effect::Ignored),
    ("diag-error", "diag-error", Effect::IgnoredValue),
    ("diag-suppress", "diag-suppress", Effect::IgnoredValue),
    ("diag-warn", "diag-warn", Effect::IgnoredValue),
    ("disable-warnings", "w", Effect::Ignored),
    ("display-error-number", "err-no", Effect::Ignored),
    ("dopt", "dopt", Effect::IgnoredValue),
    ("extensible-whole-program", "ewp", Effect::Ignored),
    ("extra-device-vectorization", "extra-device-vectorization", Effect::Ignored),
    ("generate-line-info", "lineinfo", Effect::Ignored),
    ("maxrregcount", "maxrregcount", Effect::IgnoredValue),
    ("minimal", "minimal", Effect::Ignored),
    ("no-cache", "no-cache", Effect::Ignored),
    ("no-display-error-number", "no-err-no", Effect::Ignored),
    ("no-source-include", "no-source-include", Effect::Ignored),
    ("Ofast-compile", "Ofc", Effect::IgnoredValue),
    ("optimization-info", "opt-info", Effect::IgnoredValue),
    ("pch", "pch", Effect::Ignored),
    ("ptxas-options", "Xptxas", Effect::IgnoredValue),
    ("relocatable-device-code", "rdc", Effect::IgnoredValue),
    ("restrict", "restrict", Effect::Ignored),
    ("split-compile", "split-compile", Effect::IgnoredValue),
    ("Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", Effect::Ignored),
];

/// The row of an option, and the value that is written with it.
fn look_up(option: &str) -> Option<(&'static str, Effect, Option<&str>)> {
    let bare = option.strip_prefix("--").or_else(|| option.strip_prefix('-'))?;
    let split = bare.split_once(['=', ' ']);
    let (name, value) = split.map_or((bare, None), |(name, value)| (name, Some(value.trim())));
    let whole = OPTIONS.iter().find(|(long, short, _)| name == *long || name == *short);
    whole.map(|&(long, _, effect)| (long, effect, value)).or_else(|| {
        let mut letters = OPTIONS.iter().filter(|(_, short, _)| ["D", "U", "I"].contains(short));
        letters.find_map(|&(long, short, effect)| {
            Some((long, effect, Some(bare.strip_prefix(short)?)))
        })
    })
}

impl Options {
    /// The error is for the log.
    pub fn parse(options: &[String]) -> Result<Self, String> {
        use Effect::*;
        let mut parsed = Self::default();
        let mut options = options.iter().map(|it| it.trim()).filter(|it| !it.is_empty());
        while let Some(option) = options.next() {
            let (name, effect, value) =
                look_up(option).ok_or_else(|| format!("unknown option {option}"))?;
            let value = match effect {
                DeviceByDefault | FastMath | Ignored => "",
                _ => value.or_else(|| options.next()).ok_or(format!("{option} needs a value"))?,
            };
            if value.contains(['\n', '\r']) {
                return Err(format!("the value of {option} has more than one line"));
            }
            match effect {
                Define => {
                    let (name, text) = value.split_once('=').unwrap_or((value, "1"));
                    // The empty line keeps a last backslash from joining the next directive.
                    parsed.directives += &format!("#define {name} {text}\n\n");
                }
                Undefine => parsed.directives += &format!("#undef {value}\n\n"),
                // The tool would take any other for a list of folders.
                Folder if Path::new(value).exists() => {
                    parsed.flags.push(format!("--{name}={value}"))
                }
                Forced => parsed.forced.push(value.to_owned()),
                DeviceByDefault => parsed.device_by_default = true,
                Valued => parsed.flags.push(format!("--{name}={value}")),
                FastMath => parsed.flags.push(format!("--{name}")),
                Flush => parsed.flushes_denormals = value == "true",
                Folder | Ignored | IgnoredValue => {}
            }
        }
        Ok(parsed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(options: &[&str]) -> Result<Options, String> {
        Options::parse(&options.iter().map(|it| it.to_string()).collect::<Vec<_>>())
    }

    #[test]
    fn a_value_follows_its_option_in_any_of_the_four_ways() {
        let expected = parse(&["--define-macro=A=x, y"]).unwrap();
        assert_eq!(expected.directives.trim(), "#define A x, y");
        for options in [&["-DA=x, y"][..], &["-D A=x, y"], &["-D", "A=x, y"]] {
            assert_eq!(parse(options).unwrap(), expected);
        }
    }

    #[test]
    fn no_option_reaches_the_tool_or_the_source_as_another() {
        for options in [&["-run"][..], &["-o", "file"], &["other.cu"], &["-DA\n#error"], &["-std"]]
        {
            assert!(parse(options).is_err(), "{options:?}");
        }
        assert_eq!(parse(&["-arch sm_80 -run"]).unwrap().flags, ["--gpu-architecture=sm_80 -run"]);
    }
}
