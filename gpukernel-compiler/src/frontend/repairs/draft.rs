//! A preprocessed source under repair, and clang's errors about it.

use gpukernel_abi::{Diagnostic, Location, Note, Severity};

use super::outline::Outline;
use super::text::{Edits, Rendered, Text};
use crate::frontend::HEADER_PREFIX;
use crate::frontend::clang::messages;

pub struct Draft<'t, 'a> {
    pub text: &'t Text<'a>,
    pub outline: &'t Outline,
    pub edits: Edits,
}

/// A message of clang's, with the tokens that it is about.
pub struct Fault {
    /// As the user is shown it.
    pub shown: Diagnostic,
    pub message: String,
    /// Absent in the headers that precede the source.
    pub at: Option<usize>,
    pub notes: Vec<(String, Option<usize>)>,
}

impl Fault {
    pub fn is_error(&self) -> bool {
        self.shown.severity == Severity::Error
    }

    /// The notes that say what asked for the instance that it is in, innermost first.
    pub fn requests(&self) -> impl Iterator<Item = &(String, Option<usize>)> {
        self.notes.iter().filter(|(message, _)| {
            message.ends_with("requested here")
                || message.ends_with("required here")
                || message.starts_with("while ")
                || message.starts_with("in instantiation of")
        })
    }

    /// The text between the `index`th pair of quotes in the message.
    pub fn quoted(&self, index: usize) -> &str {
        self.message.split('\'').nth(2 * index + 1).unwrap_or_default()
    }
}

/// Reads what clang said of `rendered`, at its physical places. Where it said the same of the
/// source as written, in `original`, those words are shown, since they name the macros.
pub fn faults(
    stderr: &str,
    text: &Text<'_>,
    rendered: &Rendered,
    original: &[Diagnostic],
) -> Vec<Fault> {
    let locate = |place: &mut Option<Location>| {
        let Location { line, column, .. } =
            *place.as_ref().filter(|it| !it.file.starts_with(HEADER_PREFIX))?;
        let at = rendered.token(line, column);
        *place = at.map(|at| text.location(at)).or_else(|| text.preamble_location(line, column));
        at
    };
    let fault = |mut shown: Diagnostic| {
        let (message, at) = (shown.message.clone(), locate(&mut shown.location));
        let note = |note: &mut Note| (note.message.clone(), locate(&mut note.location));
        let notes = shown.notes.iter_mut().map(note).collect();
        messages::present(&mut shown);
        let line = |it: &Diagnostic| it.location.clone().map(|it| (it.file, it.line));
        let same = || original.iter().filter(|it| it.message == shown.message);
        let known = same().find(|it| it.location == shown.location);
        let known = known.or_else(|| same().find(|it| line(it) == line(&shown)));
        // In a template, the same words may be about another instance.
        let is_plain =
            |it: &&Diagnostic| !it.notes.iter().any(|it| it.message.ends_with("requested here"));
        let known = known.filter(is_plain).filter(|_| is_plain(&&shown)).cloned();
        Fault { shown: known.unwrap_or(shown), message, at, notes }
    };
    messages::read(stderr).into_iter().map(fault).collect()
}
