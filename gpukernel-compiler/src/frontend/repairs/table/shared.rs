//! `__shared__` variables.

use std::ops::Range;

use super::super::draft::{Draft, Fault};
use super::super::outline::{Declaration, is_among};

/// The statement around a token, if it declares `__shared__` variables, and their names.
fn variables(draft: &Draft<'_, '_>, at: usize) -> Option<(Range<usize>, Vec<usize>)> {
    let statement =
        draft.statement(at).filter(|it| !draft.attributes(it.clone(), "shared").is_empty())?;
    let mut names = Declaration::read(draft.text, statement.clone()).names;
    names.retain(|&name| !is_among(draft.text.before(name), "struct class union"));
    Some((statement, names))
}

/// nvcc runs no constructor or destructor on one. The declaration becomes a `typedef`, the object
/// lies in a union that constructs nothing, and its name is a constant reference.
pub fn unconstructed(draft: &mut Draft<'_, '_>, _: &Fault, at: usize) -> Option<()> {
    let (text, (statement, names)) = (draft.text, variables(draft, at)?);
    let has_value = text.has(statement.clone(), &["="])
        || names.iter().any(|&it| is_among(text.at(it + 1), "( {"));
    let is_template = draft.outline.at(at).is_some_and(|it| it.is_template && !it.is_in_body(at));
    if has_value || is_template || !names.contains(&at) {
        return None;
    }
    let mut moved =
        ["shared", "device", "aligned"].map(|it| draft.attributes(statement.clone(), it)).concat();
    for word in text.outermost(statement.clone()) {
        match text.at(word) {
            "alignas" => moved.insert(0, word..text.after(word + 1)),
            "static" | "extern" => draft.edits.remove(word..word + 1),
            _ => {}
        }
    }
    let attributes: String = moved.iter().map(|it| text.spell(it.clone()) + " ").collect();
    moved.into_iter().for_each(|it| draft.edits.remove(it));
    draft.edits.insert(statement.start, "typedef");
    for token in names {
        let name = text.at(token);
        draft.edits.remove(token..token + 1);
        draft.edits.append(token, &format!("__gk_type_{token}"));
        draft.edits.append(
            statement.end - 1,
            &format!(
                "{attributes} ::__gk::unconstructed<__gk_type_{token}> __shared_{name}; \
             constexpr auto& {name} = __shared_{name}.value;"
            ),
        );
    }
    None
}

/// nvcc takes an `extern` declaration with a size for the definition, which all such share.
pub fn defined(draft: &mut Draft<'_, '_>, _: &Fault, at: usize) -> Option<()> {
    let (text, (statement, names)) = (draft.text, variables(draft, at)?);
    let keyword = |range: Range<usize>| text.outermost(range).find(|&it| text.at(it) == "extern");
    let (own, name) = (keyword(statement.clone())?, *names.first()?);
    if (1..4).map(|by| text.at(name + by)).eq(["[", "0", "]"]) {
        draft.edits.remove(name + 2..name + 3);
        return None;
    }
    let declares = |&mention: &usize| {
        let (other, names) = variables(draft, mention)?;
        (names.contains(&mention) && keyword(other.clone()).is_some()).then_some(other)
    };
    let all: Vec<_> = text.mentions(text.at(name)).iter().filter_map(declares).collect();
    let is_array =
        |it: &Range<usize>| it.clone().any(|at| text.at(at) == "[" && text.at(at + 1) == "]");
    if all.iter().any(is_array) {
        return None;
    }
    let [first, _, ..] = &all[..] else {
        draft.edits.remove(own..own + 1);
        return None;
    };
    let around = draft.outline.around(first.start)?;
    let outermost = std::iter::successors(Some(around), |&it| draft.outline.0[it].parent).last()?;
    let words = first.clone().map(|it| text.at(it)).filter(|&word| word != "extern");
    let definition = words.collect::<Vec<_>>().join(" ");
    let place = draft.outline.0[outermost].span.start;
    if names.len() == 1 && all.iter().all(|it| text.spell(it.clone()) == text.spell(first.clone()))
    {
        all.iter().for_each(|it| draft.edits.remove(it.clone()));
        draft.edits.insert(place, &definition);
    }
    None
}
