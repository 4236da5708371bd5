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

/// nvcc takes an `extern` declaration with a size for a definition. Whether two functions that
/// declare one name share it depends on their linkage, so that is left an error unless both are kernels.
pub fn defined(draft: &mut Draft<'_, '_>, _: &Fault, at: usize) -> Option<()> {
    let (text, (statement, names)) = (draft.text, variables(draft, at)?);
    let keyword = text.outermost(statement.clone()).find(|&it| text.at(it) == "extern")?;
    let name = *names.first()?;
    let is_same =
        |it: &Declaration| text.enclosing(it.span.start) == text.enclosing(statement.start);
    let mut earlier = draft.declarations(text.at(name));
    earlier.retain(|it| it.span.end <= statement.start && it.parent.is_none());
    if (1..4).map(|by| text.at(name + by)).eq(["[", "0", "]"]) {
        draft.edits.remove(name + 2..name + 3);
    } else if earlier.is_empty() && !is_declared_twice(draft, name) {
        draft.edits.remove(keyword..keyword + 1);
    } else if names.len() == 1 && earlier.iter().any(|it| is_same(it)) {
        draft.edits.remove(statement);
    }
    None
}

/// Whether another function that may run in the same launch declares this `extern` name too.
fn is_declared_twice(draft: &Draft<'_, '_>, name: usize) -> bool {
    let text = draft.text;
    let is_in_kernel = |at| draft.outline.at(at).is_some_and(|it| it.has_global);
    let is_local = |at| draft.outline.at(at).is_some_and(|it| it.is_in_body(at));
    let declares = |at| {
        variables(draft, at)
            .is_some_and(|(it, names)| names.contains(&at) && text.has(it, &["extern"]))
    };
    let mut others = text.mentions(text.at(name)).iter().filter(|&&at| at != name);
    is_local(name) && others.any(|&at| declares(at) && !(is_in_kernel(at) && is_in_kernel(name)))
}
