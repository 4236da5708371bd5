//! The command line.

use std::ffi::OsString;

use clap::{CommandFactory, Parser};

use crate::commands::Command;
use crate::shell::Output;

/// Builds the CUDA kernels of a Rust package for any OpenCL device.
#[derive(Parser)]
#[command(name = "cargo-gpukernel", bin_name = "cargo gpukernel", version)]
#[command(args_override_self = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub output: Output,
    /// What the user wrote for cargo, starting with its subcommand, or for nvcc.
    #[arg(skip)]
    pub forwarded: Vec<OsString>,
}

/// The flags of `build` and its kin that cargo does not have.
const OURS_ALONE: [&str; 4] = ["checked", "toolkit", "profile_kernels", "trace"];

impl Arguments {
    /// Exits with a usage message if the arguments are wrong.
    pub fn from_environment() -> Self {
        let mut words = std::env::args_os().skip(1).peekable();
        words.next_if(|word| word == "gpukernel");
        let (ours, forwarded) = split(words.collect());
        let program = std::iter::once("cargo-gpukernel".into());
        Self { forwarded, ..Self::parse_from(program.chain(ours)) }
    }
}

/// The words for our parser and the words for cargo. Most flags go to both; one that we do not
/// know goes to cargo alone, so that every release of cargo keeps all its flags.
fn split(words: Vec<OsString>) -> (Vec<OsString>, Vec<OsString>) {
    let mut parser = Arguments::command();
    parser.build();
    let mut subcommands = words.iter().enumerate();
    let found = subcommands.find_map(|(at, word)| Some((at, parser.find_subcommand(word)?)));
    if let Some((at, _)) = found.filter(|(_, command)| command.get_name() == "nvcc") {
        return (words[..=at].to_vec(), words[at + 1..].to_vec());
    }
    let Some((at, command)) = found.filter(|(_, it)| it.get_after_help().is_some()) else {
        return (words, Vec::new());
    };
    let mut ours = vec![words[at].clone()];
    let mut forwarded = vec![command.get_name().into()];
    let mut rest = words[..at].iter().chain(&words[at + 1..]).peekable();
    let is_flag = |word: &OsString| word.as_encoded_bytes().starts_with(b"-");
    // For `run`, everything from the first plain word on is the program's.
    let is_cargos =
        |word: &OsString| word != "--" && (is_flag(word) || command.get_name() != "run");
    while let Some(word) = rest.next_if(|word| is_cargos(word)) {
        let Some((flag, wants_value)) = known_flag(command, &word.to_string_lossy()) else {
            let value = rest.next_if(|next| !is_flag(next));
            forwarded.extend(std::iter::once(word).chain(value).cloned());
            continue;
        };
        let is_value = |next: &OsString| !is_flag(next) || flag.is_allow_negative_numbers_set();
        let value = rest.next_if(|next| wants_value && is_value(next));
        let both = std::iter::once(word).chain(value).cloned();
        if !OURS_ALONE.contains(&flag.get_id().as_str()) {
            forwarded.extend(both.clone());
        }
        ours.extend(both);
    }
    forwarded.extend(rest.cloned());
    (ours, forwarded)
}

/// The flag that a word ends with, and whether its value is the next word.
fn known_flag<'c>(command: &'c clap::Command, word: &str) -> Option<(&'c clap::Arg, bool)> {
    let takes_value = |flag: &clap::Arg| flag.get_action().takes_values();
    if let Some(long) = word.strip_prefix("--") {
        let name = long.split('=').next()?;
        let flag = command.get_arguments().find(|flag| {
            flag.get_long() == Some(name) || flag.get_all_aliases() == Some(vec![name])
        })?;
        return Some((flag, takes_value(flag) && name == long));
    }
    let mut letters = word.strip_prefix('-')?.chars().peekable();
    loop {
        let letter = Some(letters.next()?);
        let mut flags = command.get_arguments();
        let flag = flags.find(|flag| flag.get_short() == letter)?;
        let last = letters.peek().is_none();
        if last || takes_value(flag) {
            return Some((flag, last && takes_value(flag)));
        }
    }
}

#[cfg(test)]
mod tests {
    fn split(line: &str) -> [String; 2] {
        let (ours, forwarded) = super::split(line.split(' ').map(Into::into).collect());
        [ours, forwarded].map(|words| words.join(" ".as_ref()).into_string().unwrap())
    }

    #[test]
    fn cargo_gets_all_but_our_own_flags() {
        let [ours, cargo] = split("-q r --checked -vp a --locked --trace t -j -1 -- --checked");
        assert_eq!(ours, "r -q --checked -vp a --trace t -j -1");
        assert_eq!(cargo, "run -q -vp a --locked -j -1 -- --checked");
    }

    #[test]
    fn unknown_flags_and_their_values_go_to_cargo_alone() {
        let [ours, cargo] = split("test --profile ci -Zx --features=a,b -pa filter");
        assert_eq!(ours, "test --features=a,b -pa");
        assert_eq!(cargo, "test --profile ci -Zx --features=a,b -pa filter");
    }

    #[test]
    fn a_programs_arguments_are_not_ours() {
        let [ours, cargo] = split("run --profile ci --checked input --trace --help");
        assert_eq!(ours, "run --checked");
        assert_eq!(cargo, "run --profile ci input --trace --help");
    }

    #[test]
    fn other_commands_are_left_whole() {
        assert_eq!(split("compile build -o x"), ["compile build -o x", ""]);
    }
}
