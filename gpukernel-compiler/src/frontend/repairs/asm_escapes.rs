//! In an `asm` with operands, nvcc takes `%laneid` as it stands, where clang needs `%%laneid`.

use std::path::{Path, PathBuf};

use gpukernel_abi::Diagnostic;

use crate::frontend::lexer::{self, Kind};
use crate::frontend::source;

pub fn is_needed(error: &Diagnostic) -> bool {
    error.message.starts_with("invalid % escape")
}

/// The files that clang's messages about those signs name.
pub fn named_files(root: &Path, diagnostics: &[Diagnostic]) -> Vec<PathBuf> {
    let errors = diagnostics.iter().filter(|it| is_needed(it));
    let places =
        errors.flat_map(|it| it.notes.iter().map(|note| &note.location).chain([&it.location]));
    places.flatten().map(|place| source::absolute(root, place.file.as_ref())).collect()
}

/// Doubles those signs.
pub fn repair(bytes: &[u8]) -> Vec<u8> {
    let signs = lone_signs(&super::ascii(bytes));
    super::insert(bytes, signs.into_iter().map(|at| (at, "%")).collect())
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
