//! The user's own files, as they were written.

use std::path::{Path, PathBuf};

use super::tokens::{self, Token};
use crate::frontend::lexer::Kind;
use crate::frontend::source;

pub struct File {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub text: String,
}

impl File {
    pub fn new(path: PathBuf, bytes: Vec<u8>) -> Self {
        // A carriage return alone ends a line too.
        let lines = tokens::ascii(&bytes);
        let lines: Vec<_> = lines.split("\r\n").map(|it| it.replace('\r', "\n")).collect();
        Self { path, text: lines.join("\r\n"), bytes }
    }

    pub fn read(path: &Path) -> Option<Self> {
        let name = path.to_string_lossy();
        let bytes = source::read_limited(path, &name).and_then(|it| source::without_bom(it, &name));
        Some(Self::new(path.to_owned(), bytes.ok()?))
    }
}

pub struct Written<'a> {
    pub file: &'a File,
    pub tokens: Vec<Token<'a>>,
    /// Whether clang numbers its lines otherwise, after a `#line`.
    pub is_renumbered: bool,
}

impl<'a> Written<'a> {
    pub fn new(file: &'a File) -> Self {
        let tokens = tokens::read(&file.text);
        let renumbers = |token: &Token<'_>| {
            let rest = token.text[1..].trim_start();
            rest.starts_with("line") || rest.starts_with(|first: char| first.is_ascii_digit())
        };
        let is_renumbered = tokens.iter().filter(|it| it.kind == Kind::Directive).any(renumbers);
        Self { file, tokens, is_renumbered }
    }
}
