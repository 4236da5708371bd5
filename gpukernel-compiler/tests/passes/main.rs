//! Runs each `.ir` file of this folder. `README.md` describes them.

mod text;

use std::path::{Path, PathBuf};

use gpukernel_compiler::alone;
use libtest_mimic::{Arguments, Failed, Trial};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/passes");
const SEPARATOR: &str = "\n---\n";

struct Case {
    /// All that comes before the separator.
    head: String,
    expected: String,
}

impl Case {
    fn read(path: &Path) -> Self {
        let text = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        let (head, expected) = text.split_once(SEPARATOR).unwrap_or((text.trim_end(), ""));
        Self { head: head.to_owned(), expected: expected.to_owned() }
    }

    /// The line that names the pass, and whether the pass should fail.
    fn command(&self) -> Option<(&str, bool)> {
        let line = self.head.lines().find(|line| !line.starts_with(';'))?;
        let fails = line.strip_prefix("fail ").map(|command| (command, true));
        fails.or(line.strip_prefix("run ").map(|command| (command, false)))
    }

    fn output(&self) -> Result<String, Failed> {
        let (command, fails) = self.command().ok_or("no `run` or `fail` line comes first")?;
        // That line becomes a comment, so that errors give the file's own line numbers.
        let is_command = |line: &str| line.starts_with("run ") || line.starts_with("fail ");
        let lines = self.head.lines().map(|line| if is_command(line) { ";" } else { line });
        match (alone::run(command, &lines.collect::<Vec<_>>().join("\n")), fails) {
            (Ok(output), false) => Ok(output),
            (Err(error), true) => Ok(error + "\n"),
            (Ok(output), true) => Err(format!("it did not fail:\n{output}").into()),
            (Err(error), false) => Err(error.into()),
        }
    }
}

fn check(path: &Path) -> Result<(), Failed> {
    let case = Case::read(path);
    let output = case.output()?;
    if output == case.expected {
        return Ok(());
    }
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        return Ok(std::fs::write(path, [&case.head, SEPARATOR, &output].concat())?);
    }
    let same = output.lines().zip(case.expected.lines()).take_while(|(a, b)| a == b).count();
    let line = case.head.lines().count() + 2 + same;
    let place = format!("{}:{line}", path.display());
    Err(format!("the output differs from {place} on; UPDATE_EXPECT=1 records it:\n{output}").into())
}

fn every_name_has_a_file(paths: &[PathBuf]) -> Result<(), Failed> {
    let name = |path: &PathBuf| match Case::read(path).command()? {
        (command, false) => Some(command.split_whitespace().next()?.to_owned()),
        (_, true) => None,
    };
    let tested: Vec<_> = paths.iter().filter_map(name).collect();
    let missing: Vec<_> =
        alone::names().filter(|name| !tested.iter().any(|it| it == name)).collect();
    if missing.is_empty() { Ok(()) } else { Err(format!("no file runs {missing:?}").into()) }
}

fn main() {
    let pattern = format!("{}/**/*.ir", glob::Pattern::escape(FOLDER));
    let paths: Vec<_> = glob::glob(&pattern).unwrap().map(Result::unwrap).collect();
    let file = |path: PathBuf| {
        let name = path.strip_prefix(FOLDER).unwrap().with_extension("").display().to_string();
        Trial::test(name, move || check(&path))
    };
    let mut trials: Vec<_> = paths.iter().cloned().map(file).collect();
    trials.extend(text::trials());
    let complete = move || every_name_has_a_file(&paths);
    trials.push(Trial::test("every_pass_and_analysis_has_a_file", complete));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
