//! Expressions that nvcc takes as GCC's older versions did.

use super::super::draft::{Draft, Fault};
use super::super::outline::{Declaration, What, is_among};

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
    let is_reason = |said: &str| said.contains("unknown value") || said.contains("'this' pointer");
    let object = fault.notes.iter().find(|note| is_reason(&note.0))?.1?;
    name_class(draft, object);
    None
}

/// The same in an array's size, where clang gives no reason.
pub fn static_bound(draft: &mut Draft<'_, '_>, _: &Fault, at: usize) -> Option<()> {
    let text = draft.text;
    let bounds = text.outermost(draft.statement(at)?).filter(|&it| text.at(it) == "[");
    bounds.flat_map(|open| open..text.partner(open)).for_each(|it| name_class(draft, it));
    None
}

fn name_class(draft: &mut Draft<'_, '_>, object: usize) {
    let text = draft.text;
    let is_static =
        |it: &&Declaration| it.parent.is_none() || text.has(it.lead(), &["static", "enum"]);
    if text.is_name(object)
        && !is_among(text.before(object), ". -> ::")
        && is_among(text.at(object + 1), ". ->")
        && draft.declarations(text.at(object + 2)).iter().all(is_static)
    {
        let class = format!("::__gk::object<decltype({})>::type::", text.at(object));
        draft.edits.replace(object..object + 2, &class);
    }
}

/// nvcc shifts a negative constant as C++20 does.
pub fn negative_shift(draft: &mut Draft<'_, '_>, fault: &Fault, _: usize) -> Option<()> {
    let sign = fault.notes.iter().find(|note| note.0.starts_with("left shift of negative"))?.1?;
    let is_shift = draft.text.at(sign) == "<" && draft.text.at(sign + 2) != "=";
    is_shift.then(|| draft.edits.insert(sign, "<< ::__gk::wrapping()"))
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

/// g++ lets `int a[n] = {0}` clear an array whose length is known only at run time.
pub fn cleared_array(draft: &mut Draft<'_, '_>, _: &Fault, at: usize) -> Option<()> {
    let text = draft.text;
    let open = text.outermost(at..text.len()).find(|&it| is_among(text.at(it), "{ ; ,"));
    let open = open.filter(|&it| text.at(it) == "{")?;
    let close = text.partner(open);
    let is_zero = |it| is_among(text.at(it), "{ } 0 0. 0.0 0.f 0.0f false nullptr __null '\\0'");
    let start = open - usize::from(text.before(open) == "=");
    let mut name = start - 1;
    while text.at(name) == "]" {
        name = text.partner(name) - 1;
    }
    if (open..close).all(is_zero) && text.is_name(name) && name + 1 < start {
        let name = text.at(name);
        let clear =
            format!("::__gk::clear<__is_trivial(__typeof__({name}))>({name}, sizeof {name})");
        draft.edits.replace(start..close + 1, &format!(", *__gk_cleared_{at} = {clear}"));
    }
    None
}
