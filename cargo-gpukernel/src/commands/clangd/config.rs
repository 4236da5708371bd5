//! Our part of a `.clangd`, which is a series of YAML documents. Every other byte of it is kept.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::Context;
use gpukernel_build::paths::{portable, relative};
use serde_json::json;

const SETTINGS: &str = include_str!("../../../templates/clangd.yaml");

/// One document: the files that a database is for.
pub struct Fragment {
    /// Regular expressions for paths from the folder of the `.clangd`.
    patterns: Vec<String>,
    database: String,
}

impl Fragment {
    pub fn for_extensions(folder: &Path, extensions: &[&str], database: &Path) -> Self {
        let patterns = vec![format!(".*\\.({})", extensions.join("|"))];
        Self { patterns, database: portable(&relative(folder, database)) }
    }

    /// For those of the files that lie under the folder, if any does.
    pub fn for_files(folder: &Path, files: &[&Path], database: &Path) -> Option<Self> {
        let names = files.iter().filter_map(|file| file.strip_prefix(folder).ok());
        let patterns: Vec<_> = names.map(|name| escaped(&portable(name))).collect();
        let database = portable(&relative(folder, database));
        (!patterns.is_empty()).then_some(Self { patterns, database })
    }

    /// A JSON string is a YAML one too.
    fn text(&self, opening: &str) -> String {
        let patterns =
            String::from_iter(self.patterns.iter().map(|it| format!("    - {}\n", json!(it))));
        format!(
            "{opening}\nIf:\n  PathMatch:\n{patterns}CompileFlags:\n  CompilationDatabase: {}\n{SETTINGS}...\n",
            json!(self.database)
        )
    }
}

fn escaped(text: &str) -> String {
    let escape =
        |letter| "\\^$.|?*+()[]{}".contains(letter).then_some('\\').into_iter().chain([letter]);
    text.chars().flat_map(escape).collect()
}

/// Makes these the package's documents in the folder's `.clangd`.
pub fn update(folder: &Path, package: &str, fragments: &[Fragment]) -> anyhow::Result<()> {
    let path = folder.join(".clangd");
    // A link to a file that several projects share stays a link.
    let file = path.canonicalize().unwrap_or_else(|_| path.clone());
    let old = match std::fs::read(&file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        result => result.with_context(|| format!("cannot read `{}`", path.display()))?,
    };
    let opening = format!("--- # `cargo gpukernel clangd` rewrites this part, for {package}.");
    let ours = String::from_iter(fragments.iter().map(|fragment| fragment.text(&opening)));
    let new = replaced(&old, &opening, &ours);
    if new != old {
        gpukernel_cache::write_atomically(&file, &new)
            .with_context(|| format!("cannot write `{}`", path.display()))?;
    }
    Ok(())
}

/// `ours` takes the place of the documents that start with `opening`, or else goes last.
fn replaced(old: &[u8], opening: &str, ours: &str) -> Vec<u8> {
    let has_crlf = old.windows(2).any(|pair| pair == b"\r\n");
    let line_end = if has_crlf { "\r\n" } else { "\n" };
    let mut pending = ours.replace('\n', line_end).into_bytes();
    let text = old.strip_prefix("\u{feff}".as_bytes()).unwrap_or(old);
    let mut new = old[..old.len() - text.len()].to_vec();
    let mut is_ours = false;
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        if line.starts_with(b"---") {
            is_ours = line.trim_ascii_end() == opening.as_bytes();
        }
        match is_ours {
            true => new.append(&mut pending),
            false => new.extend(line),
        }
        is_ours &= !line.starts_with(b"...");
    }
    if !pending.is_empty() && !text.is_empty() && !text.ends_with(b"\n") {
        new.extend(line_end.bytes());
    }
    [new, pending].concat()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_our_documents_change() {
        let ours = "--- # us\nnew\n...\n";
        for (old, new) in [
            ("", "--- # us\nnew\n...\n"),
            ("a: 1", "a: 1\n--- # us\nnew\n...\n"),
            ("\u{feff}--- # us\r\nold\r\n...\r\nb: 2", "\u{feff}--- # us\r\nnew\r\n...\r\nb: 2"),
            (
                "--- # us\nold\n--- # us too\nb\n--- # us\nold\n",
                "--- # us\nnew\n...\n--- # us too\nb\n",
            ),
        ] {
            for before in [old, new] {
                let after = super::replaced(before.as_bytes(), "--- # us", ours);
                assert_eq!(String::from_utf8(after).unwrap(), new);
            }
        }
    }
}
