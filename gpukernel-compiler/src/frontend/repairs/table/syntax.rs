//! Where attributes, pragmas and declarations may stand.

use super::super::draft::{Draft, Fault};
use super::super::outline::{Declaration, is_among};
use crate::frontend::lexer::Kind;

pub fn remove_token(draft: &mut Draft<'_, '_>, _: &Fault, at: usize) -> Option<()> {
    let is_qualifier = is_among(
        draft.text.at(at),
        "const volatile __volatile __volatile__ inline __inline __inline__",
    );
    is_qualifier.then(|| draft.edits.remove(at..at + 1))
}

/// `alignas` and `[[...]]` must start a declaration, and nvcc lets them follow its qualifiers.
pub fn move_attribute(draft: &mut Draft<'_, '_>, _: &Fault, at: usize) -> Option<()> {
    let (text, statement) = (draft.text, draft.statement(at)?);
    let name = Declaration::read(text, statement.clone()).name?;
    for first in text.outermost(statement.start + 1..name) {
        let end = match (text.at(first), text.at(first + 1)) {
            ("alignas", "(") => text.after(first + 1),
            ("[", "[") => text.after(first),
            _ => continue,
        };
        draft.edits.remove(first..end);
        draft.edits.insert(statement.start, &text.spell(first..end));
    }
    None
}

/// nvcc ignores a loop's pragma that is misplaced, repeated or out of range.
pub fn pragma(draft: &mut Draft<'_, '_>, fault: &Fault, at: usize) -> Option<()> {
    let text = draft.text;
    let is_hint = |at: usize| {
        text[at].kind == Kind::Directive
            && text[at].parts().iter().any(|it| is_among(it, "unroll nounroll loop"))
    };
    if is_hint(at) {
        draft.edits.remove(at..at + 1);
    } else if fault.message.starts_with("expected") && !is_among(text.at(at), "for while do") {
        let pragmas = (0..at).rev().take_while(|&it| text[it].kind == Kind::Directive);
        pragmas.filter(|&it| is_hint(it)).for_each(|it| draft.edits.remove(it..it + 1));
    }
    None
}

/// nvcc takes `<< <` and `>> >`, which editors make of a launch's brackets, and sizes in braces.
pub fn launch(draft: &mut Draft<'_, '_>, _: &Fault, at: usize) -> Option<()> {
    let (text, span) = (draft.text, draft.outline.at(at)?.span.clone());
    let has = |at: usize, signs: &[&str]| (at..).zip(signs).all(|(it, &sign)| text.at(it) == sign);
    for open in span.clone().filter(|&it| has(it, &["<"; 3]) && text.before(it) != "operator") {
        let close = text.outermost(open..span.end).find(|&it| has(it, &[">", ">", ">", "("]))?;
        for (first, bracket) in [(open, "<<<"), (close, ">>>")] {
            if !text[first + 1].is_joined || !text[first + 2].is_joined {
                draft.edits.replace(first..first + 3, bracket);
            }
        }
        for size in text.items(open + 3..close).into_iter().take(2) {
            if text.at(size.start) == "{" && !draft.edits.is_removed(size.start) {
                draft.edits.insert(size.start, "::dim3");
            }
        }
    }
    None
}

pub fn extra_qualification(draft: &mut Draft<'_, '_>, _: &Fault, at: usize) -> Option<()> {
    let (text, member) = (draft.text, draft.outline.at(at)?);
    let class = draft.outline.0[member.parent?].name?;
    let start = member
        .lead()
        .rfind(|&it| text.at(it) == text.at(class) && text.at(text.after_name(it)) == "::")?;
    draft.edits.remove(start..text.after_name(start) + 1);
    None
}

/// Within one file, linkage changes nothing.
pub fn late_static(draft: &mut Draft<'_, '_>, _: &Fault, at: usize) -> Option<()> {
    let keyword = draft.named_at(at)?.lead().find(|&it| draft.text.at(it) == "static")?;
    draft.edits.remove(keyword..keyword + 1);
    None
}

pub fn remove_restrict(draft: &mut Draft<'_, '_>, fault: &Fault, at: usize) -> Option<()> {
    let text = draft.text;
    let noted = fault.notes.iter().find(|note| note.0.contains("restrict requires"));
    let open = draft.outline.at(noted.and_then(|note| note.1).unwrap_or(at))?.params?;
    for each in (open..text.partner(open)).filter(|&it| text.before(it) != "*") {
        if is_among(text.at(each), "__restrict__ __restrict") {
            draft.edits.remove(each..each + 1);
        }
    }
    None
}

/// For nvcc, a default argument does not see the parameters. The parameter gets another name.
pub fn default_argument(draft: &mut Draft<'_, '_>, _: &Fault, at: usize) -> Option<()> {
    let (text, function) = (draft.text, draft.outline.at(at).filter(|it| !it.is_in_body(at))?);
    let (open, close) = (function.params?, text.partner(function.params?));
    let parameter = text.items(open + 1..close).into_iter().find_map(|item| {
        let mut declarator = item.take_while(|&it| text.at(it) != "=");
        declarator.find(|&it| text.at(it) == text.at(at))
    })?;
    let initialisers =
        function.initialisers.zip(function.body).map_or(0..0, |(colon, body)| colon..body);
    let members: Vec<_> = text.outermost(initialisers).collect();
    draft.rename(parameter, (close..function.span.end).filter(|it| !members.contains(it)));
    None
}

/// nvcc lets a `case` jump past a variable with a value.
pub fn case_scope(draft: &mut Draft<'_, '_>, fault: &Fault, _: usize) -> Option<()> {
    let text = draft.text;
    for name in fault.notes.iter().filter_map(|note| note.1) {
        let statement = draft.statement(name)?;
        let close = text.partner(text.enclosing(statement.start)?);
        let mut rest = text.outermost(statement.end..close);
        let label = rest.find(|&it| is_among(text.at(it), "case default"))?;
        // Braces would hide these from later cases, which would then find something else.
        let words = text.outermost(statement.start..label).filter(|&it| {
            text.is_name(it)
                && (text.is_name(it - 1) || is_among(text.before(it), "* & > ,"))
                && is_among(text.at(it + 1), "= ; , [ ( {")
                && draft
                    .statement(it)
                    .is_some_and(|own| Declaration::read(text, own).names.contains(&it))
        });
        let words: Vec<_> = words.map(|it| text.at(it)).collect();
        if (label..close)
            .any(|it| words.contains(&text.at(it)) && !is_among(text.before(it), ". ->"))
        {
            assign_later(draft, statement);
        } else {
            draft.edits.insert(statement.start, "{");
            draft.edits.insert(label, &format!("}} /* {} */", statement.start));
        }
    }
    None
}

/// Turns `T a = x, b = y;` into `T a, b; a = x, b = y;`.
fn assign_later(draft: &mut Draft<'_, '_>, statement: std::ops::Range<usize>) -> Option<()> {
    let text = draft.text;
    let items = text.items(statement.start..statement.end - 1);
    let name = |item: &std::ops::Range<usize>| {
        let equals = text.outermost(item.clone()).find(|&it| text.at(it) == "=")?;
        let is_plain = !text.has(item.start..equals, &["auto", "constexpr", "&"]);
        Some(equals - 1).filter(|&it| text.is_name(it) && is_plain)
    };
    let names = items.iter().map(name).collect::<Option<Vec<_>>>()?;
    let declarator = |(item, &name): (&std::ops::Range<usize>, &usize)| {
        // The variable itself cannot be `const`, though what it points at may.
        let last_star = (item.start..name).rfind(|&it| text.at(it) == "*").unwrap_or(0);
        let kept = (item.start..=name).filter(|&it| text.at(it) != "const" || it < last_star);
        kept.map(|it| text.spell(it..it + 1)).collect::<Vec<_>>().join(" ")
    };
    let declarators: Vec<_> = items.iter().zip(&names).map(declarator).collect();
    items.iter().zip(&names).for_each(|(item, &name)| draft.edits.remove(item.start..name));
    draft.edits.insert(statement.start, &(declarators.join(", ") + ";"));
    None
}

/// nvcc only declares `warpSize`, so a source may define it.
pub fn own_warp_size(draft: &mut Draft<'_, '_>, _: &Fault, _: usize) -> Option<()> {
    let change = ("constexpr int warpSize = 32;", "extern const int warpSize;");
    if !draft.edits.withdrawn.contains(&change) {
        draft.edits.withdrawn.push(change);
        draft.edits.count += 1;
    }
    None
}
