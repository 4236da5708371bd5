//! What a missing header could have changed, without any error to show for it.
//!
//! | It could have | So this goes |
//! |---|---|
//! | Defined a macro that a later `#if` finds undefined | What that `#if` holds or lies in, and what uses a macro that it defines |
//! | Specialised a template that precedes it | Later uses of the template |
//! | Been part of a declaration | That declaration |
//! | Held device code, as its name says | Every later kernel |

use gpukernel_abi::{Diagnostic, Location, Note, Severity};

use super::libraries::Library;
use super::walk::Walk;
use super::{Blow, Isolation};
use crate::frontend::repairs::outline::What;
use crate::frontend::repairs::text::Edits;

/// What the preprocessor had to say.
pub struct Preprocessing<'p> {
    /// The headers that it did not find, without quotes.
    pub missing: &'p [String],
    /// Its errors, and its warnings about [undefined macros](conditions).
    pub diagnostics: &'p [Diagnostic],
}

pub struct Missing {
    pub error: Diagnostic,
    /// False if it is named only in a branch that may have been skipped wrongly.
    pub is_included: bool,
    pub library: Option<&'static Library>,
}

impl Isolation<'_, '_> {
    /// Takes out what the missing headers put in doubt. The preprocessor's other errors stand.
    pub fn doubt(&mut self, edits: &mut Edits, said: &Preprocessing<'_>) {
        let excused = Walk::run(self, said);
        let is_excused = |place: &Location| {
            excused.iter().any(|(file, lines)| *file == place.file && lines.contains(&place.line))
        };
        let errors = said.diagnostics.iter().filter(|it| it.severity == Severity::Error);
        let errors: Vec<_> =
            errors.filter(|it| !it.location.as_ref().is_some_and(is_excused)).cloned().collect();
        self.fatal.extend(errors);
        self.settle(edits);
    }

    /// An unknown name may have been in a missing header.
    pub(super) fn explained(&self, mut error: Diagnostic) -> Diagnostic {
        let starts = [
            "unknown type name",
            "use of undeclared",
            "no template named",
            "no member named",
            "no type named",
        ];
        if starts.iter().any(|start| error.message.starts_with(start)) {
            for Missing { error: header, .. } in self.missing.iter().filter(|it| it.is_included) {
                error.notes.push(Note {
                    message: header.message.clone(),
                    location: header.location.clone(),
                });
                error.help = error.help.or(header.help.clone());
            }
        }
        error
    }

    /// Whether the name that starts here is a class of a missing library, such as `c10::Half`.
    pub(super) fn is_library_class(&self, at: usize) -> bool {
        let text = self.text;
        text.at(at + 1) == "::"
            && text.at(at + 2).starts_with(|first: char| first.is_ascii_uppercase())
            && !matches!(text.at(at + 3), "<" | "::")
            && self
                .missing
                .iter()
                .filter_map(|it| it.library)
                .any(|it| it.has_namespace(text.at(at)))
    }

    /// Strikes a token, unless it is in host code that no kernel can run.
    pub(super) fn suspect(&mut self, at: usize, cause: usize) {
        let text = self.text;
        let Some(declaration) = self.outline.at(at) else {
            return;
        };
        let has_lambda =
            || declaration.span.clone().any(|it| text.at(it) == "[" && !text.is_name(it - 1));
        if !declaration.is_host(text) || declaration.is_in_body(at) && has_lambda() {
            self.pending.push_back(Blow { at, cause, is_repeat: false });
        }
    }

    /// Text may be missing before this token. Returns whether that is inside a declaration.
    pub(super) fn suspect_gap(&mut self, at: usize, cause: usize) -> bool {
        let mut around = self.outline.around(at);
        around = around.and_then(|it| {
            if self.outline.0[it].span.start == at { self.outline.0[it].parent } else { Some(it) }
        });
        let Some(declaration) = around.map(|it| &self.outline.0[it]) else {
            return false;
        };
        match declaration.what {
            What::Class => self.suspect(declaration.span.start, cause),
            _ if declaration.is_in_body(at - 1) => self.suspect(at - 1, cause),
            _ => self.suspect(declaration.span.start, cause),
        }
        true
    }
}
