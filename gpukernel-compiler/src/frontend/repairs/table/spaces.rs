//! Execution spaces. For nvcc a function has those of all its declarations, and they play no part
//! in finding it. For clang they are part of its signature.

use super::super::draft::{Draft, Fault};
use super::super::outline::{Declaration, What, is_among};

const BOTH: &str = "__attribute__((host, device))";

fn spaces(function: &Declaration) -> [bool; 3] {
    let is_host = function.has_host || !function.has_device && !function.has_global;
    [is_host, function.has_device, function.has_global]
}

fn qualify(draft: &mut Draft<'_, '_>, function: &Declaration, qualifiers: &str) {
    let (text, mut at) = (draft.text, function.specifiers);
    while text.at(at) == "[" || function.lead().contains(&at) && draft.edits.is_removed(at) {
        at = text.after(at);
    }
    if !draft.edits.is_removed(at) {
        draft.edits.insert(at, qualifiers);
    }
}

fn make_both(draft: &mut Draft<'_, '_>, function: &Declaration) {
    if !function.has_global && spaces(function) != [true, true, false] {
        qualify(draft, function, BOTH);
    }
}

/// The declarations that a fault's notes point at, if those have one of `words`.
fn noted<'t>(draft: &Draft<'t, '_>, fault: &Fault, words: &[&str]) -> Vec<&'t Declaration> {
    let notes = fault.notes.iter().filter(|it| words.iter().any(|word| it.0.contains(word)));
    notes.filter_map(|it| draft.named_at(it.1?)).collect()
}

/// A redeclaration, a specialisation or an instantiation with other qualifiers than the first.
pub fn join(draft: &mut Draft<'_, '_>, fault: &Fault, at: usize) -> Option<()> {
    let later = draft.outline.at(at).filter(|it| !it.is_in_body(at))?;
    for earlier in noted(draft, fault, &["previous", "nearly matches", "target attributes"]) {
        if earlier.has_global && !later.has_global && !later.has_device {
            qualify(draft, later, "__attribute__((global))");
        } else if !earlier.has_global && !later.has_global {
            let has_changed =
                [earlier, later].iter().any(|it| draft.edits.is_changed(it.specifiers));
            if spaces(earlier) != spaces(later) || has_changed {
                make_both(draft, earlier);
                make_both(draft, later);
            }
        }
    }
    None
}

/// clang takes a host function for an overload of a device function with the same parameters.
pub fn join_named(draft: &mut Draft<'_, '_>, name: &str) {
    let text = draft.text;
    let mut all = draft.declarations(name);
    all.retain(|it| it.what == What::Function && !it.has_global);
    let shape = |it: &Declaration| {
        let open = it.params?;
        let count = text.items(open + 1..text.partner(open)).len();
        let sign = (name == "operator").then(|| text.spell(it.name.unwrap_or(open)..open));
        Some((if text.at(open + 1) == "void" { count - 1 } else { count }, sign))
    };
    for declared in all.iter().filter(|it| it.body.is_none()) {
        for defined in all.iter().filter(|it| it.body.is_some()) {
            if declared.has_device != defined.has_device && shape(declared) == shape(defined) {
                make_both(draft, declared);
                make_both(draft, defined);
            }
        }
    }
}

fn is_defaulted(draft: &Draft<'_, '_>, function: &Declaration) -> bool {
    draft.text.at(function.span.end - 2) == "default"
}

fn is_unevaluated(draft: &Draft<'_, '_>, at: usize) -> bool {
    let mut opens = std::iter::successors(draft.text.enclosing(at), |&it| {
        draft.text.enclosing(it).filter(|_| draft.text.at(it) != "{")
    });
    opens
        .any(|open| is_among(draft.text.before(open), "decltype sizeof noexcept __typeof__ typeof"))
}

/// Device code names a function that is a host function as far as clang has read.
pub fn host_callee(draft: &mut Draft<'_, '_>, fault: &Fault, at: usize) -> Option<()> {
    let (text, before) = (draft.text, draft.edits.count);
    let words = ["call to __host__ function", "declared here"];
    for callee in noted(draft, fault, &words) {
        let launches = callee.span.clone().any(|it| (0..3).all(|by| text.at(it + by) == "<"));
        if is_defaulted(draft, callee) || is_unevaluated(draft, at) && !launches {
            make_both(draft, callee);
        } else if callee.body.is_none() {
            join_named(draft, text.at(callee.name?));
        }
    }
    // A declaration inside a function.
    for name in
        fault.notes.iter().filter(|it| it.0.ends_with("declared here")).filter_map(|it| it.1)
    {
        let is_local = draft.outline.at(name)?.is_in_body(name) && text.at(name + 1) == "(";
        if is_local
            && text.at(text.after(name + 1)) == ";"
            && draft.declarations(text.at(name)).iter().any(|it| it.has_device)
        {
            return declare_locally(draft, name);
        }
    }
    if draft.edits.count == before && fault.message.ends_with("in __host__ __device__ function") {
        refuse_call(draft, at);
    }
    None
}

fn declare_locally(draft: &mut Draft<'_, '_>, name: usize) -> Option<()> {
    let statement = draft.statement(name)?;
    let is_both = draft.declarations(draft.text.at(name)).iter().any(|it| it.has_host);
    draft.edits.insert(statement.start, if is_both { BOTH } else { "__attribute__((device))" });
    None
}

/// nvcc lets a `__host__ __device__` function call a host function, on a path that is never taken.
fn refuse_call(draft: &mut Draft<'_, '_>, at: usize) -> Option<()> {
    let (text, name) = (draft.text, draft.text.at(at));
    // In a template, the same call may reach a device function in another instance.
    let is_fixed = !draft.outline.at(at)?.is_template
        || !text.system_mentions(name)
            && draft.declarations(name).iter().all(|it| it.is_host(text));
    if is_fixed {
        replace_call(draft, at, "host_call", &format!("\"calling the host function `{name}`\""));
    }
    None
}

/// Puts a function of `repairs.h` with the same result in the place of the call whose name is at `at`.
fn replace_call(draft: &mut Draft<'_, '_>, at: usize, function: &str, arguments: &str) {
    let (text, mut start) = (draft.text, at);
    let open = text.after_name(at);
    while is_among(text.before(start), ":: . ->") && text.is_name(start - 2) {
        start -= 2;
    }
    let is_call =
        text.is_name(at) && text.at(open) == "(" && !is_among(text.before(start), ":: . -> new");
    let is_declaration = text.is_name(start - 1) && !is_among(text.before(start), "return else do");
    if is_call && !is_declaration {
        draft.edits.insert(start, &format!("::__gk::{function}<decltype("));
        draft.edits.append(text.partner(open), &format!(")>({arguments})"));
    }
}

/// Host code names a device function in a way that needs no code of it.
pub fn device_callee(draft: &mut Draft<'_, '_>, fault: &Fault, at: usize) -> Option<()> {
    for callee in noted(draft, fault, &["call to __device__ function", "declared here"]) {
        let is_constexpr = draft.text.has(callee.lead(), &["constexpr"]);
        if is_constexpr || is_defaulted(draft, callee) || is_unevaluated(draft, at) {
            make_both(draft, callee);
        }
    }
    None
}

/// In the host half, a `__host__ __device__` template calls a device function or lambda. nvcc gives
/// each of those a body for the host that ends the program.
pub fn device_body(draft: &mut Draft<'_, '_>, fault: &Fault, at: usize) -> Option<()> {
    const ENDING: &str = "::__gk::device_call();";
    let (text, caller) = (draft.text, draft.outline.at(at)?);
    let note = fault.notes.iter().rfind(|it| it.0.ends_with("declared here"));
    let mut blocks = std::iter::successors(text.enclosing(at), |&it| text.enclosing(it));
    let is_repaired = blocks.any(|it| text.at(it) == "{" && draft.edits.is_changed(it));
    if !fault.message.ends_with("in __host__ __device__ function")
        || !caller.is_template && !is_repaired && fault.at.is_some()
    {
        return None;
    }
    let Some(declared) = note.and_then(|it| it.1) else {
        // CUDA's own functions lie before the text.
        if draft.declarations(text.at(at)).is_empty() {
            replace_call(draft, at, "device_call", "");
        }
        return None;
    };
    if text.at(declared) == "[" {
        let after = text.outermost(declared..text.len());
        let body = after.into_iter().find(|&it| text.at(it) == "{")?;
        let space = draft.attributes(declared..body, "device").pop()?;
        draft.edits.append(space.start + 3, ", host");
        draft.edits.append(body, ENDING);
        return None;
    }
    let callee = draft.outline.at(declared).filter(|it| it.what == What::Function)?;
    if text.has(callee.lead(), &["constexpr"]) || is_defaulted(draft, callee) {
        make_both(draft, callee);
    } else if let Some(body) = callee.body.filter(|&it| !draft.edits.is_changed(it)) {
        make_both(draft, callee);
        draft.edits.append(body, ENDING);
        // A deduced result needs the statements.
        if !callee.is_deduced(text) {
            draft.edits.remove(body + 1..text.partner(body));
        }
    }
    None
}

/// The standard library asks in a host function what a call's type would be.
pub fn functors(draft: &mut Draft<'_, '_>, fault: &Fault, _: usize) -> Option<()> {
    let text = draft.text;
    let words: Vec<_> =
        fault.message.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
    for function in draft.declarations("operator").into_iter().filter(|it| it.has_device) {
        let class = function.parent.and_then(|parent| draft.outline.0[parent].name);
        if text.at(function.name? + 1) == "("
            && class.is_some_and(|it| words.contains(&text.at(it)))
        {
            make_both(draft, function);
        }
    }
    for &at in text.mentions("device").iter().filter(|_| words.contains(&"lambda")) {
        if text.is_users(at) && text.before(at - 2) == "__attribute__" && text.before(at - 3) == "]"
        {
            draft.edits.append(at, ", host");
        }
    }
    None
}

/// nvcc ignores a memory space on a parameter, and `__device__` beside `__shared__`.
pub fn stray_qualifier(draft: &mut Draft<'_, '_>, _: &Fault, at: usize) -> Option<()> {
    let function = draft.outline.at(at)?;
    let range = match function.params.filter(|_| !function.is_in_body(at)) {
        Some(open) => open + 1..draft.text.partner(open),
        None => {
            draft.statement(at).filter(|it| !draft.attributes(it.clone(), "shared").is_empty())?
        }
    };
    let shared = (!function.is_in_body(at)).then_some("shared");
    for space in ["device", "constant"].into_iter().chain(shared) {
        draft.attributes(range.clone(), space).into_iter().for_each(|it| draft.edits.remove(it));
    }
    None
}

/// The source declares a function of CUDA's library again, as `extern "C"`.
pub fn redeclared_built_in(draft: &mut Draft<'_, '_>, fault: &Fault, at: usize) -> Option<()> {
    let declaration = draft.named_at(at).filter(|it| it.body.is_none())?;
    if fault.notes.iter().all(|note| note.1.is_none_or(|it| !draft.text.is_users(it))) {
        draft.edits.remove(declaration.span.clone());
    }
    None
}
