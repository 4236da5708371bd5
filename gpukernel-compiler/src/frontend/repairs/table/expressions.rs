//! Expressions that nvcc takes as GCC's older versions did.

use super::super::draft::{Draft, Fault};
use super::super::outline::{What, is_among};

/// `(int)pointer`, `int(pointer)` and `reinterpret_cast<int>(pointer)`.
pub fn narrow_pointer(draft: &mut Draft<'_, '_>, _: &Fault, at: usize) -> Option<()> {
    let text = draft.text;
    let (ty, end) = match text.at(at) {
        "(" => (at + 1..text.partner(at), text.after(at)),
        "reinterpret_cast" => (at + 2..text.after_name(at) - 1, text.after_name(at)),
        _ => {
            let open = (at..at + 6).find(|&it| text.at(it) == "(")?;
            (at..open, open)
        }
    };
    let ty = text.spell(ty);
    draft.edits.replace(at..end, &format!("({ty})(::__gk::narrowed<{ty}>)"));
    None
}

/// `pointer > 0`, and `pointer != '\0'`.
pub fn null_constant(draft: &mut Draft<'_, '_>, _: &Fault, at: usize) -> Option<()> {
    let text = draft.text;
    let zero = at + 1 + usize::from(text.at(at + 1) == "=");
    let is_zero = is_among(text.at(zero), "0 __null '\\0' false")
        && is_among(text.at(zero + 1), ") ; , & | ?");
    is_zero.then(|| draft.edits.replace(zero..zero + 1, "(void*)0"))
}

pub fn void_arithmetic(draft: &mut Draft<'_, '_>, _: &Fault, at: usize) -> Option<()> {
    let (text, sign) = (draft.text, draft.text.at(at));
    if !is_among(sign, "+ -") || text.at(at + 1) == sign {
        return None;
    }
    match text.at(at + 1) {
        "=" => draft.edits.replace(at..at + 2, &format!("+= ::__gk::bytes() {sign}=")),
        _ => draft.edits.insert(at, "+ ::__gk::bytes()"),
    }
    None
}

/// In a constant, `object.member` needs no object if the member is static.
pub fn static_member(draft: &mut Draft<'_, '_>, fault: &Fault, _: usize) -> Option<()> {
    let text = draft.text;
    let is_reason = |said: &str| said.contains("unknown value") || said.contains("'this' pointer");
    let object = fault.notes.iter().find(|note| is_reason(&note.0))?.1?;
    let members = draft.declarations(text.at(object + 2));
    let is_static =
        members.iter().all(|it| it.parent.is_none() || text.has(it.lead(), &["static", "enum"]));
    if is_among(text.at(object + 1), ". ->") && is_static {
        let class = format!("::__gk::object<decltype({})>::type::", text.at(object));
        draft.edits.replace(object..object + 2, &class);
    }
    None
}

/// A `const float` with a constant value is a constant for nvcc.
pub fn constant_float(draft: &mut Draft<'_, '_>, fault: &Fault, at: usize) -> Option<()> {
    let text = draft.text;
    let noted =
        fault.notes.iter().filter(|note| note.0 == "declared here").filter_map(|note| note.1);
    let mut names: Vec<_> = noted.collect();
    if fault.message.contains("variable-length") {
        let declared = draft.statement(at)?.flat_map(|it| draft.declarations(text.at(it)));
        names.extend(declared.filter(|it| it.what == What::Variable).filter_map(|it| it.name));
    }
    for name in names.into_iter().filter(|&name| text.at(name + 1) == "=") {
        let lead = draft.statement(name)?.start..name;
        let is_float = text.has(lead.clone(), &["float", "double"])
            && !text.has(lead.clone(), &["*", "(", "constexpr"]);
        if let Some(keyword) = text.outermost(lead).find(|&it| text.at(it) == "const" && is_float) {
            draft.edits.insert(keyword, "constexpr");
        }
    }
    None
}
