//! nvcc reads a template's body when it is instantiated, and so needs to be told less.

use super::super::draft::{Draft, Fault};
use super::super::outline::{Declaration, What, is_among, is_keyword};

/// The token at or after `at` that the message names first, leaving out keywords.
fn named(draft: &Draft<'_, '_>, fault: &Fault, at: usize) -> Option<usize> {
    let name = (0..3).map(|index| fault.quoted(index)).find(|&it| it != "template")?;
    let name = name.rsplit("::").next()?;
    (at..draft.outline.at(at)?.span.end).find(|&it| draft.text.at(it) == name)
}

pub fn add_template(draft: &mut Draft<'_, '_>, fault: &Fault, at: usize) -> Option<()> {
    let name = named(draft, fault, at)?;
    is_among(draft.text.before(name), ". -> ::").then(|| draft.edits.insert(name, "template"))
}

/// Where clang takes the `<` after a member template's name for a comparison, it has many messages.
pub fn member_templates(draft: &mut Draft<'_, '_>, _: &Fault, at: usize) -> Option<()> {
    let text = draft.text;
    let function = draft.outline.at(at).filter(|it| it.is_template && it.is_in_body(at))?;
    for name in (function.body?..function.span.end).filter(|&it| text.at(it + 1) == "<") {
        let is_call =
            is_among(text.before(name), ". -> ::") && text.at(text.after_name(name)) == "(";
        if !is_call || text[name].line != text[at].line || draft.edits.is_removed(name) {
            continue;
        }
        let is_template =
            |it: &&Declaration| it.what == What::Function && text.at(it.span.start) == "template";
        let all = draft.declarations(text.at(name));
        if all.iter().any(|it| it.parent.is_some()) && all.iter().all(is_template) {
            draft.edits.insert(name, "template");
        }
    }
    None
}

pub fn remove_template(draft: &mut Draft<'_, '_>, fault: &Fault, at: usize) -> Option<()> {
    let name = named(draft, fault, at)?;
    if draft.text.before(name) == "template" && draft.text.at(name + 1) != "<" {
        draft.edits.remove(name - 1..name);
    }
    None
}

pub fn add_typename(draft: &mut Draft<'_, '_>, _: &Fault, at: usize) -> Option<()> {
    let text = draft.text;
    let is_start =
        text.before(at) != "::" && (text.at(at) == "::" || text.at(text.after_name(at)) == "::");
    is_start.then(|| draft.edits.insert(at, "typename"))
}

/// A call that nothing else answers is looked for in the bases that depend on a parameter.
pub fn dependent_base(draft: &mut Draft<'_, '_>, fault: &Fault, at: usize) -> Option<()> {
    let (text, function) = (draft.text, draft.outline.at(at)?);
    // Another instance may find a free function by its arguments, and must go on doing so.
    let is_free = |it: &&Declaration| {
        it.parent.is_none() && !it.is_qualified(text) || text.has(it.lead(), &["friend"])
    };
    if draft.declarations(text.at(at)).iter().any(is_free) {
        return None;
    }
    let member = fault.notes.iter().rev().find_map(|note| draft.named_at(note.1?));
    let is_static = |it: &Declaration| text.has(it.lead(), &["static"]);
    let qualifier = match function.parent {
        _ if !member.is_some_and(is_static) && !is_static(function) => "this->".to_owned(),
        Some(class) => format!("{}::", text.at(draft.outline.0[class].name?)),
        None => {
            let is_class =
                |&it: &usize| text.is_name(it) && Some(text.after_name(it) + 1) == function.name;
            format!("{}::", text.at(function.lead().find(is_class)?))
        }
    };
    let keyword = if text.at(at + 1) == "<" { "template" } else { "" };
    draft.edits.insert(at, &(qualifier + keyword));
    None
}

/// nvcc finds an operator that is declared after the template, in the same namespace.
pub fn later_operator(draft: &mut Draft<'_, '_>, fault: &Fault, at: usize) -> Option<()> {
    let text = draft.text;
    let operator = fault.notes.iter().rev().find_map(|note| draft.named_at(note.1?))?;
    let owners =
        std::iter::successors(draft.outline.at(at), |it| Some(&draft.outline.0[it.parent?]));
    let (start, params) = (owners.last()?.span.start, operator.params?);
    let is_its_type = |at: usize| {
        let is_named =
            |it: usize| text.at(it) == text.at(at) && text.is_name(it) && !is_keyword(text.at(it));
        (params..text.partner(params)).any(|it| is_named(it) && !is_among(text.at(it + 1), ", )"))
    };
    // A function in between must not come to find it too.
    let is_between = |it: &&Declaration| (start..operator.span.start).contains(&it.span.start);
    let mut between = draft
        .outline
        .0
        .iter()
        .filter(is_between)
        .filter(|it| !it.is_template && it.what == What::Function);
    if text.at(operator.name?) != "operator"
        || text.enclosing(start) != text.enclosing(operator.span.start)
        || between.any(|it| {
            it.name.is_some_and(|name| text.at(name) != "operator")
                && it.span.clone().any(is_its_type)
        })
    {
        return None;
    }
    draft.edits.insert(start, &(text.spell(operator.span.start..operator.body?) + ";"));
    None
}

/// A constant that depends on the first named parameter of the template that `function` is or is in.
fn dependent_value(draft: &Draft<'_, '_>, function: &Declaration) -> Option<String> {
    let text = draft.text;
    let mut owners = std::iter::successors(Some(function), |it| Some(&draft.outline.0[it.parent?]));
    let open = owners.find(|it| text.at(it.span.start) == "template")?.span.start + 1;
    text.items(open + 1..text.closing_angle(open)?).into_iter().find_map(|item| {
        let last =
            text.outermost(item.clone()).find(|&it| text.at(it) == "=").unwrap_or(item.end) - 1;
        let name = Some(text.at(last)).filter(|_| last > item.start && text.is_name(last))?;
        match text.before(last) {
            "." => Some(format!("sizeof...({name})")),
            "class" | "typename" if last == item.start + 1 => Some(format!("sizeof({name}*)")),
            "class" | "typename" => None,
            _ => Some(format!("((void){name}, 0)")),
        }
    })
}

/// A class that is defined after the template. Its name and its variables are made dependent.
pub fn incomplete(draft: &mut Draft<'_, '_>, fault: &Fault, at: usize) -> Option<()> {
    let text = draft.text;
    let function = draft.outline.at(at).filter(|it| it.is_template && it.is_in_body(at))?;
    let is_later = |name: &&str| {
        draft
            .declarations(name)
            .iter()
            .any(|it| it.what == What::Class && it.body.is_some_and(|open| open > at))
    };
    let class = fault
        .message
        .split('\'')
        .skip(1)
        .step_by(2)
        .flat_map(|it| it.split([' ', ':', '<', '*', '&']))
        .find(is_later)?;
    let value = dependent_value(draft, function)?;

    let has_class =
        |range: std::ops::Range<usize>| range.into_iter().any(|it| text.at(it) == class);
    let params = text.items(function.params? + 1..text.partner(function.params?));
    let mut variables: Vec<_> = params
        .into_iter()
        .filter(|it| has_class(it.clone()))
        .flat_map(|item| {
            let is_last = |&it: &usize| {
                text.is_name(it)
                    && text.at(it) != class
                    && (it + 1 == item.end || is_among(text.at(it + 1), "= ["))
            };
            item.clone().find(is_last)
        })
        .collect();
    let others = draft
        .outline
        .0
        .iter()
        .filter(|it| it.what == What::Variable && text.is_users(it.span.start));
    let is_visible = |it: &&Declaration| it.parent.is_none() || it.parent == function.parent;
    variables.extend(
        others.filter(is_visible).filter(|it| has_class(it.lead())).flat_map(|it| &it.names),
    );

    for each in function.body?..function.span.end {
        let word = text.at(each);
        if word == class && !is_among(text.before(each), ". -> struct class union") {
            let (mut start, end) = (each, text.after_name(each));
            while text.before(start) == "::" {
                start -= 1 + usize::from(text.is_name(start - 2));
            }
            let keyword = if text.at(end) == "::" { "" } else { "typename" };
            draft.edits.insert(start, &format!("{keyword} ::__gk::later<"));
            draft.edits.append(end - 1, &format!(", {value}>::type"));
        } else if variables.iter().any(|&it| text.at(it) == word)
            && !is_among(text.before(each), ". -> ::")
            && (!text.is_name(each - 1) || is_among(text.before(each), "return else"))
            && is_among(text.at(each + 1), ". -> [ ) + - ; ,")
        {
            draft.edits.insert(each, &format!("::__gk::later_value<{value}>("));
            draft.edits.append(each, ")");
        }
    }
    None
}

/// A declaration that hides a template's parameter gets another name.
pub fn shadow(draft: &mut Draft<'_, '_>, _: &Fault, at: usize) -> Option<()> {
    let (text, declaration) = (draft.text, draft.outline.at(at)?);
    let open = text.enclosing(at).filter(|&open| open > declaration.span.start);
    let end = match open {
        _ if !declaration.is_in_body(at) && declaration.names.contains(&at) => return None,
        _ if !declaration.is_in_body(at) => declaration.span.end,
        Some(open) if text.at(open) == "{" => text.partner(open),
        // The head of a loop or of a lambda.
        Some(open) => {
            let mut rest = text.outermost(text.after(open)..declaration.span.end);
            let last = rest.find(|&it| is_among(text.at(it), "{ ; if do"))?;
            Some(text.after(last))
                .filter(|_| is_among(text.at(last), "{ ;") && text.before(open) != "if")?
        }
        None => return None,
    };
    draft.rename(at, at..end);
    None
}
