//! Diagnostics in rustc's style, with the source line and a caret.

use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::{Request, Source};
use gpukernel_abi::{Diagnostic, Location, Severity};

/// Finds the text that locations refer to.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    /// The folder that locations are relative to.
    pub root: &'a Path,
    /// The text of a source that is not a file.
    pub code: Option<&'a str>,
    /// What goes before a relative file name when it is shown.
    pub prefix: &'a Path,
}

/// The line of a location.
#[derive(Default)]
pub struct Excerpt {
    pub line: String,
    /// The bytes of `line` to underline.
    pub span: Range<usize>,
    /// Where the line starts in its file.
    pub offset: usize,
}

impl<'a> Sources<'a> {
    pub fn of(request: &'a Request) -> Self {
        let code = match &request.source {
            Source::Code(code) => Some(code.as_str()),
            Source::File(_) => None,
        };
        Self { root: &request.root, code, prefix: Path::new("") }
    }

    /// The file's name as it is shown.
    pub fn name(&self, location: &Location) -> String {
        match self.root.join(&location.file).exists() {
            true => self.prefix.join(&location.file).display().to_string(),
            false => location.file.clone(),
        }
    }

    pub fn excerpt(&self, location: &Location) -> Option<Excerpt> {
        let bytes = match self.code {
            Some(code) if location.file == "<code>" => code.into(),
            _ => std::fs::read(self.root.join(&location.file)).ok()?,
        };
        let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
        let before = location.line.checked_sub(1)? as usize;
        let offset = lines.by_ref().take(before).map(<[u8]>::len).sum();
        let raw = lines.next()?.trim_ascii_end();
        let line = String::from_utf8_lossy(raw).into_owned();
        let span = match (location.column as usize).checked_sub(1) {
            None => line.len() - line.trim_start().len()..line.len(),
            Some(column) => {
                let start = String::from_utf8_lossy(&raw[..column.min(raw.len())]).len();
                token_at(&line, start)
            }
        };
        Some(Excerpt { line, span, offset })
    }

    /// The diagnostic as rustc would print it, with colours if `styled`.
    pub fn render(&self, diagnostic: &Diagnostic, styled: bool) -> String {
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let title = Group::with_title(level.primary_title(&diagnostic.message));
        let mut groups = vec![self.locate(title, diagnostic.location.as_ref())];
        let notes = diagnostic.notes.iter();
        let notes = notes.map(|note| (Level::NOTE, &note.message, note.location.as_ref()));
        let help = diagnostic.help.iter().map(|help| (Level::HELP, help, None));
        for (level, text, location) in notes.chain(help) {
            let group = match location {
                Some(_) => self.locate(Group::with_title(level.primary_title(text)), location),
                None => {
                    let last = groups.pop().expect("the title is there");
                    last.element(level.message(text))
                }
            };
            groups.push(group);
        }
        match styled {
            true => Renderer::styled().render(&groups),
            false => Renderer::plain().render(&groups),
        }
    }

    /// The diagnostic on one line, as for `--message-format short`.
    pub fn short(&self, diagnostic: &Diagnostic) -> String {
        let place = |at: &Location| format!("{}:{}:{}: ", self.name(at), at.line, at.column.max(1));
        let place = diagnostic.location.as_ref().map(place).unwrap_or_default();
        format!("{place}{}: {}", level(diagnostic), diagnostic.message)
    }

    /// Equal for diagnostics that are about one mistake, however it was reached.
    pub fn gist(&self, diagnostic: &Diagnostic) -> String {
        self.render(&Diagnostic { notes: Vec::new(), ..diagnostic.clone() }, false)
    }

    fn locate<'g>(&self, group: Group<'g>, location: Option<&Location>) -> Group<'g> {
        let Some(location) = location else {
            return group;
        };
        let (name, number) = (self.name(location), location.line as usize);
        match self.excerpt(location) {
            Some(Excerpt { line, span, .. }) => group.element(
                Snippet::source(line)
                    .path(name)
                    .line_start(number)
                    .annotation(AnnotationKind::Primary.span(span)),
            ),
            None => group.element(Origin::path(name).line(number)),
        }
    }
}

/// rustc's word for a diagnostic's severity.
pub(crate) fn level(diagnostic: &Diagnostic) -> &'static str {
    match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    }
}

/// The word at byte `at`, or else the one character.
fn token_at(line: &str, at: usize) -> Range<usize> {
    let start = (0..=at).rfind(|&at| line.is_char_boundary(at)).unwrap_or(0);
    let rest = &line[start..];
    let after = rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    let first = rest.chars().next().map_or(0, char::len_utf8);
    start..start + first.max(rest.len() - after.len())
}
