//! Diagnostics in the form of `rustc --error-format json`.

use gpukernel_abi::{Diagnostic, Location};
use serde_json::{Value, json};

use crate::render::{Excerpt, Sources, level};

/// `rendered` is what a person is shown.
pub fn diagnostic(diagnostic: &Diagnostic, sources: Sources, rendered: &str) -> Value {
    let entry = |level: &str, message: &str, location: Option<&Location>| {
        let spans: Vec<_> = location.iter().map(|at| span(at, sources)).collect();
        json!({
            "message": message,
            "code": null,
            "level": level,
            "spans": spans,
            "children": [],
            "rendered": null,
        })
    };
    let notes = diagnostic.notes.iter();
    let notes = notes.map(|note| entry("note", &note.message, note.location.as_ref()));
    let help = diagnostic.help.iter().map(|help| entry("help", help, None));
    let location = diagnostic.location.as_ref();
    let mut message = entry(level(diagnostic), &diagnostic.message, location);
    message["$message_type"] = "diagnostic".into();
    message["children"] = notes.chain(help).collect();
    message["rendered"] = rendered.into();
    message
}

fn span(location: &Location, sources: Sources) -> Value {
    let Excerpt { line, span, offset } = sources.excerpt(location).unwrap_or_default();
    let [start, end] = [span.start, span.end].map(|byte| line[..byte].chars().count() + 1);
    json!({
        "file_name": sources.name(location),
        "byte_start": offset + span.start,
        "byte_end": offset + span.end,
        "line_start": location.line,
        "line_end": location.line,
        "column_start": start,
        "column_end": end,
        "is_primary": true,
        "text": [{ "text": line, "highlight_start": start, "highlight_end": end }],
        "label": null,
        "suggested_replacement": null,
        "suggestion_applicability": null,
        "expansion": null,
    })
}
