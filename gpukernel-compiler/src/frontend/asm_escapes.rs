//! In an `asm` with operands, nvcc takes `%laneid` as it stands, where clang needs `%%laneid`.

use std::path::{Path, PathBuf};

use gpukernel_abi::Diagnostic;

use super::lexer::{self, Kind};
use super::source;

pub fn is_needed(error: &Diagnostic) -> bool {
    error.message.starts_with("invalid % escape")
}

/// A copy, with those signs doubled, of each file that clang's messages about them name.
pub fn repaired_files(root: &Path, diagnostics: &[Diagnostic]) -> Vec<(PathBuf, Vec<u8>)> {
    let errors = diagnostics.iter().filter(|it| is_needed(it));
    let places =
        errors.flat_map(|it| it.notes.iter().map(|note| &note.location).chain([&it.location]));
    let mut names: Vec<_> = places.flatten().map(|place| &place.file).collect();
    names.sort_unstable();
    names.dedup();
    let repaired = |name: &String| {
        let path = source::absolute(root, name.as_ref());
        let bytes = source::read_limited(&path, name).ok()?;
        Some((path, repair(&bytes)))
    };
    names.into_iter().filter_map(repaired).collect()
}

pub fn repair(bytes: &[u8]) -> Vec<u8> {
    // The same length, whatever the encoding of comments and literals.
    let ascii: String =
        bytes.iter().map(|&byte| if byte.is_ascii() { byte.into() } else { '_' }).collect();
    let mut signs = lone_signs(&ascii);
    signs.sort_unstable();
    signs.dedup();
    let mut repaired = bytes.to_vec();
    signs.into_iter().rev().for_each(|at| repaired.insert(at, b'%'));
    repaired
}

/// Where a single `%` starts a register's name.
fn lone_signs(text: &str) -> Vec<usize> {
    let (tokens, mut found) = (lexer::tokens(text), Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        if token.kind == Kind::Directive {
            found.extend(lone_signs(&token.text[1..]).iter().map(|at| token.start + 1 + at));
        } else if matches!(token.text, "asm" | "__asm" | "__asm__")
            && let Some(open) = (index..tokens.len()).find(|&at| tokens[at].text == "(")
            && let Some(close) = lexer::closing(&tokens, open)
            && let Some(colon) = (open..close).find(|&at| tokens[at].text == ":")
        {
            for literal in tokens[open..colon].iter().filter(|it| it.text.starts_with('"')) {
                let unpaired = literal.text.replace("%%", "  ");
                let signs = unpaired.match_indices('%').map(|(at, _)| at);
                found.extend(
                    signs
                        .filter(|at| starts_name(&unpaired[at + 1..]))
                        .map(|at| literal.start + at),
                );
            }
        }
    }
    found
}

/// One letter alone may be an operand's modifier.
fn starts_name(text: &str) -> bool {
    text.bytes().take_while(|&byte| byte.is_ascii_alphabetic() || byte == b'_').count() > 1
}
