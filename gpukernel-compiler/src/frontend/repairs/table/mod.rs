//! The differences between nvcc's dialect and clang's, each known by what clang says of it.
//!
//! A repair edits only the construct that clang has rejected, so valid code keeps its meaning. One
//! that does not recognise what it finds does nothing, and the error stands with the row's advice.

mod asm;
mod expressions;
mod shared;
mod spaces;
mod syntax;
mod templates;

use std::ops::Range;

use gpukernel_abi::Diagnostic;
use inkwell::module::Module;

use super::draft::{Draft, Fault};
use super::outline::{Declaration, is_among};
use crate::frontend::kernels::demangle;
use crate::frontend::lexer::Kind;
use crate::frontend::llvm::Val;

/// It is given the fault's own token. Its result only lets it use `?`.
type Repair = fn(&mut Draft<'_, '_>, &Fault, usize) -> Option<()>;

/// A part of clang's message or of one of its notes, the repair, and the edit that a user can make
/// where that does not apply. A row without an edit has words that clang also uses for plain errors.
#[rustfmt::skip]
const TABLE: &[(&str, Repair, &str)] = &[
    ("cannot overload __", spaces::join, "give each declaration the same qualifiers"),
    ("member declaration nearly matches", spaces::join, ""),
    ("target attributes do not match", spaces::join, "give it the qualifiers of its template"),
    ("call to __host__ function from", spaces::host_callee, ""),
    ("reference to __host__ function", spaces::host_callee, ""),
    ("call to __device__ function from", spaces::device_callee, ""),
    ("reference to __device__ function", spaces::device_callee, ""),
    ("reference to __device__ function", spaces::device_body, ""),
    ("in 'std::invoke_result<", spaces::functors, ""),
    ("in 'std::result_of<", spaces::functors, ""),
    ("are not allowed on non-static local", spaces::stray_qualifier, ""),
    ("has a different language linkage", spaces::redeclared_built_in, "remove the declaration"),

    ("is not supported for __shared__ variables", shared::unconstructed, ""),
    ("no matching constructor for initialization", shared::unconstructed, ""),
    ("cannot be 'extern'", shared::defined, "define it once outside functions, without `extern`"),

    ("'template' keyword prior to", templates::add_template, "write `template` before the name"),
    ("use 'template' keyword to treat", templates::add_template, "write `template` before the name"),
    ("non-static member function must be called", templates::member_templates, ""),
    ("overloaded function could not be resolved", templates::member_templates, ""),
    ("<bound member function type>", templates::member_templates, ""),
    ("<overloaded function type>", templates::member_templates, ""),
    ("expected", templates::member_templates, ""),
    ("following the 'template' keyword does not", templates::remove_template, "remove `template`"),
    ("missing 'typename' prior to", templates::add_typename, "write `typename` before the type"),
    ("from dependent base class", templates::dependent_base, "write `this->` or the base's name before it"),
    ("incomplete type", templates::incomplete, ""),
    ("implicit instantiation of undefined template", templates::incomplete, ""),
    ("shadows template parameter", templates::shadow, "rename one of the two"),
    ("is neither visible in the template definition", templates::later_operator, "declare it before the template"),
    ("explicit instantiation cannot be 'inline'", syntax::remove_token, "remove `inline`"),
    ("'auto' not allowed in function prototype", none, "set `std` to `c++20`, or write a template"),

    ("an attribute list cannot appear here", syntax::move_attribute, "write it before the qualifiers"),
    ("cannot be applied to types", syntax::move_attribute, "write it before the qualifiers"),
    ("misplaced attributes", syntax::move_attribute, "write it before the qualifiers"),
    ("expected", syntax::pragma, ""),
    ("pragma", syntax::pragma, ""),
    ("invalid argument", syntax::pragma, ""),
    ("invalid value '", syntax::pragma, ""),
    ("is too large", syntax::pragma, ""),
    ("not an integral constant", syntax::pragma, ""),
    ("use of undeclared identifier", syntax::pragma, ""),
    ("expected", syntax::launch, ""),
    ("extra qualification on member", syntax::extra_qualification, "remove the class's name"),
    ("follows non-static declaration", syntax::late_static, "write `static` on the first declaration"),
    ("qualifier in array size", syntax::remove_restrict, "declare a pointer"),
    ("restrict requires a pointer", syntax::remove_restrict, "remove `__restrict__`"),
    ("default argument references parameter", syntax::default_argument, "rename the parameter"),
    ("cannot jump from switch statement", syntax::case_scope, "put the case's statements in braces"),
    ("redefinition of 'warpSize'", syntax::own_warp_size, "rename it"),

    ("cast from pointer to smaller type", expressions::narrow_pointer, "cast it to `size_t` first"),
    ("comparison between pointer and", expressions::null_constant, ""),
    ("arithmetic on a pointer to void", expressions::void_arithmetic, "cast it to `char*`"),
    ("arithmetic on pointers to void", expressions::void_arithmetic, "cast them to `char*`"),
    ("with unknown value cannot be used", expressions::static_member, ""),
    ("use of 'this' pointer is only allowed", expressions::static_member, ""),
    ("read of non-constexpr variable", expressions::constant_float, ""),
    ("cannot use variable-length arrays", expressions::constant_float, ""),
    ("cannot use variable-length arrays", expressions::static_bound, ""),
    ("variable-sized object may not be", expressions::cleared_array, "fill it with a loop"),
    ("left shift of negative value", expressions::negative_shift, "shift an unsigned value"),
    ("is outside the range of representable values", none, "compute it in an unsigned or wider type"),

    ("invalid % escape", asm::escapes, "write `%%` before a register's name"),
    ("expected ')'", asm::commas, ""),
    ("invalid input constraint 'C'", asm::strings, "put the text into the statement with a macro"),
    ("invalid use of a cast in a", asm::output_cast, "remove the cast"),
    ("invalid lvalue in asm output", none, "give the output a variable that is not `const`"),
    ("duplicate asm qualifier", syntax::remove_token, "remove it"),
    ("expected 'volatile', 'inline', 'goto'", syntax::remove_token, "remove it"),
];

fn none(_: &mut Draft<'_, '_>, _: &Fault, _: usize) -> Option<()> {
    None
}

/// Whether a row may be about this error.
pub fn knows(error: &Diagnostic) -> bool {
    let said = error.to_string();
    TABLE.iter().any(|(words, ..)| said.contains(words))
}

/// Returns whether it has changed the draft.
pub fn apply(draft: &mut Draft<'_, '_>, faults: &mut [Fault]) -> bool {
    let before = draft.edits.count;
    for fault in faults.iter_mut().filter(|it| it.is_error()) {
        for (words, repair, edit) in TABLE {
            if !fault.message.contains(words) && !fault.notes.iter().any(|it| it.0.contains(words))
            {
                continue;
            }
            // An error in a library's template is about what the user gave it.
            let at = fault.at.or_else(|| fault.requests().find_map(|it| it.1));
            if let Some(at) = at.filter(|&at| !draft.edits.is_removed(at)) {
                repair(draft, fault, at);
            }
            if !edit.is_empty() {
                fault.shown.help = Some(format!("this is a difference from nvcc: {edit}"));
            }
        }
    }
    draft.edits.count > before
}

/// The differences that clang has no message for, and that show in its module.
#[derive(Default)]
pub struct Needs {
    has_class_inputs: bool,
    /// The unqualified names of the functions that are called and not defined.
    undefined: Vec<String>,
}

impl Needs {
    /// Also makes the module [refuse](super::asm::refuse_classes) what it has misread.
    pub fn of(module: &Module<'_>) -> Self {
        let is_ours =
            |name: &str| ["llvm.", "gk.", "__", "_ZN4__gk"].iter().any(|it| name.starts_with(it));
        let declared = Val::functions(module).filter(|it| it.is_declaration()).map(Val::name);
        let names = declared.filter(|name| !is_ours(name.trim_start_matches('\u{1}')));
        let undefined = names.map(|symbol| unqualified(&demangle(&symbol))).collect();
        Self { has_class_inputs: super::asm::refuse_classes(module), undefined }
    }

    pub fn any(&self) -> bool {
        self.has_class_inputs || !self.undefined.is_empty()
    }
}

/// `f` for `ns::S<a::b>::f<int>`, and `operator` for any operator.
fn unqualified(name: &str) -> String {
    let mut depth = 0;
    let is_outside = |&it: &char| {
        depth += i32::from(it == '<') - i32::from(it == '>');
        depth == 0 && it != '>'
    };
    let plain: String = name.chars().filter(is_outside).collect();
    let last = plain.rsplit("::").next().unwrap_or_default();
    if name.contains("operator") { "operator" } else { last }.to_owned()
}

/// Returns whether it has changed the draft.
pub fn apply_needs(draft: &mut Draft<'_, '_>, needs: &Needs) -> bool {
    let before = draft.edits.count;
    if needs.has_class_inputs {
        asm::convert_inputs(draft);
    }
    needs.undefined.iter().for_each(|name| spaces::join_named(draft, name));
    draft.edits.count > before
}

impl<'t> Draft<'t, '_> {
    /// The declaration at namespace or class scope whose name is this token.
    fn named_at(&self, at: usize) -> Option<&'t Declaration> {
        self.outline.at(at).filter(|it| it.name == Some(at) || it.name == Some(at + 1))
    }

    /// The declarations at namespace or class scope that the user gave this name.
    fn declarations(&self, name: &str) -> Vec<&'t Declaration> {
        let mentions = self.text.mentions(name).iter().filter(|&&at| self.text.is_users(at));
        mentions.filter_map(|&at| self.outline.at(at).filter(|it| it.name == Some(at))).collect()
    }

    /// The simple statement or the declaration around a token, without its `template <...>`.
    fn statement(&self, mut at: usize) -> Option<Range<usize>> {
        let (text, declaration) = (self.text, self.outline.at(at)?);
        if !declaration.is_in_body(at) {
            return Some(declaration.specifiers..declaration.span.end);
        }
        while let Some(open) = text.enclosing(at).filter(|&open| text.at(open) != "{") {
            at = open;
        }
        let open = text.enclosing(at)?;
        let (mut start, close) = (open + 1, text.partner(open));
        for each in text.outermost(start..at) {
            // A block ends a statement, and the braces of a class or of a value do not.
            let is_block = text.at(each) == "{"
                && (each == start || is_among(text.before(each), ") else do try"));
            let is_label = text.at(each) == ":" && (each == start + 1 || text.at(start) == "case");
            if is_block || is_label || text.at(each) == ";" || text[each].kind == Kind::Directive {
                start = text.after(each);
            }
        }
        Some(start..text.outermost(at..close).find(|&it| text.at(it) == ";")? + 1)
    }

    /// Each `__attribute__((name ...))` among the outermost tokens of `range`.
    fn attributes(&self, range: Range<usize>, name: &str) -> Vec<Range<usize>> {
        let text = self.text;
        let starts = text
            .outermost(range)
            .filter(|&at| text.at(at) == "__attribute__" && text.at(at + 3) == name);
        starts.map(|at| at..text.after(at + 1)).collect()
    }

    /// Gives a name that is declared at `declared` another spelling, there and in `scope`.
    fn rename(&mut self, declared: usize, scope: impl Iterator<Item = usize>) {
        let (text, name) = (self.text, self.text.at(declared));
        let uses = scope.filter(|&at| text.at(at) == name && !is_among(text.before(at), ". -> ::"));
        for at in uses.chain([declared]) {
            if !self.edits.is_removed(at) {
                self.edits.replace(at..at + 1, &format!("{name}__{}", text[declared].line));
            }
        }
    }
}
