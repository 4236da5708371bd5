//! Errors and warnings.

use std::fmt;

use gpukernel_abi::Location;
use gpukernel_build::render::Sources;

/// An error or a warning. It displays as it would in a build, with the line and a caret.
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostic {
    message: String,
    location: Option<Location>,
    rendered: String,
}

impl Diagnostic {
    pub(crate) fn new(diagnostic: gpukernel_abi::Diagnostic, sources: Sources<'_>) -> Self {
        let rendered = sources.render(&diagnostic, false);
        Self { message: diagnostic.message, location: diagnostic.location, rendered }
    }

    /// The compiler's words, without the place and the notes.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// `<code>` for the text itself, the name of a header in memory, or the path of a file.
    pub fn file(&self) -> Option<&str> {
        self.location.as_ref().map(|at| at.file.as_str())
    }

    /// Its line in that file, from 1.
    pub fn line(&self) -> Option<u32> {
        self.location.as_ref().map(|at| at.line)
    }
}

/// Why there is no module. It displays as all its diagnostics.
#[derive(Clone)]
pub struct Error {
    pub(crate) kind: ErrorKind,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The compiler reported an error, or refused a kernel.
    Compile,
    /// The compiler gave no answer: the tool is missing, is of another release or was stopped, or
    /// its files could not be written.
    Tool,
}

impl Error {
    /// An error that has no place in the source.
    pub(crate) fn new(kind: ErrorKind, error: gpukernel_abi::Diagnostic) -> Self {
        let nowhere = Sources { root: "".as_ref(), code: None, prefix: "".as_ref() };
        Self { kind, diagnostics: vec![Diagnostic::new(error, nowhere)] }
    }

    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Each error, and no warnings. There is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl std::error::Error for Error {}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all: Vec<_> = self.diagnostics.iter().map(|it| it.rendered.as_str()).collect();
        let all = all.join("\n\n");
        // Whoever prints an error puts such a word before it.
        f.write_str(all.strip_prefix("error: ").unwrap_or(&all))
    }
}

/// The message again, because this is what `unwrap` and a failing `main` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rendered)
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
