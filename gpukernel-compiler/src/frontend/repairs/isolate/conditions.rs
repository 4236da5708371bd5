//! Has the preprocessor say which undefined macros decided an `#if`.
//!
//! `-Wundef` names those whose value was needed, but not those that `defined` asks about. So each
//! such question gets a second operand that is never defined, and is needed if the answer is no.

use gpukernel_abi::Diagnostic;

use crate::frontend::lexer::{self, Kind};
use crate::frontend::repairs::text::Written;

const ASKED: &str = "__gk_asked_";

/// The file with those operands, if it has a condition that needs one.
pub fn instrument(written: &Written<'_>) -> Option<Vec<u8>> {
    let mut changes = Vec::new();
    for directive in written.tokens.iter().filter(|it| it.kind == Kind::Directive) {
        let parts = lexer::tokens(&directive.text[1..]);
        let mut ask = |first: usize, last: usize, name: usize, before: &str| {
            if let (Some(last), Some(name)) = (parts.get(last), parts.get(name).map(|it| it.text)) {
                let span = parts[first].start..last.span().end;
                // A line that the question ran over stays a line.
                let lines = "\\\n".repeat(directive.text[1..][span.clone()].matches('\n').count());
                let shift = directive.start + 1;
                let text = format!("{before}(defined {name} || {ASKED}{name}){lines}");
                changes.push((span.start + shift..span.end + shift, text));
            }
        };
        match parts.first().map_or("", |it| it.text) {
            "ifdef" => ask(0, 1, 1, "if "),
            "ifndef" => ask(0, 1, 1, "if !"),
            "elifdef" => ask(0, 1, 1, "elif "),
            "elifndef" => ask(0, 1, 1, "elif !"),
            "if" | "elif" | "define" => {
                for at in (1..parts.len()).filter(|&at| parts[at].text == "defined") {
                    match parts.get(at + 1).is_some_and(|next| next.text == "(") {
                        true => ask(at, at + 3, at + 2, ""),
                        false => ask(at, at + 1, at + 1, ""),
                    }
                }
            }
            _ => {}
        }
    }
    let (mut result, mut copied) = (Vec::new(), 0);
    for (span, text) in &changes {
        result.extend(written.file.bytes.get(copied..span.start)?);
        result.extend(text.bytes());
        copied = span.end;
    }
    result.extend(&written.file.bytes[copied..]);
    (!changes.is_empty()).then_some(result)
}

/// The macro that a warning says was undefined.
pub fn undefined_macro(warning: &Diagnostic) -> Option<&str> {
    let name =
        warning.message.split_once("' is not defined, evaluates to 0")?.0.strip_prefix('\'')?;
    Some(name.trim_start_matches(ASKED))
}
