//! Has C++ itself resolve kernels' names. A *probe* is a variable after the source that takes a
//! name's address, which instantiates a template and sees through an alias.

use gpukernel_abi::{Diagnostic, Location, Severity};
use inkwell::module::{Linkage, Module};
use inkwell::values::BasicValueEnum;

use super::report::Report;

/// How the name of each probe starts.
pub const PREFIX: &str = "__gk_selected";
/// What clang's messages call the probes' lines. Each probe has the line of its place in the list.
pub const FILE: &str = "<name>";
/// A template has no cause to include the header of a type that only its instances name.
const HEADERS: [([&str; 2], &str); 2] =
    [(["__half", "__half2"], "cuda_fp16.h"), (["__nv_bfloat16", "__nv_bfloat162"], "cuda_bf16.h")];

/// The name becomes C++, where it must stay one expression.
pub fn check_name(name: &str) -> Result<(), Diagnostic> {
    let escapes = ["//", "/*", ";", "#", "\\", "\"", "\0"].iter().any(|it| name.contains(it));
    let is_open =
        |[open, close]: [char; 2]| name.matches(open).count() != name.matches(close).count();
    if escapes
        || name.trim().is_empty()
        || [['(', ')'], ['[', ']'], ['{', '}']].into_iter().any(is_open)
    {
        let error = Diagnostic::error(format!("{name:?} is not the name of a kernel"));
        return Err(error.with_help("write it as in C++, such as `ops::scale<float, 4>`"));
    }
    Ok(())
}

/// What follows the source.
pub fn text(names: &[&str]) -> String {
    // A file may include itself, to repeat its text under other macros.
    let mut text = "\n\n#if __INCLUDE_LEVEL__ == 0\n".to_owned();
    let words =
        names.iter().flat_map(|name| name.split(|it: char| !it.is_alphanumeric() && it != '_'));
    for (types, header) in HEADERS {
        if words.clone().any(|word| types.contains(&word)) {
            text += &format!("#include <{header}>\n");
        }
    }
    text += &format!("#line 1 \"{FILE}\"\n");
    for (index, name) in names.iter().enumerate() {
        let name = name.replace(['\n', '\r'], " ");
        text += &format!("__attribute__((device)) void* {PREFIX}{index} = (void*){name};\n");
    }
    text + "#endif\n"
}

/// A source compiled with as many of some names as it takes.
pub struct Probed<'ctx, 'n> {
    /// Absent if it takes none.
    pub module: Option<Module<'ctx>>,
    pub outcomes: Vec<(&'n str, Outcome)>,
}

pub enum Outcome {
    /// The symbol that the name stands for, and the warnings.
    Symbol(String, Vec<Diagnostic>),
    /// The name means nothing, or several things, for these reasons.
    Unknown(Vec<Diagnostic>),
    /// Its instance has these errors.
    Broken(Vec<Diagnostic>),
}

/// Leaves out the names that fail until the rest compile, so that one name never fails another.
/// The error is the messages about a source that fails by itself.
pub fn probe<'ctx, 'n>(
    mut names: Vec<&'n str>,
    mut compile: impl FnMut(&[&str]) -> (Option<Module<'ctx>>, Report),
) -> Result<Probed<'ctx, 'n>, Vec<Diagnostic>> {
    let mut outcomes = Vec::new();
    while !names.is_empty() {
        let (module, Report { diagnostics, .. }) = compile(&names);
        if let Some(module) = module {
            for (index, name) in names.into_iter().enumerate() {
                let outcome = match take(&module, index) {
                    Some(symbol) => Outcome::Symbol(symbol, about(index, &diagnostics)),
                    None => Outcome::Unknown(Vec::new()),
                };
                outcomes.push((name, outcome));
            }
            return Ok(Probed { module: Some(module), outcomes });
        }
        let errors = diagnostics.iter().filter(|it| it.severity == Severity::Error);
        let blamed: Option<Vec<_>> =
            errors.map(|error| cause(error).filter(|&index| index < names.len())).collect();
        let (mut blamed, diagnostics) = match blamed.filter(|blamed| !blamed.is_empty()) {
            Some(blamed) => (blamed, diagnostics),
            None if names.len() == 1 => (vec![0], diagnostics),
            None => {
                // No message says which name is at fault, if any is.
                if let (None, report) = compile(&[]) {
                    return Err(report.diagnostics);
                }
                let counts: Vec<_> = (1..names.len()).collect();
                let first = counts.partition_point(|&count| compile(&names[..count]).0.is_some());
                (vec![first], compile(&names[..=first]).1.diagnostics)
            }
        };
        blamed.sort_unstable();
        blamed.dedup();
        for index in blamed.into_iter().rev() {
            outcomes.push((names.remove(index), failure(about(index, &diagnostics))));
        }
    }
    Ok(Probed { module: None, outcomes })
}

fn failure(diagnostics: Vec<Diagnostic>) -> Outcome {
    let is_about_name = |it: &Diagnostic| it.location.as_ref().and_then(index).is_some();
    match diagnostics.iter().any(is_about_name) {
        true => Outcome::Unknown(diagnostics.into_iter().filter(is_about_name).collect()),
        false => Outcome::Broken(diagnostics),
    }
}

fn index(place: &Location) -> Option<usize> {
    (place.line as usize).checked_sub(1).filter(|_| place.file == FILE)
}

/// The probe that a message is about, or that asked for the instance that it is about.
pub fn cause(diagnostic: &Diagnostic) -> Option<usize> {
    let notes = diagnostic.notes.iter().flat_map(|note| &note.location);
    diagnostic.location.iter().chain(notes).find_map(index)
}

/// The messages that no other probe caused. Their notes lose the places that the user cannot open.
fn about(probe: usize, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
    let own = diagnostics.iter().filter(|it| cause(it).is_none_or(|cause| cause == probe));
    let mut own: Vec<_> = own.cloned().collect();
    for note in own.iter_mut().flat_map(|it| &mut it.notes) {
        note.location.take_if(|place| place.file == FILE);
    }
    own
}

/// The symbol that a probe points at. The probe is left dead, for the clean-up to remove.
fn take(module: &Module<'_>, index: usize) -> Option<String> {
    let probe = module.get_global(&format!("{PREFIX}{index}"))?;
    let BasicValueEnum::PointerValue(target) = probe.get_initializer()? else {
        return None;
    };
    probe.set_initializer(&target.get_type().const_null());
    probe.set_linkage(Linkage::Internal);
    Some(target.get_name().to_string_lossy().into_owned())
}
