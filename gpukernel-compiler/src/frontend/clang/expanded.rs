//! Runs clang's preprocessor alone, and lets it pass over the headers that it cannot find.

use std::path::{Path, PathBuf};

use gpukernel_abi::Diagnostic;

use super::Job;
use crate::frontend::HEADER_PREFIX;
use crate::frontend::source::absolute;

/// The output keeps each `#define` and `#include`. `-MG` names a missing header among the
/// dependencies, `-v` lists the folders that are searched, and `-Wundef` the macros that `#if` lacked.
const FLAGS: &str = "-E -dD -dI -Wundef -ferror-limit=0 -Xclang -v -Xclang -MG -Xclang -MT \
    -Xclang source -Xclang -dependency-file -Xclang";
/// What clang writes after each `#include` that it has carried out.
pub const ECHO: &str = " /* clang -E -dI */";

pub struct Expanded {
    pub text: Vec<u8>,
    pub diagnostics: Vec<Diagnostic>,
    /// The user's headers that were read.
    pub headers: Vec<PathBuf>,
    /// The names of the headers that were not found.
    pub missing: Vec<String>,
    /// Where those would be found.
    pub absent: Vec<PathBuf>,
}

impl Job<'_> {
    /// clang reads the given bytes in place of each of these headers.
    pub fn preprocess(&self, headers: &[(PathBuf, Vec<u8>)]) -> Result<Expanded, Diagnostic> {
        let failed = |error| Diagnostic::error(format!("cannot use a scratch file: {error}"));
        let list = tempfile::NamedTempFile::new().map_err(failed)?;
        let flags = FLAGS.split_whitespace().map(str::to_owned);
        let path = list.path().to_string_lossy().into_owned();
        let args: Vec<_> = self.args.iter().cloned().chain(flags).chain([path]).collect();
        let output = Job { args: &args, ..*self }.run_replacing(headers)?;
        let text = output.bitcode.unwrap_or_default();
        let listed = std::fs::read(list.path()).map_err(failed)?;
        let missing = missing(&String::from_utf8_lossy(&text), &String::from_utf8_lossy(&listed));

        let readers = output.headers.iter().map(PathBuf::as_path).chain(self.path);
        let mut folders: Vec<_> = readers.filter_map(Path::parent).map(Path::to_owned).collect();
        folders.extend(searched(&output.stderr).map(|it| absolute(self.root, it.as_ref())));
        folders.sort_unstable();
        folders.dedup();
        let places = folders.iter().flat_map(|it| missing.iter().map(|name| it.join(name)));
        let absent = places.filter(|place| !place.exists()).collect();
        let (diagnostics, headers) = (output.diagnostics, output.headers);
        Ok(Expanded { text, diagnostics, headers, missing, absent })
    }
}

/// The dependencies that an `#include` spells as they are listed, and that were never entered.
fn missing(text: &str, dependencies: &str) -> Vec<String> {
    let listed = dependencies.replace("\\\n", "").replace("\\ ", "\0").replace("$$", "$");
    let listed: Vec<_> = (listed.split_whitespace().skip(1))
        .map(|it| it.replace('\0', " ").replace("\\#", "#").replace('\\', "/"))
        .collect();
    let entered: Vec<_> = (text.lines().filter(|line| line.starts_with("# 1 \"")))
        .filter_map(|line| Some(line[5..].rsplit_once('"')?.0.trim_start_matches("./")))
        .collect();
    let spelt = text.lines().filter_map(|line| line.strip_suffix(ECHO)?.split_once(' '));
    let names = spelt.map(|(_, name)| name.trim_matches(['"', '<', '>']).trim_start_matches("./"));
    let is_missing =
        |name: &&str| listed.contains(&name.replace('\\', "/")) && !entered.contains(name);
    let mut missing: Vec<_> = names.filter(is_missing).map(str::to_owned).collect();
    missing.sort_unstable();
    missing.dedup();
    missing
}

/// The folders that `-v` lists, with those that do not exist yet.
fn searched(stderr: &str) -> impl Iterator<Item = &str> {
    let list = stderr.lines().take_while(|&line| line != "End of search list.");
    let folders = list.filter_map(|line| {
        let absent = || line.strip_prefix("ignoring nonexistent directory \"")?.strip_suffix('"');
        line.strip_prefix(' ').or_else(absent)
    });
    folders.filter(|it| !it.starts_with(HEADER_PREFIX.trim_end_matches('/')))
}
