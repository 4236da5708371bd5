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
        Self { path, text: tokens::ascii(&bytes), bytes }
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
    /// Whether clang numbers its lines otherwise, after a `#line` or a lone carriage return.
    pub is_renumbered: bool,
}

impl<'a> Written<'a> {
    pub fn new(file: &'a File) -> Self {
        let tokens = tokens::read(&file.text);
        let renumbers = |token: &Token<'_>| {
            let rest = token.text[1..].trim_start();
            rest.starts_with("line") || rest.starts_with(|first: char| first.is_ascii_digit())
        };
        let is_renumbered = tokens.iter().filter(|it| it.kind == Kind::Directive).any(renumbers)
            || file.text.matches('\r').count() != file.text.matches("\r\n").count();
        Self { file, tokens, is_renumbered }
    }
}
