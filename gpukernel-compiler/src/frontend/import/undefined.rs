//! Refuses a kernel that calls undefined functions, by naming them all: together they tell which
//! runtime or library is missing.

use rustc_hash::FxHashSet;

use super::demangle;
use crate::frontend::llvm::Val;
use crate::ir::{Error, Loc};

/// How the names of intrinsics and of our primitives start.
const PROVIDED: [&str; 5] = ["llvm.", "gk.cl.", "__gk_", "__assert", "__cxa_"];

/// `first` is the function that is called at `loc`.
pub fn refusal(kernel: Val<'_>, first: &str, loc: Loc) -> Error {
    let quoted = |name: &str| format!("`{}`", demangle(name));
    let mut names = vec![quoted(first)];
    for function in called(kernel).into_iter().filter(|it| it.is_declaration()) {
        let name = function.name();
        let name = name.trim_start_matches('\u{1}');
        if name != first && !PROVIDED.iter().any(|start| name.starts_with(start)) {
            names.push(quoted(name));
        }
    }
    let subject = match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last} are", others.join(", ")),
        _ => format!("{} is", names[0]),
    };
    Error::refused(format!("{subject} called but not defined"), loc)
        .with_help("a kernel can call only functions that its own file or a header defines")
}

/// The kernel, and each function that it calls by name at any depth.
fn called(kernel: Val<'_>) -> Vec<Val<'_>> {
    let (mut found, mut seen) = (vec![kernel], FxHashSet::from_iter([kernel]));
    let mut next = 0;
    while let Some(&function) = found.get(next) {
        let callees = function.callees();
        found.extend(callees.filter(|&callee| callee.is_function() && seen.insert(callee)));
        next += 1;
    }
    found
}
