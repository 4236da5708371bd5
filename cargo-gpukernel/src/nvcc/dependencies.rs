//! The rules for make that `-M` and its kin write.

use std::path::{Path, PathBuf};

use super::options::Dependencies;

/// `inputs` are absolute, and start with `source`.
pub fn rule(
    wanted: &Dependencies,
    output: &Path,
    (root, source): (&Path, &Path),
    inputs: &[PathBuf],
) -> String {
    // make compares names, so a generated header must be called what its own rule calls it.
    let headers = inputs.iter().skip(1).map(|header| match source.is_relative() {
        true => escaped(header.strip_prefix(root).unwrap_or(header)),
        false => escaped(header),
    });
    let target = wanted.target.clone().unwrap_or_else(|| escaped(output));
    let mut rule = format!("{target} : {}", escaped(source));
    rule.extend(headers.clone().map(|header| format!(" \\\n    {header}")));
    rule.push('\n');
    if wanted.phony {
        rule.extend(headers.map(|header| format!("\n{header}:\n")));
    }
    rule
}

fn escaped(path: &Path) -> String {
    path.to_string_lossy().replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$")
}
