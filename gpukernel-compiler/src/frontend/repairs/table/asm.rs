//! nvcc's `asm` statements.

use std::ops::Range;

use super::super::asm::STRING_CONSTRAINT;
use super::super::draft::{Draft, Fault};
use super::super::outline::is_among;

const KEYWORDS: [&str; 3] = ["asm", "__asm", "__asm__"];
const INPUTS: &str = r#""h" "r" "l" "f" "d" "n""#;

/// What is between the parentheses of the `asm` whose keyword this is.
fn inside(draft: &Draft<'_, '_>, keyword: usize) -> Option<Range<usize>> {
    let open = (keyword..keyword + 5).find(|&at| draft.text.at(at) == "(")?;
    Some(open + 1..draft.text.partner(open))
}

/// The same for the `asm` around a token.
fn around(draft: &Draft<'_, '_>, at: usize) -> Option<Range<usize>> {
    let start = draft.outline.at(at)?.span.start;
    let keyword = (start..=at).rfind(|&it| KEYWORDS.contains(&draft.text.at(it)))?;
    inside(draft, keyword).filter(|inside| at <= inside.end)
}

/// The constraints among the tokens of `inside`. The `(` of its operand follows each.
fn constraints(draft: &Draft<'_, '_>, inside: Range<usize>) -> Vec<usize> {
    let text = draft.text;
    text.outermost(inside)
        .filter(|&at| text.at(at).starts_with('"') && text.at(at + 1) == "(")
        .collect()
}

/// nvcc leaves a `%` alone unless a number follows it, as in `%laneid` and `%p`.
pub fn escapes(draft: &mut Draft<'_, '_>, _: &Fault, at: usize) -> Option<()> {
    let (text, inside) = (draft.text, around(draft, at)?);
    let literals: Vec<_> = inside.take_while(|&it| text.at(it).ends_with('"')).collect();
    // A `%` may end one literal, and its number start the next.
    let whole: String = literals.iter().map(|&it| text.at(it).trim_matches('"')).collect();
    let (mut rest, mut is_paired) = (whole.as_str(), false);
    for literal in literals {
        let (spelling, mut repaired) = (text.at(literal), String::new());
        let mut pieces = spelling.split_inclusive('%').peekable();
        while let Some(piece) = pieces.next() {
            repaired += piece;
            if pieces.peek().is_some() {
                rest = rest.split_once('%')?.1;
                let is_lone = !is_paired && !is_operand(rest) && !rest.starts_with('%');
                is_paired = !is_paired && rest.starts_with('%');
                repaired += if is_lone { "%" } else { "" };
            }
        }
        if repaired != spelling {
            draft.edits.replace(literal..literal + 1, &repaired);
        }
    }
    None
}

/// Whether the text after a `%` is an operand. One letter before its number is a modifier.
fn is_operand(text: &str) -> bool {
    match text.as_bytes() {
        [b'0'..=b'9' | b'[' | b'=', ..] => true,
        [letter, b'0'..=b'9', ..] => letter.is_ascii_alphabetic(),
        _ => false,
    }
}

/// nvcc needs no commas between operands.
pub fn commas(draft: &mut Draft<'_, '_>, _: &Fault, at: usize) -> Option<()> {
    for constraint in constraints(draft, around(draft, at)?) {
        if draft.text.before(constraint) == ")" {
            draft.edits.insert(constraint, ",");
        }
    }
    None
}

/// `"C"` pastes a constant string, which is [known in the module](super::super::asm::paste_strings).
pub fn strings(draft: &mut Draft<'_, '_>, _: &Fault, at: usize) -> Option<()> {
    let text = draft.text;
    for constraint in constraints(draft, around(draft, at)?) {
        if text.at(constraint) == "\"C\"" {
            draft.edits.remove(constraint..constraint + 1);
            let comma = if text.before(constraint) == ")" { "," } else { "" };
            draft.edits.insert(
                constraint + 1,
                &format!("{comma} \"{STRING_CONSTRAINT}\"((unsigned long)"),
            );
            draft.edits.append(text.partner(constraint + 1), ")");
        }
    }
    None
}

/// nvcc ignores a cast of an output.
pub fn output_cast(draft: &mut Draft<'_, '_>, _: &Fault, at: usize) -> Option<()> {
    let text = draft.text;
    let holds = |&constraint: &usize| (constraint..text.after(constraint + 1)).contains(&at);
    let open = constraints(draft, around(draft, at)?).into_iter().find(holds)? + 1;
    let is_cast = text.at(open + 1) == "(" && text.after(open + 1) < text.partner(open);
    is_cast.then(|| draft.edits.remove(open + 1..text.after(open + 1)))
}

/// Passes every input through the function of `include/gpukernel/asm_input.h`.
pub fn convert_inputs(draft: &mut Draft<'_, '_>) {
    let text = draft.text;
    let keywords =
        KEYWORDS.iter().flat_map(|it| text.mentions(it)).filter(|&&at| text.is_users(at));
    let all: Vec<_> = keywords
        .filter_map(|&at| inside(draft, at))
        .flat_map(|it| constraints(draft, it))
        .collect();
    for constraint in all {
        let is_input =
            is_among(text.at(constraint), INPUTS) && !text.before(constraint).ends_with('"');
        if is_input && !draft.edits.is_removed(constraint) {
            draft.edits.append(constraint + 1, "::__gk::asm_input((");
            draft.edits.insert(text.partner(constraint + 1), "))");
        }
    }
}
